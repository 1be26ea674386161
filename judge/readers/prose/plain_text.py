"""Translations whose source is another file: prose, Word documents and parallel lines."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.prose import docx
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read_prose(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    """One document without segments."""
    pair = options.pair(path)
    document = Document(
        source=_prose(source, options.encoding),
        translation=_prose(path, options.encoding),
        source_lang=pair.source,
        target_lang=pair.target,
        system="",
        doc="",
        reference=_prose(reference, options.encoding) if reference else None,
    )
    if not document.source.strip():
        raise InputError(f"{source}: the source has no text.")
    return [document]


def _prose(path: Path, encoding: str | None) -> str:
    if path.suffix.lower() == ".docx":
        return docx.read_text(path)
    return read_text(path, encoding)


def read_lines(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    """Line n of each file is segment n. `options.doc_ids` gives each line's document, in its last column."""
    pair = options.pair(path)
    sources = source_lines(source, options.encoding)
    parallel_lines = partial(lines_beside, source=source, count=len(sources), encoding=options.encoding)
    references = parallel_lines(reference) if reference else None
    doc_lines = parallel_lines(options.doc_ids) if options.doc_ids else None
    targets = parallel_lines(path)
    units_by_doc: dict[str, list[Unit]] = defaultdict(list)
    domains_by_doc: dict[str, set[str]] = defaultdict(set)
    for index, (source_line, target_line) in enumerate(zip(sources, targets, strict=True)):
        *before, doc = doc_lines[index].strip().split("\t") if doc_lines else [""]
        reference_line = references[index] if references else None
        units_by_doc[doc].append(Unit(str(index + 1), source_line, target_line, reference=reference_line))
        domains_by_doc[doc].add(before[0] if len(before) == 1 else "")
    return [replace(join(units, pair, doc), domain=_only(domains_by_doc[doc])) for doc, units in units_by_doc.items()]


def _only(domains: set[str]) -> str:
    """WMT's files have the domain before the document. What changes within a document is something else."""
    return next(iter(domains)) if len(domains) == 1 else ""


def source_lines(path: Path, encoding: str | None) -> list[str]:
    return _lines(path, encoding, keep=0)


def lines_beside(file: Path, source: Path, count: int, encoding: str | None) -> list[str]:
    """The lines of a file that must have as many as `source`."""
    lines = _lines(file, encoding, keep=count)
    if len(lines) != count:
        raise InputError(
            f"{file}, line {min(len(lines), count) + 1}: it has {len(lines)} lines, but {source} has {count}. "
            "Make them parallel, or use --format text to have the sentences aligned."
        )
    return lines


def _lines(path: Path, encoding: str | None, keep: int) -> list[str]:
    """The file's lines without the blank ones at its end, but for those among the first `keep`."""
    lines = split_lines(read_text(path, encoding))
    while len(lines) > keep and not lines[-1].strip():
        lines.pop()
    return lines
