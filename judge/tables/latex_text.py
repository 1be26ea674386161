"""What LaTeX makes of a text: about how wide it is, where it may break, and whether pdfLaTeX can set it."""

import re
import unicodedata

from judge import escaping

# In ems, rounded up from Computer Modern, which is wider than the Times of most papers.
_WIDTHS = {
    character: width
    for characters, width in {
        "ijl.,:;'![]|": 0.28,
        "ftrsI()- _": 0.39,
        "0123456789acegoz/*$–?": 0.5,
        "bdhknpquvxyJS": 0.56,
        "BEFLPTZw": 0.72,
        "ACDGHKNOQRUVXY&+=<>−": 0.78,
        "m%#": 0.84,
    }.items()
    for character in characters
}
_WIDEST = 1.03
# A word is broken between any two letters only if it is longer than this, which the narrowest column holds.
_LONGEST_WORD_EMS = 7.5
_AFTER_SEPARATOR = re.compile(r"(?<=[ _:/-])(?=[^ ])")

# What LaTeX's default font encoding has beside ASCII. The accents are ` ´ ^ ~ ¯ ˘ ˙ ¨ ˚ ˝ ˇ and ¸.
_ACCENTED_LETTER = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LAST_ACCENTED_LETTER = "ž"
_OTHER_CHARACTERS = "ßæÆøØœŒłŁı…—‘’“”"


def ems(text: str) -> float:
    return sum(_WIDTHS.get(character, _WIDEST) for character in text)


def breakable(text: str) -> str:
    """Escaped, and with places to break a line inside names such as `organizers_gpt-4.1-nano`."""
    words = []
    for word in escaping.one_line(text).split():
        parts = _AFTER_SEPARATOR.split(word) if ems(word) > _LONGEST_WORD_EMS else [word]
        words.append(r"\allowbreak{}".join(map(_breakable_part, parts)))
    return " ".join(words)


def _breakable_part(part: str) -> str:
    if ems(part) <= _LONGEST_WORD_EMS:
        return escaping.latex(part)
    # The highest penalty that still allows a break, so that it is the last resort.
    return r"\penalty9999{}".join(map(escaping.latex, part))


def beyond_pdflatex(latex: str) -> list[str]:
    """The characters of some LaTeX source that need LuaLaTeX or XeLaTeX, and a font that has them."""
    return sorted(character for character in set(latex) if not _is_in_default_encoding(character))


def _is_in_default_encoding(character: str) -> bool:
    if character.isascii() or character in _OTHER_CHARACTERS:
        return True
    decomposed = unicodedata.normalize("NFD", character)
    return character <= _LAST_ACCENTED_LETTER and _ACCENTED_LETTER.fullmatch(decomposed) is not None
