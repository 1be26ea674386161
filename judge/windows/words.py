"""Words and lengths that compare across scripts."""

import re
import unicodedata

import numpy as np
import regex
from numpy.typing import NDArray

from judge import languages

UNSPACED = rf"{languages.UNSPACED_LETTERS}\p{{Hangul}}"
"""Scripts without spaces between words, and Korean, which joins particles to its nouns."""

# Letters, digits and marks, with the soft hyphens and joiners between them.
_SPACED_WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200d]--[{UNSPACED}]]+"
# Dashes, invisible characters and Markdown's asterisks only separate words.
_SINGLE_CHARACTER = r"[^\s\p{Pd}\p{Cf}*]\p{M}*"
WORD = regex.compile(f"{_SPACED_WORD}|{_SINGLE_CHARACTER}", regex.V1)
"""A word of a script with spaces, or one character of any other kind."""

_PLAIN_FORMS = {
    **dict.fromkeys("‘’‚`", "'"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("‐‑–—−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200d\ufeff", ""),
}
_STYLED_CHARACTER = re.compile(f"[{''.join(_PLAIN_FORMS)}]")

# How much longer than English the same text usually is, in characters that are not white space.
_EXPANSION = {
    "ar": 0.85,
    "de": 1.18,
    "el": 1.14,
    "en": 1.0,
    "es": 1.12,
    "fa": 0.92,
    "fi": 1.08,
    "fr": 1.14,
    "he": 0.76,
    "hu": 1.08,
    "it": 1.13,
    "nl": 1.12,
    "pl": 1.08,
    "pt": 1.08,
    "ro": 1.1,
    "ru": 1.08,
    "th": 0.95,
    "vi": 0.95,
    "zh": 1.0,
}

# The English letters that one character of these scripts stands for.
_HAN_SIZE = 3.4
_KANA_SIZE = 1.5
_HANGUL_SIZE = 2.3
# Higher code points share this one's size. Most of them are rare Han characters.
_LAST_CODE_POINT = 0xFFFF
_LAST_WHITE_SPACE = 0x3000


def _character_sizes() -> NDArray[np.float32]:
    sizes = np.ones(_LAST_CODE_POINT + 1, dtype=np.float32)
    sizes[0x3400:0xA000] = _HAN_SIZE
    sizes[0xF900:0xFB00] = _HAN_SIZE
    sizes[_LAST_CODE_POINT] = _HAN_SIZE
    sizes[0x3040:0x3100] = _KANA_SIZE
    sizes[0xAC00:0xD7B0] = _HANGUL_SIZE
    white_space = [code for code in range(_LAST_WHITE_SPACE + 1) if chr(code).isspace()]
    sizes[white_space] = 0
    return sizes


_CHARACTER_SIZES = _character_sizes()


def fold(text: str) -> str:
    """Without case, width or the style of quotes and dashes."""
    if text.isascii():
        return text.lower().replace("`", "'")
    caseless = unicodedata.normalize("NFKC", text).casefold()
    return _STYLED_CHARACTER.sub(lambda styled: _PLAIN_FORMS[styled[0]], caseless)


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def needs_translating(text: str) -> bool:
    """A rule or a blanked block of code does not. A line of blanked inline code is still part of the prose."""
    return has_words(text) or "__" in text


def squeeze(text: str) -> str:
    """Folded, and without spaces or hyphens."""
    return without_spaces(fold(text))


def without_spaces(text: str) -> str:
    """Without white space or hyphens."""
    return "".join(text.replace("-", " ").split())


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def running_size(text: str, language: str) -> NDArray[np.float64]:
    """Element i is the size of `text[:i]`, counted in the letters that English would need for it."""
    character_sizes = _CHARACTER_SIZES[np.minimum(code_points(text), _LAST_CODE_POINT)]
    totals = np.zeros(len(text) + 1)
    np.cumsum(character_sizes, dtype=np.float64, out=totals[1:])
    return totals / _EXPANSION.get(languages.base(language), 1.0)


def is_measured(language: str) -> bool:
    """Whether `size` knows how long this language's texts are."""
    return languages.base(language) in _EXPANSION


def size(text: str, language: str = "en") -> float:
    """The letters that English would need for the text."""
    return float(running_size(text, language)[-1])
