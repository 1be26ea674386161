"""What a file's path says: its locale, and the name that it shares with the same file of other locales."""

import os
from dataclasses import dataclass
from pathlib import Path

from judge.readers.files import files_in
from judge.readers.strings.locale_names import MALTESE, LocaleFolder, locale_of_word, platform_folder, split_stem

_REACH = 3
"""How many folders above a file may name its locale, beyond those that the user named: `de/admin/users/a.json`."""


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

    @property
    def without_locale(self) -> Path:
        return self.home / self.name


def absolute(path: Path) -> Path:
    """Links are not followed, as a link's own name may be the locale."""
    return Path(os.path.normpath(path.absolute()))


def locate(file: Path, top: Path) -> LocalePath:
    """`top` is the folder that the user named, or the file's own."""
    whole = absolute(file)
    suffix = whole.suffix.lower().replace(".yaml", ".yml")
    stem, marked = split_stem(whole.stem)
    found = _locale_folder(whole, absolute(top), marked)
    if found is None:
        return LocalePath(file, marked, whole.parent, stem + suffix)
    folder, named = found
    # In `de/sign_in.json` the name's end is no locale. In `de/app_de.json` it is.
    own_stem = stem if marked == named.locale else whole.stem
    name = (whole.parent.relative_to(folder) / (own_stem + suffix)).as_posix()
    return LocalePath(file, named.locale, folder.parent, name, True, named.qualifier)


def _locale_folder(file: Path, top: Path, marked: str | None) -> tuple[Path, LocaleFolder] | None:
    if file.suffix.lower() in (".xml", ".strings") and (named := platform_folder(file.parent.name)):
        return file.parent, named
    for height, folder in enumerate(file.parents):
        is_named_by_user = folder.is_relative_to(top)
        if height >= _REACH and not is_named_by_user:
            return None
        locale = locale_of_word(folder.name)
        if locale is None:
            continue
        is_gettext = file.parent.name == "LC_MESSAGES" and height == 1
        is_unrivalled = is_named_by_user and marked in (None, locale) and locale != MALTESE
        if is_gettext or is_unrivalled or _has_locale_beside(folder):
            return folder, LocaleFolder(locale)
    return None


def _has_locale_beside(folder: Path) -> bool:
    return any(other != folder and locale_of_word(other.name) and other.is_dir() for other in _listing(folder.parent))


def _listing(folder: Path) -> list[Path]:
    """A folder above the input may be closed to the user."""
    return sorted(folder.glob("[!.]*"))


def neighbours(home: Path, suffixes: tuple[str, ...]) -> list[LocalePath]:
    """The files that have this home, whether or not the user named them."""
    files = []
    for entry in _listing(home):
        if entry.is_file():
            files.append(entry)
        elif locale_of_word(entry.name) or entry.name.lower().startswith("values") or entry.suffix == ".lproj":
            files += files_in(entry)
    shown_home = Path(os.path.relpath(home)) if home.is_relative_to(Path.cwd()) else home
    wanted = [shown_home / file.relative_to(home) for file in files if file.suffix.lower() in suffixes]
    located = [locate(file, home) for file in wanted]
    return [each for each in located if each.home == home]
