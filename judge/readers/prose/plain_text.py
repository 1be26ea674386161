"""Prose, Word documents and parallel lines."""

from collections import defaultdict
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.prose import docx
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import NamedUnit, Unit, documents_of


def read_prose(file: PairedFile) -> list[Document]:
    """One document without segments."""

    def text(path: Path) -> str:
        return docx.read_text(path) if path.suffix.lower() == ".docx" else read_text(path, file.options.encoding)

    pair = file.options.pair(file.translation)
    document = Document(
        source=text(file.source),
        translation=text(file.translation),
        source_lang=pair.source,
        target_lang=pair.target,
        system="",
        doc="",
        reference=text(file.reference) if file.reference else None,
    )
    if not document.source.strip():
        raise InputError(f"{file.source}: the source has no text.")
    return [document]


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
