"""What a file's path says: its locale, and the name that it shares with the same file of other locales."""

import glob
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import langcodes

from judge import languages
from judge.readers.files import absolute, files_in
from judge.readers.language_marks import MALTESE, locale_of_word

_ANDROID_FOLDER = re.compile(
    r"values(?P<network>(?:-m[cn]c\d+)*)"
    r"(?:-(?:b\+(?P<tag>[a-z0-9+]+)|(?!car\b|hdr\b)(?P<language>[a-z]{2,3})(?:-r(?P<region>[a-z]{2}))?)(?=-|$))?"
    r"(?P<rest>-.+)?",
    re.IGNORECASE,
)
_REACH = 3
"""How many folders above a file may name its locale, beyond those that the user named: `de/admin/users/a.json`."""


@dataclass(frozen=True, slots=True)
class NameMark:
    """A file's stem, cut around the `word` that names its locale."""

    before: str
    word: str
    after: str

    @property
    def rest(self) -> str:
        """`messages` for `messages_pt_BR`, `client` for `de.client`, and nothing for `de`."""
        return self.before[:-1] + self.after if self.before else self.after[1:]


@dataclass(frozen=True, slots=True)
class LocalePath:
    """For `locales/de/admin/users.json`, `home` is `locales` and `name` is `admin/users.json`.

    For `i18n/messages_de.properties` they are `i18n` and `messages.properties`. `de.json` has the name `.json`.
    """

    file: Path
    locale: str | None
    home: Path
    name: str
    is_in_locale_folder: bool = False
    qualifier: str = ""
    """`land` for `values-de-land`."""
    in_name: NameMark | None = None

    @property
    def without_locale(self) -> Path:
        return self.home / self.name


@dataclass(frozen=True, slots=True)
class _LocaleFolder:
    """`locale` is None for a platform's folder of default strings."""

    path: Path
    locale: str | None
    qualifier: str = ""


def locate(file: Path, top: Path) -> LocalePath:
    """`top` is the folder that the user named, or the file's own."""
    whole = absolute(file)
    suffix = whole.suffix.lower().replace(".yaml", ".yml")
    mark = _name_mark(whole)
    stem, marked = (mark.rest, locale_of_word(mark.word)) if mark else (whole.stem, None)
    folder = _platform_folder(whole.parent) if suffix in (".xml", ".strings", ".stringsdict") else None
    folder = folder or _locale_folder(whole, absolute(top), marked)
    if folder is None:
        return LocalePath(file, marked, whole.parent, stem + suffix, in_name=mark)
    # In `de/sign_in.json` the name's end is no locale. In `de/app_de.json` it is.
    own_stem = stem if marked == folder.locale else whole.stem
    name = (whole.parent.relative_to(folder.path) / (own_stem + suffix)).as_posix()
    return LocalePath(file, folder.locale, folder.path.parent, name, True, folder.qualifier)


def _name_mark(file: Path) -> NameMark | None:
    """At the name's end, or else between dots, or else at its start if other files have other locales there."""
    stem = file.stem
    starts = [separator.end() for separator in re.finditer(r"\A|[._-]", stem)]
    # Between dots, `en-de` is more likely a pair.
    parts = [part.span() for part in re.finditer(r"[^.]+", stem) if not ("-" in part[0] and part[0].islower())]
    for start, end in [(start, len(stem)) for start in starts] + parts:
        if locale_of_word(stem[start:end]):
            return NameMark(stem[:start], stem[start:end], stem[end:])
    for end in (start - 1 for start in reversed(starts[1:]) if locale_of_word(stem[: start - 1])):
        rests = (each.name[end:] for each in file.parent.glob(glob.escape(stem[: end + 1]) + "*"))
        words = (each.name.removesuffix(rest) for rest in rests for each in file.parent.glob("*" + glob.escape(rest)))
        if any(word != stem[:end] and locale_of_word(word) for word in words):
            return NameMark("", stem[:end], stem[end:])
    return None


def _platform_folder(folder: Path) -> _LocaleFolder | None:
    """Android's `values-pt-rBR` and Apple's `de.lproj`, whose form leaves no doubt that they name a locale."""
    if folder.suffix.lower() == ".lproj":
        return _LocaleFolder(folder, None if folder.stem.lower() == "base" else languages.tag(folder.stem, folder.name))
    android = _ANDROID_FOLDER.fullmatch(folder.name)
    if android is None:
        return None
    label = "-".join(filter(None, android.group("tag", "language", "region"))).replace("+", "-")
    qualifier = (android["network"] + (android["rest"] or "")).removeprefix("-")
    return _LocaleFolder(folder, languages.tag(label, folder.name) if label else None, qualifier)


def _locale_folder(file: Path, top: Path, marked: str | None) -> _LocaleFolder | None:
    for height, folder in enumerate(file.parents):
        is_named_by_user = folder.is_relative_to(top)
        locale = locale_of_word(folder.name)
        if locale is None or (height >= _REACH and not is_named_by_user):
            continue
        is_gettext = file.parent.name == "LC_MESSAGES" and height == 1
        is_unrivalled = is_named_by_user and marked in (None, locale) and locale != MALTESE
        beside = (other for other in folder.parent.glob("*/") if other != folder)
        if is_gettext or is_unrivalled or any(locale_of_word(other.name) for other in beside):
            return _LocaleFolder(folder, locale)
    return None


def neighbours(home: Path, suffixes: tuple[str, ...]) -> list[LocalePath]:
    """The files that have this home, whether or not the user named them."""
    shown_home = Path(os.path.relpath(home)) if home.is_relative_to(Path.cwd()) else home
    files = []
    # Unlike a listing, a glob passes over a folder that is closed to the user.
    for entry in sorted(shown_home.glob("[!.]*")):
        if entry.is_file() or locale_of_word(entry.name) or entry.name.startswith("values") or entry.suffix == ".lproj":
            files += files_in(entry)
    located = [locate(file, home) for file in files if file.suffix.lower() in suffixes]
    return [each for each in located if each.home == home]


def is_parent(other: str, locale: str) -> bool:
    """gettext, i18next and Rails drop one subtag at a time."""
    return locale.startswith(f"{other}-")


def serves_on_android(other: str, locale: str) -> bool:
    """Android 7 and later try every locale of the same language and script."""
    offered, wanted = (langcodes.Language.get(each).maximize() for each in (other, locale))
    return (offered.language, offered.script) == (wanted.language, wanted.script)


def serves_in_java(other: str, locale: str) -> bool:
    """As `ResourceBundle.Control.getCandidateLocales`, for which a Chinese script and region imply each other."""
    offered, wanted = map(langcodes.Language.get, (other, locale))
    if is_parent("zh", locale):
        wanted = wanted.maximize()
    is_norwegian = (wanted.language, offered.language) in (("nb", "no"), ("no", "nb"), ("nn", "no"))
    is_as_general = offered.script in (None, wanted.script) and offered.territory in (None, wanted.territory)
    return (offered.language == wanted.language or is_norwegian) and is_as_general


def is_chosen(locale: str, wanted: str | None, offered: Collection[str | None]) -> bool:
    """`--target-lang` chooses its own locale, or if there is none such, those of its language."""
    return wanted is None or (locale == wanted if wanted in offered else languages.same(locale, wanted))
