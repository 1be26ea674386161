"""Language tags: `nl`, `nld`, `nl-NL` and "Dutch" are one language."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import babel.core
import langcodes
import stop_words

from judge.problems import InputError

_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*")
# "Portuguese (Brazil)" or "German [de-AT]".
_QUALIFIED_NAME = re.compile(r".+?\s*[(\[](?P<qualifier>.+)[)\]]")
# Undetermined, several, uncoded, and not language at all.
_NO_LANGUAGE = {None, "und", "mul", "mis", "zxx"}
# Fraktur and Gaelic type have script codes, but no characters of their own.
_LATIN_TYPEFACES = ("Latf", "Latg")
# The two-letter codes for which `has_name_data` is false. Asking it would load megabytes of names in every run.
_RARE_TWO_LETTER_CODES = frozenset(
    "aa ae av ay bi ch cr cu dv fj ho hz ik iu kg kj kr kv li mh na ng nr oj pi sm ts ty".split()
)

# The scripts that put no spaces between words, by their ISO 15924 codes.
_UNSPACED_SCRIPTS = "Bali Bopo Hani Hira Java Kana Khmr Lana Laoo Mymr Tale Talu Tavt Thai Tibt Yiii".split()
# Forms and mixtures of those, which a tag can name and Unicode has no script for.
_UNSPACED_MIXTURES = "Hanb Hans Hant Hrkt Jpan".split()

UNSPACED_LETTERS = "".join(rf"\p{{Script={code}}}" for code in _UNSPACED_SCRIPTS) + "ー"
"""The letters of the scripts without spaces, to stand in a character class of the `regex` module.

Unicode gives the Japanese long vowel no script. Korean has spaces: add `\\p{Hangul}` where its particles matter.
"""


class LanguagePair(NamedTuple):
    """The standard tags of a source and its translation."""

    source: str
    target: str


@cache
def recognise(label: str) -> str | None:
    """The standard tag for any valid tag or a language's name, or None if the label is neither."""
    label = label.strip()
    if _TAG.fullmatch(label):
        return _from_code(label.replace("_", "-"))
    return _from_name(label)


def _from_code(code: str) -> str | None:
    if not (langcodes.tag_is_valid(code) or _is_newly_registered(code)):
        return None
    if langcodes.Language.get(code).language in _NO_LANGUAGE:
        return None
    return langcodes.standardize_tag(code)


def _is_newly_registered(code: str) -> bool:
    """Babel's list of languages is newer than that of langcodes."""
    language, hyphen, subtags = code.partition("-")
    return language.lower() in _likely_locales() and langcodes.tag_is_valid(f"und{hyphen}{subtags}")


def _from_name(label: str) -> str | None:
    qualified = _QUALIFIED_NAME.fullmatch(label)
    qualifier = qualified["qualifier"] if qualified else ""
    try:
        language = langcodes.find(label)
    except LookupError:
        return recognise(qualifier) if "-" in qualifier else None
    if not qualifier or language.script:
        return str(language)
    try:
        territory = langcodes.Language.find_name("territory", qualifier)
    except LookupError:
        coded = recognise(qualifier)
        return coded if coded and base(coded) == language.language else str(language)
    return str(language.update(territory))


def _likely_locales() -> dict[str, str]:
    """CLDR's likeliest locale for some 7,000 languages: `udm_Cyrl_RU` for `udm`."""
    return babel.core.get_global("likely_subtags")  # type: ignore[return-value]


def tag(label: str, place: str = "") -> str:
    """The standard tag for a code or a name that must be a language."""
    found = recognise(label)
    if found is None:
        where = f"{place}: " if place else ""
        raise InputError(f"{where}{label!r} is not a language. Use a tag such as de, pt-BR or zh-Hant.")
    return found


def base(language: str) -> str:
    """`zh` for `zh-Hant-HK`."""
    return language.split("-")[0]


@cache
def is_common(language: str) -> bool:
    """Whether the language is one of the 300 or so that CLDR has locales for.

    The code of any other is weak evidence, as thousands of words and abbreviations are such codes.
    """
    code = base(language)
    if len(code) == 2:
        return code not in _RARE_TWO_LETTER_CODES
    return langcodes.Language.get(language).has_name_data()


@cache
def name(language: str) -> str:
    """The English name, with the script and the region that the tag states."""
    # Babel has the same names for these, and loads them far sooner.
    if len(language) == 2 and (english := babel.Locale("en").languages.get(language)):
        return str(english)
    return langcodes.Language.get(language).display_name()


@cache
def script(language: str) -> str:
    """The ISO 15924 script that the tag states or implies. Bare `zh` leaves it open, and gives `Hani`."""
    if language == "zh":
        return "Hani"
    parsed = langcodes.Language.get(language)
    if not parsed.script and not is_common(language):
        # langcodes takes a language that it does not know for one in Latin script.
        parsed = langcodes.Language.get(_likely_locales().get(base(language), language))
    found = parsed.maximize().script
    return "Latn" if found is None or found in _LATIN_TYPEFACES else found


def is_unspaced(language: str) -> bool:
    """Whether the script that the tag states or implies puts no spaces between words."""
    return script(language) in _UNSPACED_SCRIPTS or script(language) in _UNSPACED_MIXTURES


def is_variant(language: str) -> bool:
    """Whether the tag says more than the language, as `pt-BR` and `zh-Hant` do."""
    return "-" in language


@cache
def same(one: str, other: str) -> bool:
    """Whether two tags can name the same written language. Regions may differ; scripts may not."""
    if {base(one), base(other)} == {"no", "nb"}:
        return True
    if base(one) != base(other):
        return False
    if is_variant(one) and is_variant(other):
        return script(one) == script(other)
    return True


@cache
def are_rivals(one: str, other: str) -> bool:
    """Whether two tags are variants of one language that exclude each other, by script or by region."""
    if base(one) != base(other):
        return False
    if not same(one, other):
        return True
    one_region = langcodes.Language.get(one).territory
    other_region = langcodes.Language.get(other).territory
    return bool(one_region and other_region and one_region != other_region)


def rivals_of(wanted: str, offered: Iterable[str]) -> set[str]:
    """The offered variants that must not stand in for `wanted`. There are none unless `wanted` is offered too."""
    offered = set(offered)
    if wanted not in offered:
        return set()
    return {language for language in offered if are_rivals(wanted, language)}


def closest(wanted: str, offered: Iterable[str], place: str) -> str | None:
    """The offered tag that stands for `wanted`: itself, else the bare language, else its only variant."""
    matches = sorted({language for language in offered if same(wanted, language)})
    for exact in (wanted, base(wanted)):
        if exact in matches:
            return exact
    if len(matches) > 1:
        raise InputError(
            f"{place}: {wanted} could be {' or '.join(matches)}. Name one with --source-lang or --target-lang."
        )
    return matches[0] if matches else None


@cache
def stop_words_of(language: str) -> frozenset[str]:
    code = base(language)
    return frozenset(stop_words.get_stop_words(code) if code in stop_words.LANGUAGE_MAPPING else ())
