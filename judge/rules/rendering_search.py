"""Look for a glossary's renderings in a translation, whatever their case, spacing and inflection."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, product

from rapidfuzz import fuzz

from judge.documents import Span
from judge.rules.plain_spelling import PlainSpelling
from judge.windows.lemmas import Lemmatizer
from judge.windows.substrings import SearchableText
from judge.windows.term_matching import streams
from judge.windows.words import WORD

Forms = tuple[str, ...]
"""A word as written, and its lemma if the text has any that differ. Both are folded."""

_IGNORED_WORDS = {"the", "a", "s"}
"""Articles and the possessive vary freely inside a term, as punctuation does."""
_WORD_SIGNS = "+#"
"""They tell C++ and C# from C."""
_CACHED_PHRASES = 2**14
"""More renderings than a large document's terms have."""

_COMPOUNDING_LANGUAGES = {"de", "nl", "sv", "da", "no", "nb", "nn", "fi", "hu", "et", "is", "af"}
_GERMAN_PARTICLES = (
    "zurück zusammen heraus herunter hinzu hoch fest frei nach auf aus ein mit vor weg ab an um zu".split()
)
# "Hong Kong Monetary Authority (HKMA)"
_WITH_SECOND_NAME = re.compile(r"(?P<first>.{4}(?:.*\S)?)\s*[(（](?P<second>[^()（）]{2,})[)）]")

# A lemmatiser does not know every word, so words that share a stem count as the same.
_MIN_STEM = 4
_ENDING_BY_WORD_LENGTH = {8: 3, 6: 2, 0: 1}
"""From each length of word on: how many of its last letters may change."""
_MAX_OTHER_ENDING = 5
_MIN_COMPOUND_PART = 3
"""A word as short as this is in many others by chance, so it counts only at the start or the end of a compound."""
_MIN_JOINED_LETTERS = 6
"""A shorter rendering is found by chance once the spaces of a text are gone."""

_MIN_SIMILARITY = 70
"""Out of 100. Less similar words are not marked as the attempt at a term."""
_MIN_LIKENED_LETTERS = 4
_LIKENESS_REACH = 3000
"""Characters on each side of the expected place. It holds any sentence, and keeps a huge segment linear."""


@dataclass(frozen=True, slots=True)
class _FoldedWords:
    """Each word's span and forms, and all the words as written with nothing between them."""

    spans: list[Span]
    forms: list[Forms]
    joined: str


def _folded_words(text: str, lemmas: Lemmatizer) -> _FoldedWords:
    words = [word for word in WORD.finditer(text) if word[0][0].isalnum() or word[0] in _WORD_SIGNS]
    words = [word for word in words if word[0].lower() not in _IGNORED_WORDS] or words
    as_written, *as_lemmas = streams([word[0] for word in words], lemmas)
    forms = list(zip(as_written, *as_lemmas, strict=True))
    return _FoldedWords([word.span() for word in words], forms, "".join(as_written))


_phrase_words = lru_cache(_CACHED_PHRASES)(_folded_words)


