"""Words and lengths that compare across scripts."""

import re
import unicodedata

import numpy as np
import regex
from numpy.typing import NDArray

from judge import languages

# Scripts without spaces between words, and Korean, which joins particles to its nouns.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200d]--[{UNSPACED}]]+|[^\s\p{{Pd}}\p{{Cf}}*]\p{{M}}*", regex.V1)

_FOLDED = str.maketrans("‘’‚`“”„«»「」『』‐‑–—−", "''''" + '"' * 9 + "-----", "\u00ad\u200b\u200d\ufeff")
_STYLED = re.compile(f"[{''.join(map(chr, _FOLDED))}]")
# How much longer than English the same text usually is, in characters that are not white space.
_EXPANSION = {"de": 1.18, "fr": 1.14, "es": 1.12, "it": 1.13, "pt": 1.08, "nl": 1.12, "ru": 1.08, "el": 1.14}
_EXPANSION |= {"pl": 1.08, "ro": 1.1, "hu": 1.08, "fi": 1.08, "ar": 0.85, "he": 0.76, "fa": 0.92, "vi": 0.95}

_SIZES = np.ones(0x10000, dtype=np.float32)
_SIZES[0x3400:0xA000] = _SIZES[0xF900:0xFB00] = _SIZES[0xFFFF] = 3.4
_SIZES[0x3040:0x3100] = 1.5
_SIZES[0xAC00:0xD7B0] = 2.3
_SIZES[[code for code in range(0x3001) if chr(code).isspace()]] = 0


def fold(text: str) -> str:
    """Without case, width or the style of quotes and dashes."""
    if text.isascii():
        return text.lower().replace("`", "'")
    return _STYLED.sub(lambda found: found[0].translate(_FOLDED), unicodedata.normalize("NFKC", text).casefold())


def squeeze(text: str) -> str:
    """Folded, and without spaces or hyphens."""
    return "".join(fold(text).replace("-", " ").split())


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def running_size(text: str, language: str) -> NDArray[np.float64]:
    """Element i is the size of `text[:i]`, counted in the letters that English would need for it."""
    sizes = np.zeros(len(text) + 1)
    np.cumsum(_SIZES[np.minimum(code_points(text), 0xFFFF)], dtype=np.float64, out=sizes[1:])
    return sizes / _EXPANSION.get(languages.base(language), 1.0)


def is_measured(language: str) -> bool:
    """Whether `size` knows how long this language's texts are."""
    return languages.base(language) in ("en", "zh", *_EXPANSION)


def size(text: str, language: str = "en") -> float:
    return float(running_size(text, language)[-1])
