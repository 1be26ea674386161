"""The tokens that BLEU and chrF++ count, and which of sacrebleu's tokenisers fits a language."""

import re
import string
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, islice
from typing import Literal

import regex

from judge import languages

TokenizerName = Literal["13a", "zh", "char"]

_CHINESE_SCRIPTS = {"Hani", "Hans", "Hant"}
# Scripts with no spaces between words, and Korean, which joins particles to its nouns. sacrebleu's word tokenisers
# for Japanese and Korean need MeCab and a dictionary.
_UNSPACED_SCRIPTS = "Bali Bopo Hang Hira Java Kana Khmr Lana Laoo Mymr Tale Talu Tavt Thai Tibt Yiii".split()
_UNSPACED_MIXTURES = {"Hanb", "Hrkt", "Jamo", "Jpan", "Kore"}
"""ISO 15924 codes that are no Unicode script of their own."""

_LETTER = regex.compile(r"\p{L}")
_CHINESE_LETTER = regex.compile(r"\p{Script=Han}")
_UNSPACED_LETTER = regex.compile("|".join(rf"\p{{Script={script}}}" for script in _UNSPACED_SCRIPTS))
_SAMPLE_LETTERS = 1000
"""Enough to tell a text's script, past a title or a few names in another."""

_CACHED_WORDS = 2**18
"""More than a large test set has different words."""
_COMMON_HANZI = re.compile("([\u4e00-\u9fa5]+)")
_ANY_HANZI = "中"


def tokenizer_for(language: str, references: Iterable[str] = ()) -> TokenizerName:
    """By the script of the language. A rare language's tag may imply none, so the references' letters count too."""
    script = languages.script(language)
    if languages.base(language) == "zh" or script in _CHINESE_SCRIPTS:
        return "zh"
    if script in _UNSPACED_SCRIPTS or script in _UNSPACED_MIXTURES:
        return "char"
    letters = chain.from_iterable(map(_LETTER.finditer, references))
    sample = "".join(letter[0] for letter in islice(letters, _SAMPLE_LETTERS))
    chinese = len(_CHINESE_LETTER.findall(sample))
    other_unspaced = len(_UNSPACED_LETTER.findall(sample))
    if chinese + other_unspaced <= len(sample) / 2:
        return "13a"
    return "char" if other_unspaced else "zh"


class BleuTokenizer:
    """Gives the tokens of one of sacrebleu's tokenisers, several times as fast.

    A text is cut where the tokeniser cuts it whatever the context. A corpus has few different parts, and each is
    tokenised once.
    """

    def __init__(self, name: TokenizerName, tokenize: Callable[[str], str]) -> None:
        self._name = name
        self._tokens_of_part = lru_cache(_CACHED_WORDS)(lambda part: tokenize(part).split())

    def __call__(self, text: str) -> list[str]:
        if self._name == "char":
            return list(chrf_characters(text))
        if self._name == "zh":
            return self._chinese_tokens(text)
        # Not at line ends: the tokeniser joins a word that is hyphenated there.
        words = text.rstrip().split(" ")
        return list(chain.from_iterable(map(self._tokens_of_part, words)))

    def _chinese_tokens(self, text: str) -> list[str]:
        first, *rest = _COMMON_HANZI.split(text)
        if not rest:
            return list(self._tokens_of_part(first))
        # A full stop is split off otherwise at the edge of a text than beside a character. So each part is tokenised
        # with a stand-in for its neighbours, whose token is then left out.
        tokens = self._tokens_of_part(first + _ANY_HANZI)[:-1]
        *middle, last_hanzi, last = rest
        for hanzi, between in zip(middle[::2], middle[1::2], strict=True):
            tokens += hanzi
            tokens += self._tokens_of_part(_ANY_HANZI + between + _ANY_HANZI)[1:-1]
        tokens += last_hanzi
        tokens += self._tokens_of_part(_ANY_HANZI + last)[1:]
        return tokens


def chrf_characters(text: str) -> str:
    return "".join(text.split())


def chrf_words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_detach_mark, text.split())))


@lru_cache(_CACHED_WORDS)
def _detach_mark(word: str) -> tuple[str, ...]:
    """chrF++ takes one punctuation mark off a word: its last character, or failing that its first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return word[:-1], word[-1]
    if len(word) > 1 and word[0] in string.punctuation:
        return word[0], word[1:]
    return (word,)
