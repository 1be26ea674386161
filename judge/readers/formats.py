"""Choose a reader for each file below the inputs, and name its documents."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers import frames, markup
from judge.readers.bilingual import qt, tables, tmx, xliff
from judge.readers.columns import meaning
from judge.readers.files import files_in, folder_of, read_text, relative_path
from judge.readers.json_files import JsonRow
from judge.readers.locale_paths import locate
from judge.readers.other_formats import first_bytes, other_format
from judge.readers.prose import html_pages, plain_text, subtitles
from judge.readers.prose.pairing import PairedFile, paired_files
from judge.readers.ratings import bio_mqm, mqm_tsv
from judge.readers.read_options import ReadOptions
from judge.readers.strings import repository, xcstrings
from judge.readers.strings.po_templates import PoFolder
from judge.readers.wmt import mtme, wmt21, wmt25, wmt25_general, wmt26, wmt_xml

log = logging.getLogger(__name__)

BILINGUAL: dict[str, Callable[[Path, ReadOptions], list[Document]]] = {
    "xliff": xliff.read,
    "tmx": tmx.read,
    "qt": qt.read,
    "xcstrings": xcstrings.read,
    "table": tables.read_table,
    "jsonl": tables.read_json_lines,
    "wmt-xml": wmt_xml.read,
    "ratings": mqm_tsv.read,
}
"""The readers of files that hold both source and translation."""

PAIRED: dict[str, Callable[[PairedFile], list[Document]]] = {
    "text": plain_text.read_prose,
    "markdown": plain_text.read_markdown,
    "html": html_pages.read,
    "subtitles": subtitles.read,
    "lines": plain_text.read_lines,
    "sgml": wmt21.read,
}
"""The readers of translations whose source is another file."""

_SUFFIXES = {
    "xliff": xliff.SUFFIXES,
    "table": (".csv", ".tsv", ".tab", ".xlsx", ".xlsm"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "ratings": mqm_tsv.ARCHIVE_SUFFIXES,
    "text": (".txt", ".text", ".rst", ".docx"),
    "markdown": (".md", ".mdx", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "subtitles": (".srt", ".vtt"),
    "sgml": (".sgm", ".sgml"),
    **{format: (f".{format}",) for format in ("tmx", "po", "xcstrings")},
    # The content of these decides.
    **{format: each.suffixes for format, each in repository.PLATFORMS.items() if format not in ("json", "android")},
}
_PROSE_SUFFIXES = {suffix for format in PAIRED for suffix in _SUFFIXES.get(format, ())}
_FORMAT_BY_XML_ROOT = {"xliff": "xliff", "tmx": "tmx", "dataset": "wmt-xml", "resources": "android"}
_ANDROID_FOLDERS = "anim animator color drawable font layout menu mipmap navigation raw transition xml".split()


def format_of(path: Path, options: ReadOptions) -> str | None:
    """The reader's name, or None for a file that holds no translation that can be read."""
    if options.format:
        known = [*BILINGUAL, "po", *PAIRED, *repository.PLATFORMS]
        if options.format not in known:
            raise InputError(f"--format {options.format}: use one of {', '.join(known)}.")
        return options.format
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return _FORMAT_BY_XML_ROOT.get(markup.name(markup.read_xml(path, options.encoding)))
    if suffix == ".ts" and first_bytes(path).startswith((b"<?xml", b"<!", b"<TS")):
        return "qt"
    if suffix in (".tsv", ".csv") and mqm_tsv.has_columns(path, options.encoding):
        return "ratings"
    if suffix == ".json" and _is_keyed_json(path, options):
        return "json"
    format = next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes), None)
    if options.source is None:
        return format
    # sacrebleu's files end in a language code, or in anything at all.
    may_be_lines = format is None and not other_format(path)
    has_line_ids = format in ("text", "markdown") and options.doc_ids is not None
    return "lines" if may_be_lines or has_line_ids else format


def _is_keyed_json(path: Path, options: ReadOptions) -> bool:
    """One object of strings, and not rows that hold their own source."""
    has_source = options.source is not None and (options.source.is_dir() or options.source.suffix.lower() == ".json")
    if options.source_column or options.target_column or not (has_source or locate(path, path.parent).locale):
        return False
    text = read_text(path, options.encoding).strip()
    if not text.startswith("{"):
        return not text
    try:
        first, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        # Either reader names the fault, but only that of rows can skip it.
        return not options.skip_bad_rows
    is_one_row = not has_source and "\n" not in text and {"source", "target"} <= {meaning(key).role for key in first}
    return end == len(text) and not is_one_row


def read_inputs(paths: Sequence[Path], options: ReadOptions) -> list[Document]:
    """A shared task's files are read together, as they share a test set. Any other is read by its format."""
    if options.testset:
        json_files, jsonl_files = _files_below(paths, ".json"), _files_below(paths, ".jsonl")
        if any(map(wmt26.is_submission, json_files)) or not jsonl_files:
            return wmt26.read(json_files, files_in(options.testset), options)
        return wmt25.read(jsonl_files, files_in(options.testset), options)
    if options.source and options.source.suffix.lower() == ".jsonl" and options.format in (None, "jsonl"):
        return wmt25_general.read(_files_below(paths, ".jsonl"), options.source, options)
    documents: list[Document] = []
    for path in paths:
        rated = [] if options.source or options.format else mtme.read(path, options) or bio_mqm.read(path, options)
        documents += rated or _read_input(path, paths, options)
    return documents


