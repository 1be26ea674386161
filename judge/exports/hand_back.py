"""Hand the findings back as notes in copies of the translator's own XLIFF and PO files."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from judge import escaping
from judge.documents import Document
from judge.exports import po_notes, xliff_notes
from judge.exports.located_errors import LocatedDocument, LocatedPassage, located_documents
from judge.exports.own_files import Note, OwnFile
from judge.problems import InputError
from judge.readers.bilingual import po, xliff
from judge.readers.read_options import ReadOptions
from judge.runs.run import Run

log = logging.getLogger(__name__)

_Reader = Callable[[Path, ReadOptions], list[Document]]
_Annotator = Callable[[str, Sequence[Note]], str]
_FORMATS: dict[str, tuple[_Reader, _Annotator]] = {
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), (xliff.read, xliff_notes.with_notes)),
    ".po": (po.read, po_notes.with_notes),
}


def write(run: Run, folder: Path) -> None:
    """The files are read again, from where the run read them. The copies keep their folders below a common one."""
    by_file: dict[Path, list[LocatedDocument]] = {}
    for document in located_documents(run):
        by_file.setdefault(Path(document.document.file), []).append(document)
    own = {file: documents for file, documents in by_file.items() if file.suffix.lower() in _FORMATS}
    if not own:
        raise InputError(
            "Notes go into XLIFF or PO files, and this run names none. Use --format xlsx, or run it again."
        )
    if others := len(by_file) - len(own):
        log.warning("Files that are neither XLIFF nor PO get no copy with notes: %s.", f"{others:,}")
    common = os.path.commonpath([file.resolve().parent for file in own])
    for file, documents in own.items():
        path = folder / file.resolve().relative_to(common)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_copy(file, documents, run))


def _copy(file: Path, documents: Sequence[LocatedDocument], run: Run) -> bytes:
    if not file.is_file():
        raise InputError(f"{file}: not found, and its copy needs it. Export from the folder in which the run was made.")
    read, annotate = _FORMATS[file.suffix.lower()]
    first = documents[0].document
    encoding = run.settings.get("encoding")
    now = read(file, ReadOptions(source_lang=first.source_lang, target_lang=first.target_lang, encoding=encoding))
    notes = [note for document in documents for note in _notes(document, now, file, len(run.gated_judges) > 1)]
    own = OwnFile.read(file, encoding)
    return own.encoded(annotate(own.text, notes))


def _notes(judged: LocatedDocument, now: Sequence[Document], file: Path, names_judge: bool) -> list[Note]:
    """Raises `InputError` if the file has changed, as the notes would then be on other text."""
    present = [each for each in judged.passages if each.segment and each.segment.line is not None]
    if not _texts(judged.document) <= {each for document in now for each in _texts(document)}:
        raise InputError(f"{file} has changed since it was judged, so the notes would not fit. Run it again.")
    if lacking := sum(len(each.errors) for each in judged.passages) - sum(len(each.errors) for each in present):
        log.warning("%s: errors about strings that it lacks get no note: %s.", file, f"{lacking:,}")
    return [
        Note(
            passage.segment.line,
            passage.segment.id,
            escaping.xml(escaping.one_line(text)),
            "".join(judged.document.texts_of(passage.segment)),
        )
        for passage in present
        if passage.segment and passage.segment.line
        for text in _worded(passage, judged.judge if names_judge else "")
    ]


def _texts(document: Document) -> set[tuple[int, str, tuple[str, str]]]:
    """With line and id. The files inside one XLIFF can share both."""
    return {(each.line, each.id, document.texts_of(each)) for each in document.segments if each.line is not None}


def _worded(passage: LocatedPassage, judge: str) -> list[str]:
    by = f" ({judge})" if judge else ""
    form = f"Form {passage.segment.plural.form}: " if passage.segment and passage.segment.plural else ""
    notes = [f"{form}Not judged{by}: {passage.why_unjudged}"] if passage.why_unjudged else []
    for each in passage.errors:
        span = f' in "{each.error.span}"' if each.error.span else ""
        notes.append(f"{form}{each.error.severity.title()} {each.error.type}{span}{by}: {each.message}")
    return notes
