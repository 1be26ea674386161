"""Tell a product's strings from the other files that share their suffix."""

import json
from pathlib import Path

from judge.readers.files import label, read_text
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_paths import locate

_SOURCE_LABELS = {"source", "src", "source text", "src text"}
_ANDROID_FOLDERS = "anim animator color drawable font layout menu mipmap navigation raw transition xml".split()


def is_keyed_json(path: Path, options: ReadOptions) -> bool:
    """One object of strings, and not rows that hold their own source."""
    source = options.source
    has_source = source is not None and (source.is_dir() or source.suffix.lower() == ".json")
    if options.source_column or options.target_column:
        return False
    if not has_source and locate(path, path.parent).locale is None:
        return False
    text = read_text(path, options.encoding).strip()
    if not text.startswith("{"):
        return not text
    try:
        first, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        # Either reader names the fault, but only that of rows can skip it.
        return not options.bad_rows.skip
    may_be_row = not has_source and "\n" not in text and any(label(key) in _SOURCE_LABELS for key in first)
    return end == len(text) and not may_be_row


def is_companion(path: Path) -> bool:
    """A file that lies among a product's strings and needs no notice: a template, a compiled file, a layout."""
    is_android_resource = (
        path.parent.name.partition("-")[0] in _ANDROID_FOLDERS and (path.parent.parent / "values").is_dir()
    )
    return path.suffix.lower() in (".pot", ".mo") or is_android_resource
