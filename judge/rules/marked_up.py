"""Turn the errors in the words of a marked-up text into errors in the text as it is written."""

from collections.abc import Iterable, Iterator, Set as AbstractSet
from dataclasses import replace

from judge.documents import Span, covered_length, masked
from judge.mqm import MqmError
from judge.rules.fillers import words_of
from judge.rules.stretches import quote
from judge.windows.structure import Structure

_LONGEST_NAME = 4
"""Words, as in "React Server Components"."""


def as_written(errors: Iterable[MqmError], source: Structure, target: Structure) -> Iterator[MqmError]:
    """With their markup back in place. What a translator of documentation may do on purpose becomes minor."""
    in_code = set(words_of(" ".join(target.listings())).split())
    attributes = [mark.span for mark in target.marks_of("attribute")]
    outside_links = masked(target.words, _link_texts(target))
    for error in errors:
        if place := error.place:
            is_translators_note = error.check == "length-ratio"
            is_quotation = error.check == "untranslated" and _is_quoted(
                error.span, outside_links[slice(*place)], in_code
            )
            if is_translators_note or is_quotation or covered_length(place, attributes):
                error = replace(error, severity="minor")
            error = replace(error, span=target.text[slice(*place)])
        if place := error.source_place:
            blanked, written = quote(source.words[slice(*place)]), quote(source.text[slice(*place)])
            error = replace(error, explanation=error.explanation.replace(blanked, written))
        # Blanked markup leaves spaces.
        if error.check != "doubled-space" or "  " in error.span:
            yield error


def _is_quoted(sentence: str, outside_links: str, in_code: AbstractSet[str]) -> bool:
    """Whether it is a name, what the page's code prints, or mostly the titles of the pages that it links to."""
    words = words_of(sentence)
    is_a_title = len(words.split()) <= _LONGEST_NAME and sentence.istitle()
    return bool(words) and (
        is_a_title or in_code >= set(words.split()) or 2 * len(words_of(outside_links)) < len(words)
    )


def _link_texts(side: Structure) -> Iterator[Span]:
    start = None
    for mark in side.marks_of("bracket", "address", "label"):
        if start is not None:
            yield start, mark.start
        start = mark.end if mark.kind == "bracket" else None
