"""Choose a reader for each file."""

from collections.abc import Callable
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers import bilingual, markup, pairs, po, ratings, tmx, wmt21, wmt_xml, xliff
from judge.readers.read_options import ReadOptions

BILINGUAL: dict[str, Callable[[Path, ReadOptions], list[Document]]] = {
    "xliff": xliff.read,
    "tmx": tmx.read,
    "po": po.read,
    "table": bilingual.read_table,
    "jsonl": bilingual.read_json_lines,
    "wmt-xml": wmt_xml.read,
    "ratings": ratings.read,
}
PAIRED: dict[str, Callable[[Path, Path, Path | None, ReadOptions], list[Document]]] = {
    "text": pairs.read_prose,
    "lines": pairs.read_lines,
    "sgml": wmt21.read,
}
_SUFFIXES = {
    "xliff": ".xlf .xliff .sdlxliff .mqxliff .mxliff .xlf2",
    "tmx": ".tmx",
    "po": ".po",
    "table": ".csv .tsv .tab .xlsx .xlsm",
    "jsonl": ".jsonl .ndjson .json",
    "ratings": ".gz .tgz",
    "text": ".txt .text .md .markdown .rst .docx",
    "sgml": ".sgm .sgml",
}
_BY_SUFFIX = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_ROOT = {"xliff": "xliff", "tmx": "tmx", "dataset": "wmt-xml"}
_NOT_READ = ".pdf .doc .xls .rtf .odt .ods .pptx .zip .png .jpg .jpeg .gif .svg .mo .pot .tbx .html .htm .toml".split()


def format_of(path: Path, options: ReadOptions) -> str | None:
    """The reader's name, or None for a file that holds no translation that can be read."""
    if options.format:
        if options.format not in BILINGUAL | PAIRED:
            raise InputError(f"--format {options.format}: use one of {', '.join(BILINGUAL | PAIRED)}.")
        return options.format
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return _BY_ROOT.get(markup.name(markup.read_xml(path, options.encoding)))
    if suffix == ".tsv" and ratings.is_ratings(path):
        return "ratings"
    format = _BY_SUFFIX.get(suffix)
    # sacrebleu's files end in a language code, or in anything at all.
    if options.source and (format is None or (format == "text" and options.doc_ids)) and suffix not in _NOT_READ:
        return "lines"
    return format
