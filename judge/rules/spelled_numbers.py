"""The values that a text may say in words."""

import re

from judge import languages
from judge.rules import chinese_numerals
from judge.rules.number_words import AS_POWERS, months, numerals, powers_of_ten
from judge.rules.quantities import LETTERS, LONGEST_CACHED_TEXT, rounded
from judge.rules.short_text_cache import cached_if_short
from judge.windows.words import fold

_MAX_NUMERAL_WORDS = 3
"""As in "treinta y dos"."""
_MIN_WORD_LENGTH = 3
"""A shorter word is as often an abbreviation, a Roman numeral or an article."""
_LONG_WORD = re.compile(rf"\w{{{_MIN_WORD_LENGTH},}}")
_SMALL_COUNTS = range(3, 13)
"""Numbers that prose usually spells out. Words for one and two are also articles and idioms."""
_SHORTEST_STEM = 3
_SLAVIC_TWO = ("dv", "dw", "дв")
_LONGEST_ENDING = 2
_UNSPACED_LANGUAGES = ("ko", "th", "lo", "km", "my", "ar", "he")
"""A numeral can be joined to the word before it."""
_CACHED_TEXTS = 2**12
"""Few sentences need this, as most have the same digits on both sides."""


@cached_if_short(_CACHED_TEXTS, LONGEST_CACHED_TEXT)
def spelled_values(text: str, language: str) -> frozenset[float]:
    """Generous, since these can match a number on the other side and are never demanded of it."""
    code = languages.base(language)
    values_of = numerals(code)
    month_of = months(code)
    power_of = powers_of_ten(code)
    words = LETTERS.findall(fold(text))
    values = set(chinese_numerals.values_in(text))
    for index, word in enumerate(words):
        next_word = words[index + 1] if index + 1 < len(words) else ""
        for length in range(1, _MAX_NUMERAL_WORDS + 1):
            phrase = " ".join(words[index : index + length])
            for value in values_of.get(phrase, ()):
                values.add(value)
                values.add(value * 10 ** power_of.get(next_word, 0))
        values.update(AS_POWERS.get(word, ()))
        if word in month_of:
            values.add(month_of[word])
        if word in power_of and len(word) >= _MIN_WORD_LENGTH:
            values.add(10 ** power_of[word])
    return frozenset(map(rounded, values))


def small_counts(text: str, language: str) -> set[float]:
    """The small numbers that the text surely says, each in one word."""
    values_of = numerals(languages.base(language))
    values: set[float] = set()
    for word in _LONG_WORD.findall(text.lower()):
        values.update(values_of.get(word, ()))
    return values.intersection(_SMALL_COUNTS)


def may_say(value: int, text: str, language: str) -> bool:
    """Whether some word may be this number inflected or in a compound, or the language's numerals are not known."""
    code = languages.base(language)
    spellings = [word for word, values in numerals(code).items() if value in values and word.strip("ivx")]
    stems = tuple(word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)] for word in spellings)
    if stems and value == 2:
        stems += _SLAVIC_TWO
    folded = fold(text)
    if code in _UNSPACED_LANGUAGES:
        return not stems or any(stem in folded for stem in stems)
    return not stems or any(word.startswith(stems) for word in LETTERS.findall(folded))
