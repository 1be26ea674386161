"""The bundled example, and the errors that were put into it."""

from dataclasses import dataclass, replace
from importlib.resources import as_file, files

from judge.documents import Document, Span, overlap
from judge.mqm import MqmError
from judge.readers.collection import read


@dataclass(frozen=True, slots=True)
class KnownError:
    """The words at fault: `target` is empty for what was left out."""

    source: str
    target: str

    def is_marked_by(self, error: MqmError, document: Document) -> bool:
        if error.place:
            return bool(self.target) and overlap(error.place, _place(self.target, document.translation)) > 0
        return overlap(error.source_place or (0, 0), _place(self.source, document.source)) > 0


_UNTRANSLATED = "Never run the circulation pump while the system is empty."
KNOWN_ERRORS = (
    KnownError("control panel", "Steuertafel"),
    KnownError("1.2", "2,1"),
    KnownError(_UNTRANSLATED, _UNTRANSLATED),
    KnownError("refrigerant", "Kühlmittel"),
    KnownError("Keep the invoice, because you will need it for every claim that you make.", ""),
)


def example_document() -> Document:
    folder = files("judge.examples")
    with (
        as_file(folder / "manual.de.md") as translation,
        as_file(folder / "manual.en.md") as source,
        as_file(folder / "terms.csv") as glossary,
    ):
        (document,) = read(translation, source=source, glossary=glossary)
    return document


def repeated(document: Document, times: int) -> Document:
    return replace(document, source=document.source * times, translation=document.translation * times)


def _place(words: str, text: str) -> Span:
    start = text.index(words)
    return start, start + len(words)
