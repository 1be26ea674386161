"""Language tags: `nl`, `nld`, `nl-NL` and "Dutch" are one language."""

import re
from collections.abc import Iterable
from functools import cache

import langcodes

from judge.problems import InputError

_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*")
_QUALIFIED = re.compile(r"(.+?)\s*[(\[](.+)[)\]]")


@cache
def recognise(label: str) -> str | None:
    """The standard tag for a code or a language's name, or None if the label is neither."""
    label = label.strip()
    if _TAG.fullmatch(label):
        code = label.replace("_", "-")
        if langcodes.tag_is_valid(code) and (language := langcodes.Language.get(code)).has_name_data():
            return langcodes.standardize_tag(code) if language.language not in (None, "und", "mul") else None
        return None
    qualified = _QUALIFIED.fullmatch(label)
    try:
        language = langcodes.find(label)
    except LookupError:
        return recognise(qualified[2]) if qualified and "-" in qualified[2] else None
    if qualified and not language.script:
        try:
            language = language.update(langcodes.Language.find_name("territory", qualified[2]))
        except LookupError:
            coded = recognise(qualified[2])
            return coded if coded and base(coded) == language.language else str(language)
    return str(language)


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
def name(language: str) -> str:
    return langcodes.Language.get(language).display_name()


@cache
def script(language: str) -> str:
    """The ISO 15924 script that the tag states or implies. Bare `zh` leaves it open, and gives `Hani`."""
    return "Hani" if language == "zh" else langcodes.Language.get(language).maximize().script or "Latn"


@cache
def same(one: str, other: str) -> bool:
    """Whether two tags can name the same written language. Regions may differ; scripts may not."""
    if {base(one), base(other)} == {"no", "nb"}:
        return True
    if base(one) != base(other):
        return False
    return "-" not in one or "-" not in other or script(one) == script(other)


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
