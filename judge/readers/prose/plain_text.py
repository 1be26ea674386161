"""Prose, Word documents and parallel lines."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import read_text, split_lines, zip_members
from judge.readers.markup import Element, children, name, parse_xml
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import NamedUnit, Unit, documents_of

# The parts of a Word file, in the order in which they are read. A diagram's `drawing` repeats the text of its `data`.
_PART_KINDS = ("document", "footnotes", "endnotes", "header", "footer", "diagrams/data")
_PART_NAME = rf"word/({'|'.join(_PART_KINDS)})\d*\.xml"
# Tracked deletions, the older copy of each text box, formatting, and phonetic guides.
_HIDDEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}
_STORIES = ("tc", "footnote", "endnote")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_prose(file: PairedFile) -> list[Document]:
    """One document without segments."""
    pair, encoding = file.options.pair(file.translation), file.options.encoding
    document = Document(
        source=prose_text(file.source, encoding),
        translation=prose_text(file.translation, encoding),
        source_lang=pair.source,
        target_lang=pair.target,
        system="",
        doc="",
        reference=prose_text(file.reference, encoding) if file.reference else None,
    )
    if not document.source.strip():
        raise InputError(f"{file.source}: the source has no text.")
    return [document]


def read_markdown(file: PairedFile) -> list[Document]:
    return [replace(document, markdown=True) for document in read_prose(file)]


def prose_text(path: Path, encoding: str | None) -> str:
    return _word_text(path) if path.suffix.lower() == ".docx" else read_text(path, encoding)


def _word_text(path: Path) -> str:
    """Paragraphs with a blank line between them, as if all tracked changes were accepted."""
    parts = zip_members(path, _PART_NAME)
    if not any(part.startswith("word/document") for part in parts):
        raise InputError(f"{path}: has no word/document.xml, so it is not a Word document.")
    paragraphs: list[str] = []
    for kind in _PART_KINDS:
        for part in sorted(parts, key=lambda part: (len(part), part)):
            if part.startswith(f"word/{kind}"):
                paragraphs += _story(parse_xml(parts[part], f"{path} ({part})"))
    return "\n\n".join(paragraphs)


def _paragraphs(element: Element, joined: list[str]) -> Iterator[str]:
    """The paragraphs that have text, each followed by those of its text boxes.

    `joined` has the text of those whose mark was deleted or moved, which runs on into the next of its cell or story.
    """
    for inner in children(element):
        if name(inner) == "p":
            text_boxes: list[Element] = []
            joined.extend(_runs(inner, text_boxes))
            if not _is_removed(inner, "pPr/{*}rPr"):
                yield from _taken(joined)
            for text_box in text_boxes:
                yield from _story(text_box)
        elif name(inner) in _STORIES:
            yield from _taken(joined)
            yield from _story(inner)
        elif name(inner) not in _HIDDEN and not _is_removed(inner, "trPr"):
            yield from _paragraphs(inner, joined)


def _story(element: Element) -> Iterator[str]:
    joined: list[str] = []
    yield from _paragraphs(element, joined)
    yield from _taken(joined)


def _taken(bits: list[str]) -> list[str]:
    text = "".join(bits).strip()
    bits.clear()
    return [text] if text else []


def _is_removed(element: Element, properties: str) -> bool:
    return any(element.find(f"{{*}}{properties}/{{*}}{change}") is not None for change in ("del", "moveFrom"))


def _runs(element: Element, text_boxes: list[Element]) -> Iterator[str]:
    """The bits of a paragraph's own text. Its text boxes are added to `text_boxes`."""
    for inner in children(element):
        kind = name(inner)
        if kind == "t":
            yield inner.text or ""
        elif kind in _CHARACTERS:
            yield _CHARACTERS[kind]
        elif kind == "txbxContent":
            text_boxes.append(inner)
        elif kind not in _HIDDEN:
            yield from _runs(inner, text_boxes)


def read_lines(file: PairedFile) -> list[Document]:
    """Line n of each file is segment n. `--doc-ids` gives each line's document, in its last column."""
    pair = file.options.pair(file.translation)
    lines = ParallelLines(file.source, file.options.encoding)
    references = lines.beside(file.reference) if file.reference else None
    doc_lines = lines.beside(file.options.doc_ids) if file.options.doc_ids else [""] * len(lines.sources)
    columns = [line.strip().split("\t") for line in doc_lines]
    domains_by_doc = defaultdict(set)
    for *before, doc in columns:
        domains_by_doc[doc].add(before[0] if len(before) == 1 else "")
    rows = []
    for index, target in enumerate(lines.beside(file.translation)):
        unit = Unit(str(index + 1), lines.sources[index], target, reference=references[index] if references else None)
        # WMT's files have the domain before the document. What changes within a document is something else.
        domains = domains_by_doc[columns[index][-1]]
        rows.append(NamedUnit(unit, pair, columns[index][-1], domain=min(domains) if len(domains) == 1 else ""))
    return documents_of(rows)


class ParallelLines:
    """A file of source lines, and the files that must have as many. Blank lines at a file's end do not count."""

    def __init__(self, source: Path, encoding: str | None) -> None:
        self._source = source
        self._encoding = encoding
        self.sources = self._lines(source, keep=0)

    def beside(self, file: Path) -> list[str]:
        count = len(self.sources)
        lines = self._lines(file, keep=count)
        if len(lines) != count:
            raise InputError(
                f"{file}, line {min(len(lines), count) + 1}: it has {len(lines)} lines, but {self._source} has "
                f"{count}. Make them parallel, or use --format text to have the sentences aligned."
            )
        return lines

    def _lines(self, path: Path, keep: int) -> list[str]:
        lines = split_lines(read_text(path, self._encoding))
        while len(lines) > keep and not lines[-1].strip():
            lines.pop()
        return lines
