"""The locale that a folder's or a file's name stands for, and the locales that it falls back to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import babel.core
import babel.localedata
import langcodes

from judge import languages
from judge.readers.language_marks import likely_language

MALTESE = "mt"
"""Among a product's locales. Anywhere else it stands for machine translation."""

_TAG = re.compile(r"(?P<language>[a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?P<region>[a-z]{2}|\d{3}))?", re.IGNORECASE)
_ANDROID_FOLDER = re.compile(
    r"values(?P<network>(?:-m[cn]c\d+)*)"
    r"(?:-(?:b\+(?P<tag>[a-z0-9+]+)|(?!car\b|hdr\b)(?P<language>[a-z]{2,3})(?:-r(?P<region>[a-z]{2}))?)(?=-|$))?"
    r"(?P<rest>-.+)?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[._-]")
_GETTEXT_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}


@dataclass(frozen=True, slots=True)
class LocaleFolder:
    """`locale` is None for a platform's folder of default strings. `qualifier` is `land` for `values-de-land`."""

    locale: str | None
    qualifier: str = ""


@cache
def locale_of_word(word: str) -> str | None:
    """`de`, `pt_BR`, `zh-hant` or `sr@latin`, but not `app`, `nav` or `my_id`."""
    code, _, modifier = word.partition("@")
    tag = _TAG.fullmatch(code)
    if tag is None:
        return None
    language = tag["language"].lower()
    is_known = language in babel.Locale("en").languages or len(language) == 2
    if not is_known or not (language == MALTESE or likely_language(language)):
        return None
    locale = languages.recognise(code)
    if locale and tag["region"] and tag["region"].islower() and not _is_spoken_there(locale):
        return None
    if locale and modifier in _GETTEXT_SCRIPTS:
        return str(langcodes.Language.get(locale).update_dict({"script": _GETTEXT_SCRIPTS[modifier]}))
    return locale


def _is_spoken_there(locale: str) -> bool:
    spoken = babel.core.get_global("territory_languages").get(langcodes.Language.get(locale).territory or "", {})
    return any(code.partition("_")[0] == languages.base(locale) for code in spoken)


def platform_folder(name: str) -> LocaleFolder | None:
    """Android's `values-pt-rBR` and Apple's `de.lproj`, whose form leaves no doubt that they name a locale."""
    if name.lower().endswith(".lproj"):
        label = name.rpartition(".")[0]
        return LocaleFolder(None if label.lower() == "base" else languages.tag(label, name))
    android = _ANDROID_FOLDER.fullmatch(name)
    if android is None:
        return None
    label = android["tag"].replace("+", "-") if android["tag"] else android["language"]
    if android["region"]:
        label += f"-{android['region']}"
    qualifier = (android["network"] + (android["rest"] or "")).removeprefix("-")
    return LocaleFolder(languages.tag(label, name) if label else None, qualifier)


def split_stem(stem: str) -> tuple[str, str | None]:
    """`messages` and `pt-BR` for `messages_pt_BR`; no name and `de` for `de`; the stem and None if it has no locale."""
    for start in (0, *(separator.end() for separator in _SEPARATOR.finditer(stem))):
        if locale := locale_of_word(stem[start:]):
            return stem[: max(0, start - 1)], locale
    return stem, None


def parents_of(locale: str, *, by_cldr: bool) -> list[str]:
    """Java, gettext, i18next and Rails drop one subtag at a time. Android follows CLDR, and keeps to the script."""
    subtags = locale.split("-")
    parents = ["-".join(subtags[:length]) for length in range(len(subtags) - 1, 0, -1)]
    if not by_cldr:
        return parents
    exception = babel.core.get_global("parent_exceptions").get(locale.replace("-", "_"), "root")
    if exception != "root":
        parents.append(exception.replace("_", "-"))
    script = _likely_script(locale)
    parents.append(f"{subtags[0]}-{script}")
    return [parent for parent in parents if parent != locale and _likely_script(parent) == script]


def _likely_script(locale: str) -> str | None:
    return langcodes.Language.get(locale).maximize().script


def is_chosen(locale: str, wanted: str | None, offered: Iterable[str]) -> bool:
    """`--target-lang` chooses its own locale, or if there is none such, those of its language."""
    if wanted is None:
        return True
    return locale == wanted if wanted in offered else languages.same(locale, wanted)
