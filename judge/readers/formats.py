"""Choose a reader for each file."""

from collections.abc import Callable
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers import markup
from judge.readers.bilingual import po, tables as bilingual, tmx, xliff
from judge.readers.prose import html_pages, markdown, plain_text, subtitles
from judge.readers.ratings import mqm_tsv as ratings
from judge.readers.read_options import ReadOptions
from judge.readers.strings import xcstrings
from judge.readers.strings.detection import is_keyed_json
from judge.readers.strings.platforms import PLATFORMS
from judge.readers.wmt import wmt21, wmt_xml

BILINGUAL: dict[str, Callable[[Path, ReadOptions], list[Document]]] = {
    "xliff": xliff.read,
    "tmx": tmx.read,
    "po": po.read,
    "xcstrings": xcstrings.read,
    "table": bilingual.read_table,
    "jsonl": bilingual.read_json_lines,
    "wmt-xml": wmt_xml.read,
    "ratings": ratings.read,
}
"""The readers of files that hold both source and translation."""

PAIRED: dict[str, Callable[[Path, Path, Path | None, ReadOptions], list[Document]]] = {
    "text": plain_text.read_prose,
    "markdown": markdown.read,
    "html": html_pages.read,
    "subtitles": subtitles.read,
    "lines": plain_text.read_lines,
    "sgml": wmt21.read,
}
"""The readers that take a translation, its source and perhaps its reference."""

STATES_LANGUAGES = {"sgml"}
"""The paired formats whose languages are in the file, and not in its name."""

_FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xlf2"), "xliff"),
    ".tmx": "tmx",
    ".po": "po",
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xlsx", ".xlsm"), "table"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".gz", ".tgz"), "ratings"),
    **dict.fromkeys((".txt", ".text", ".rst", ".docx"), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    **dict.fromkeys((".yml", ".yaml"), "yaml"),
    **{f".{format}": format for format in ("arb", "properties", "strings", "xcstrings")},
    **dict.fromkeys((".sgm", ".sgml"), "sgml"),
}
_FORMAT_BY_XML_ROOT = {"xliff": "xliff", "tmx": "tmx", "dataset": "wmt-xml", "resources": "android"}
_NEVER_LINES = (
    ".pdf .doc .xls .rtf .odt .ods .pptx .zip .png .jpg .jpeg .gif .svg .mo .pot .tbx .toml .stringsdict".split()
)


def format_of(path: Path, options: ReadOptions) -> str | None:
    """The reader's name, or None for a file that holds no translation that can be read."""
    if options.format:
        known = [*BILINGUAL, *PAIRED, *PLATFORMS]
        if options.format not in known:
            raise InputError(f"--format {options.format}: use one of {', '.join(known)}.")
        return options.format
    suffix = path.suffix.lower()
    if suffix == ".xml":
        root = markup.read_xml(path, options.encoding)
        return _FORMAT_BY_XML_ROOT.get(markup.name(root))
    if suffix in (".tsv", ".csv") and ratings.is_ratings(path, options.encoding):
        return "ratings"
    if suffix == ".json" and is_keyed_json(path, options):
        return "json"
    format = _FORMAT_BY_SUFFIX.get(suffix)
    if format in ("html", "subtitles") and not options.source:
        # A preview or a report often lies among bilingual files.
        return None
    # sacrebleu's files end in a language code, or in anything at all.
    may_be_lines = format is None and suffix not in _NEVER_LINES
    has_line_ids = format in ("text", "markdown") and options.doc_ids is not None
    if options.source and (may_be_lines or has_line_ids):
        return "lines"
    return format
