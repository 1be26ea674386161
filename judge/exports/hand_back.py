"""Hand the findings back as notes in copies of the translator's own XLIFF and PO files."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from judge import escaping
from judge.exports import own_notes
from judge.exports.reviewed_passages import ReviewedDocument, ReviewedPassage, reviewed_documents
from judge.grouping import grouped
from judge.problems import InputError
from judge.readers.bilingual import po, xliff
from judge.readers.files import read_bytes, text_and_encoding
from judge.readers.markup import declared_encoding
from judge.readers.units import Unit
from judge.runs.run import Run

log = logging.getLogger(__name__)


def write(run: Run, folder: Path) -> None:
    """The files are read again, from where the run read them. The copies keep their folders below a common one."""
    by_file = grouped(reviewed_documents(run, gated=True), lambda each: Path(each.document.file))
    own = {file: documents for file, documents in by_file.items() if file.suffix.lower() in (*xliff.SUFFIXES, ".po")}
    if not own:
        raise InputError("Notes go into XLIFF or PO files, and this run names none. Use --format xlsx.")
    if others := len(by_file) - len(own):
        log.warning("Files that are neither XLIFF nor PO get no copy with notes: %s.", f"{others:,}")
    common = os.path.commonpath([file.resolve().parent for file in own])
    for file, documents in own.items():
        path = folder / file.resolve().relative_to(common)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_copy(file, documents, run))


def _copy(file: Path, documents: Sequence[ReviewedDocument], run: Run) -> bytes:
    if not file.is_file():
        raise InputError(f"{file}: not found, and its copy needs it. Export from the folder in which the run was made.")
    is_po, given = file.suffix.lower() == ".po", run.settings.get("encoding")
    entries = (po if is_po else xliff).entries(file, given)
    notes = _notes(file, entries, documents, names_judge=len(run.gated_judges) > 1)
    data = read_bytes(file)
    declaration = po.declared_charset if is_po else declared_encoding
    _, encoding = text_and_encoding(data, file, given, declaration)
    # A file that is all ASCII is also valid in the encoding that it declares, which its notes must then have.
    if data.isascii() and (declared := declaration(data)) and not declared.lower().startswith("utf"):
        encoding = declared
    with suppress(LookupError, UnicodeError):
        text = data.decode(encoding).removeprefix("\ufeff")
        if data.endswith(content := text.encode(encoding)):
            byte_order_mark = data[: len(data) - len(content)]
            noted = own_notes.in_po(text, notes) if is_po else own_notes.in_xliff(text, notes)
            # A note can hold characters that the file's encoding lacks.
            return byte_order_mark + noted.encode(encoding, "replace" if is_po else "xmlcharrefreplace")
    raise InputError(f"{file}: its encoding cannot be kept in a copy. Save it as UTF-8, and run it again.")


def _notes(
    file: Path, entries: Mapping[int, Sequence[Unit]], documents: Sequence[ReviewedDocument], names_judge: bool
) -> dict[int, list[str]]:
    """By the numbers of `entries`. Raises `InputError` if the file has changed, as they would be on other text."""
    numbers = {
        (unit.line, unit.id, unit.source.strip(), unit.target.strip()): number
        for number, units in entries.items()
        for unit in units
    }
    notes, lacking = defaultdict(list), 0
    for reviewed in documents:
        for passage in reviewed.passages:
            if passage.line is None:
                lacking += len(passage.standing)
                continue
            # A repeated id has its count after a hash.
            ids = (passage.id, passage.id.rpartition("#")[0])
            keys = [(passage.line, id, passage.source, passage.target) for id in ids]
            number = next((numbers[key] for key in keys if key in numbers), None)
            if number is None:
                raise InputError(f"{file} has changed since it was judged, so the notes would not fit. Run it again.")
            for note in _worded(passage, f" ({reviewed.judge})" if names_judge else ""):
                notes[number].append(escaping.xml(escaping.one_line(note)))
    if lacking:
        log.warning("%s: errors about strings that it lacks get no note: %s.", file, f"{lacking:,}")
    return notes


def _worded(passage: ReviewedPassage, by: str) -> Iterator[str]:
    form = f"Form {passage.segment.plural.form}: " if passage.segment and passage.segment.plural else ""
    if passage.why_unjudged:
        yield f"{form}Not judged{by}: {passage.why_unjudged}"
    for each in passage.standing:
        span = f' in "{each.error.span}"' if each.error.span else ""
        yield f"{form}{each.error.severity.title()} {each.error.type}{span}{by}: {each.message}"