class RenderingSearch:
    """One stretch of translation. Its words are read when the first search needs them."""

    def __init__(self, text: str, lemmas: Lemmatizer, code: str) -> None:
        self._plain = PlainSpelling(text)
        self._text = SearchableText(self._plain.text)
        self._lemmas = lemmas
        self._code = code

    @cached_property
    def _words(self) -> _FoldedWords:
        return _folded_words(self._text.text, self._lemmas)

    @cached_property
    def _joined(self) -> SearchableText:
        return SearchableText(self._words.joined)

    @cached_property
    def _all_forms(self) -> SearchableText:
        """Every form of every word, in order, with a space on each side."""
        return SearchableText(f" {' '.join(chain.from_iterable(self._words.forms))} ")

    @cached_property
    def _word_ends(self) -> list[int]:
        """Where each word's forms end in `_all_forms`."""
        return list(accumulate(len(" ".join(forms)) + 1 for forms in self._words.forms))

    def has(self, rendering: str) -> bool:
        """Whether the rendering is there in any form that a translator could give it."""
        return any(map(self._has_name, _names(PlainSpelling(rendering).text or rendering)))

    def places(self, phrase: str) -> list[Span]:
        """Where the phrase stands in whole words, as written or by its lemmas, in order."""
        wanted = _phrase_words(PlainSpelling(phrase).text, self._lemmas).forms
        return sorted(set(map(self._plain.as_written, self._matches(wanted, lambda form: f" {form} ", str.__eq__))))

    def likeliest_place(self, renderings: Sequence[str], expected: int) -> Span | None:
        """The words that look most like a rendering, if any are close. `expected` is about where they should be."""
        offset = max(0, expected - _LIKENESS_REACH)
        nearby = self._text.text[offset : expected + _LIKENESS_REACH]
        matches = [
            fuzz.partial_ratio_alignment(rendering, nearby, score_cutoff=_MIN_SIMILARITY)
            for rendering in renderings
            if len(rendering) >= _MIN_LIKENED_LETTERS
        ]
        best = max(filter(None, matches), key=lambda match: match.score, default=None)
        if best is None:
            return None
        spans = self._words.spans
        first = bisect_right(spans, offset + best.dest_start, key=lambda span: span[1])
        last = bisect_left(spans, offset + best.dest_end, key=lambda span: span[0]) - 1
        return self._plain.as_written((spans[first][0], spans[last][1])) if first <= last else None

    def _has_name(self, name: str) -> bool:
        # The usual case needs no lemmas. A Latin word must not be the start of another.
        verbatim = f" {name} " if name[-1].isascii() else name
        if verbatim in self._text:
            return True
        wanted = _phrase_words(name, self._lemmas)
        if self._code == "zh":
            return wanted.joined in self._joined
        # Written together or apart: "database" and "data base".
        is_distinctive = len(wanted.joined) >= _MIN_JOINED_LETTERS or not wanted.joined.isascii()
        if is_distinctive and wanted.joined in self._joined:
            return True
        return any(self._matches(wanted.forms, _stem, self._is_form_of)) or self._has_separated_verb(name)

    def _is_form_of(self, wanted: str, given: str) -> bool:
        """Equal, or alike but for the ending, or part of a compound."""
        if wanted == given:
            return True
        compounds = self._code in _COMPOUNDING_LANGUAGES
        if len(wanted) < _MIN_STEM:
            is_at_edge = given.startswith(wanted) or given.endswith(wanted)
            return compounds and len(wanted) >= _MIN_COMPOUND_PART and is_at_edge
        stem = _stem(wanted)
        if compounds:
            return stem in given
        return given.startswith(stem) and len(given) - len(stem) <= _MAX_OTHER_ENDING

    def _has_separated_verb(self, verb: str) -> bool:
        """Such as "anmelden" in "Melden Sie sich an"."""
        if self._code != "de" or not verb.islower():
            return False
        particles = [particle for particle in _GERMAN_PARTICLES if verb.startswith(particle)]
        return any(self._has_word(particle) and self._has_word(verb.removeprefix(particle)) for particle in particles)

    def _has_word(self, form: str) -> bool:
        return " " not in form and f" {form} " in self._all_forms

    def _matches(
        self, wanted: Sequence[Forms], clue: Callable[[str], str], same: Callable[[str, str], bool]
    ) -> Iterator[Span]:
        """Where each wanted word has a form that is the `same` as one of the text's word, in no set order.

        `clue` gives a string that the text's forms must hold there. Only the places of the rarest are tried.
        """
        if not wanted:
            return
        clues = [set(map(clue, forms)) for forms in wanted]
        counts = [sum(map(self._all_forms.estimate_count, of_word)) for of_word in clues]
        rarest = counts.index(min(counts))
        words = self._words
        for offset in chain.from_iterable(map(self._all_forms.starts, clues[rarest])):
            first = bisect_right(self._word_ends, offset) - rarest
            end = first + len(wanted)
            if first < 0 or end > len(words.forms):
                continue
            beside = zip(wanted, words.forms[first:end], strict=True)
            if all(any(same(*pair) for pair in product(forms, given)) for forms, given in beside):
                yield words.spans[first][0], words.spans[end - 1][1]


def _names(rendering: str) -> Iterator[str]:
    """The rendering, and each name alone where it has a second in brackets."""
    yield rendering
    while both := _WITH_SECOND_NAME.fullmatch(rendering):
        rendering = both["first"]
        yield rendering
        yield both["second"]


@lru_cache(_CACHED_PHRASES)
def _stem(word: str) -> str:
    ending = next(letters for length, letters in _ENDING_BY_WORD_LENGTH.items() if len(word) >= length)
    return word[: max(_MIN_STEM, len(word) - ending)]
