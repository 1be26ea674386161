"""Characters that a wrong encoding has damaged."""

import re
from collections.abc import Iterator

from judge.documents import Document
from judge.mqm import MqmError
from judge.rules.finding import finding
from judge.windows.substrings import SearchableText

# The replacement character, controls and private use.
_NO_TEXT = "[\ufffd\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ue000-\uf8ff]"
# UTF-8 that was read as Windows-1252: a Latin or Cyrillic letter, a punctuation mark, or a byte-order mark.
_MOJIBAKE = "[ÃÂÐÑ][\xa1-\xaa\xac-\xba\xbc-\xbfŸ€‚ƒ†‡ˆ‰Š‹Œœžš™]|â€.|ï»¿"
_BROKEN_RUN = re.compile(f"{_NO_TEXT}+|(?:{_MOJIBAKE})+")


def check(document: Document) -> Iterator[MqmError]:
    """Damage that the source has too is not the translator's."""
    source = SearchableText(document.source)
    for run in _BROKEN_RUN.finditer(document.translation):
        if run[0] not in source:
            explanation = "These characters are broken, probably by a wrong encoding."
            yield finding(document, "encoding", "character encoding", "major", explanation, target=run.span())
