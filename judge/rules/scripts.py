"""Which scripts a language tag allows, and how much of a text is written in others."""

import re
from functools import cache

import langcodes
import regex
from babel import localedata

from judge import languages

Scripts = frozenset[str]
"""ISO 15924 codes."""

# The codes that stand for a mixture or a style of Unicode's scripts.
_UNICODE_SCRIPTS = {
    "Aran": ["Arab"],
    "Cyrs": ["Cyrl"],
    "Hanb": ["Hani", "Bopo"],
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Hrkt": ["Hira", "Kana"],
    "Jamo": ["Hang"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
}
_NO_REAL_SCRIPT = re.compile("Z...|Qa..")
"""ISO 15924's codes for "unknown", "unwritten" and the like, and for private use."""
_PUBLIC_COUNTRY = re.compile("(?!AA|Q[M-Z]|X.|ZZ)[A-Z]{2}")
_ROMANISED_LOCALES = {"hi_Latn", "zh_Latn"}
"""CLDR has these, but nobody who asks for plain Hindi or Chinese expects them."""

_LETTER = regex.compile(r"\p{L}")
_COMMON_HANZI = range(0x4E00, 0xA000)
# Hong Kong's supplement has many simplified forms, so its characters say nothing either way.
_CHARSETS = {"Hans": (["gb2312"], "cp950"), "Hant": (["cp950", "big5hkscs"], "gb2312")}
"""Those of a script, and that of the other."""


@cache
def likely_scripts(language: str) -> Scripts:
    """The script that the tag states, or else a guess: for a language of which nothing is known, Latin."""
    return _as_unicode_scripts(languages.script(language))


@cache
def allowed_scripts(language: str) -> Scripts:
    """The script that the tag states, or those in which CLDR has the language. Empty if neither says."""
    if langcodes.Language.get(language).script:
        return likely_scripts(language)
    code = languages.base(language)
    if not localedata.exists(code):
        return frozenset()
    scripts = likely_scripts(language)
    for locale in set(localedata.locale_identifiers()) - _ROMANISED_LOCALES:
        if with_script := re.fullmatch(f"{code}_([A-Z][a-z]{{3}})", locale):
            scripts |= _as_unicode_scripts(with_script[1])
    return scripts


def _as_unicode_scripts(script: str) -> Scripts:
    if _NO_REAL_SCRIPT.fullmatch(script):
        return frozenset()
    return frozenset(_UNICODE_SCRIPTS.get(script, [script]))


def foreign_share(text: str, scripts: Scripts) -> float:
    """The share of a text's letters that are in none of the scripts. 0 where the scripts are not known."""
    foreign_letter = _letter_outside(scripts)
    if foreign_letter is None or ("Latn" in scripts and text.isascii()):
        return 0.0
    foreign = len(foreign_letter.findall(text))
    return foreign / len(_LETTER.findall(text)) if foreign else 0.0


@cache
def _letter_outside(scripts: Scripts) -> regex.Pattern[str] | None:
    if not scripts:
        return None
    own = "".join(rf"\p{{Script={script}}}" for script in scripts)
    try:
        return regex.compile(rf"[\p{{L}}--[{own}\p{{Script=Common}}]]", regex.V1)
    except regex.error:
        # ISO 15924 has scripts that Unicode does not encode, such as Klingon's.
        return None


@cache
def other_chinese_character(language: str) -> re.Pattern[str] | None:
    """Matches what only the other Chinese script's character set has.

    None unless the tag says which is its own: by its script, or for Chinese and Cantonese by its country.
    """
    tag = langcodes.Language.get(language)
    country_decides = tag.language in ("zh", "yue") and _PUBLIC_COUNTRY.fullmatch(tag.territory or "")
    if not (tag.script or country_decides) or languages.script(language) not in _CHARSETS:
        return None
    own, other = _CHARSETS[languages.script(language)]
    wrong = _hanzi_in(other).difference(*map(_hanzi_in, own))
    return re.compile(f"[{''.join(sorted(wrong))}]")


def _hanzi_in(charset: str) -> set[str]:
    return {character for character in map(chr, _COMMON_HANZI) if character.encode(charset, "ignore")}