def read_records(given: Sequence[object], options: ReadOptions) -> list[Document]:
    """A table in memory. It has no file to name its system and its document after."""
    for name in ("source", "reference", "testset", "doc_ids", "format"):
        if getattr(options, name):
            raise InputError(f"{name}= is for files. A data frame or a list of records holds all in its columns.")
    place = Path("table")
    records = frames.records_of(given, place)
    if mqm_tsv.has_columns_in(grids := frames.grids_of(records)):
        segments = mqm_tsv.ratings_in(place, grids, options)
        documents = mqm_tsv.documents(segments, options.pair(place))
    else:
        documents = tables.read_json_rows([JsonRow(place, *each) for each in records.items()], place, options)
    return [replace(each, system=each.system or "translation", doc=each.doc or "table") for each in documents]


def _files_below(paths: Sequence[Path], suffix: str) -> list[Path]:
    """Those that are named, and a folder's that have the suffix. A file that two inputs lead to comes once."""
    files = (file for path in paths for file in files_in(path) if file == path or file.suffix.lower() == suffix)
    return list({file.resolve(): file for file in files}.values())


def _read_input(path: Path, inputs: Sequence[Path], options: ReadOptions) -> Iterator[Document]:
    formats = _formats_below(path, options)
    strings = repository.read(path, formats, options)
    yield from strings

    root = folder_of(path)
    po_files = [file for file, format in formats.items() if format == "po"]
    bilingual = [(file, BILINGUAL[format](file, options)) for file, format in formats.items() if format in BILINGUAL]
    bilingual += [(file, [document]) for file, document in PoFolder(path, po_files, options).documents()]
    # The PO files that a locale lacks wholly come last.
    for file, documents in sorted(bilingual, key=lambda each: (each[0] not in formats, each[0])):
        # These may lack the locale that is asked for.
        if documents or formats[file] not in ("xcstrings", "qt"):
            yield from _named(documents, file, root.resolve().name, file.relative_to(root).as_posix())

    paired = {file: format for file, format in formats.items() if format in PAIRED}
    if not paired:
        return
    sides = {side: _prose_below(side, options) for side in (options.source, options.reference) if side}
    has_prose = options.source and any(format_of(file, options) != "lines" for file in sides[options.source])
    if (strings or (options.source and {"po", "qt"} & set(formats.values()))) and not has_prose:
        # A README or a script among the locales.
        for file in paired:
            log.warning("%s: skipped, as it is not a file of strings.", file)
        return
    for side, files in sides.items():
        if not files and side.is_file():
            kind = format_of(side, options) or other_format(side) or side.suffix
            raise InputError(f"{side}: this is {kind}, and cannot be paired with {min(paired)}. Give both as text.")
    for each in paired_files(path, inputs, paired, sides, options):
        if not options.ignores(each.translation):
            yield from _named(PAIRED[paired[each.translation]](each), each.translation, each.system, each.doc)


def _prose_below(path: Path, options: ReadOptions) -> list[Path]:
    return [file for file in files_in(path) if format_of(file, options) in PAIRED]


def _formats_below(path: Path, options: ReadOptions) -> dict[Path, str]:
    """The format of each translation that one input leads to. What the options name is none, even inside a folder."""
    sides = filter(None, (options.glossary, options.doc_ids, options.source, options.reference))
    side_files = {file.resolve() for side in sides for file in files_in(side)} if path.is_dir() else set()
    formats = {}
    for file in files_in(path):
        if file != path and (file.resolve() in side_files or _is_companion(file)):
            continue
        # A translation that needs a source is still paired, so that its source is not missed.
        if not (options.source and file.suffix.lower() in _PROSE_SUFFIXES) and options.ignores(file):
            continue
        if not options.format and (wmt25.is_task_file(file) or wmt26.is_submission(file)):
            raise InputError(f"{file}: this is a WMT Terminology file. Give its test set's folder with --testset.")
        format = format_of(file, options)
        # A preview or a report often lies among bilingual files.
        if format in ("html", "subtitles") and file != path and not options.source:
            log.warning("%s: skipped, as it needs --source.", file)
        elif format:
            formats[file] = format
        elif file == path:
            advice = "Convert it" if other_format(file) else "Give --source"
            raise InputError(f"{file}: {_why_unread(file)}. {advice}, or name its format with --format.")
        else:
            log.warning("%s: skipped, as %s.", file, _why_unread(file))
    return formats


def _why_unread(file: Path) -> str:
    name = other_format(file)
    return f"this is {name} ({file.suffix}), which cannot be read" if name else "it is not a format that can be read"


def _is_companion(path: Path) -> bool:
    """A file that lies among a product's strings and needs no notice: a template, a compiled file, a layout."""
    is_android = path.parent.name.partition("-")[0] in _ANDROID_FOLDERS and (path.parent.parent / "values").is_dir()
    return is_android or path.suffix.lower() in (".pot", ".mo")


def _named(documents: list[Document], file: Path, system: str, doc: str) -> Iterator[Document]:
    """Fill in the names that the file itself does not give."""
    with_text = [document for document in documents if document.source.strip() or document.translation.strip()]
    if not with_text:
        raise InputError(f"{file}: has no text to judge.")
    path = relative_path(file)
    for each in with_text:
        # A file that names its systems names its documents too, and other files may use the same names.
        full_doc = each.doc if each.system and each.doc else "/".join(filter(None, (doc, each.doc)))
        yield replace(each, system=each.system or system or "translation", doc=full_doc, file=path)
