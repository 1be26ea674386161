"""Find the source of a locale's file: in what `--source` names, or else beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from judge import languages
from judge.problems import InputError
from judge.readers.files import files_in, folder_of
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_paths import LocalePath, absolute, locate, neighbours
from judge.readers.strings.platforms import Platform

USUAL_SOURCE_LANGUAGE = "en"


class SourceFinder:
    """For the files of one platform."""

    def __init__(self, platform: Platform, options: ReadOptions) -> None:
        self._platform = platform
        self._options = options
        self.beside = cache(self._beside)
        self.for_home = cache(self._for_home)
        self._given = cache(self._files_given)

    def _beside(self, home: Path) -> list[LocalePath]:
        return neighbours(home, self._platform.suffixes)

    def _for_home(self, home: Path) -> dict[str, LocalePath]:
        """The sources, by name, that serve the locales of one home."""
        if self._options.source:
            return self._given(self._options.source)
        return self._of_source_locale(self.beside(home), home)

    def _files_given(self, source: Path) -> dict[str, LocalePath]:
        if not source.is_dir():
            is_of_platform = source.suffix.lower() in self._platform.suffixes or self._options.format
            located = locate(files_in(source)[0], folder_of(source))
            return {located.name: located} if is_of_platform else {}
        top = absolute(source)
        files = [locate(file, source) for file in files_in(source) if file.suffix.lower() in self._platform.suffixes]
        if self._platform.merges_files and any(file.is_in_locale_folder for file in files):
            files = [file for file in files if file.is_in_locale_folder]
        named = [
            replace(file, name=file.without_locale.relative_to(top).as_posix())
            if file.home.is_relative_to(top)
            else file
            for file in files
        ]
        if len({file.locale for file in named}) > 1:
            return self._of_source_locale(named, source)
        return _by_name([file for file in named if not file.qualifier])

    def _of_source_locale(self, files: Sequence[LocalePath], place: Path) -> dict[str, LocalePath]:
        """The default strings, which name no locale, or else those in the source's language."""
        files = [file for file in files if not file.qualifier]
        wanted = self._options.source_lang or USUAL_SOURCE_LANGUAGE
        locales = {file.locale for file in files if file.locale}
        if not locales:
            return _by_name(files)
        # `en-GB` beside default strings is a translation of them.
        has_defaults = any(file.locale is None and file.is_in_locale_folder for file in files)
        own = wanted if has_defaults and self._platform.merges_files else languages.closest(wanted, locales, str(place))
        translated = {file.name for file in files if file.locale}
        # Settings have no locale either: `application.properties`, `package.json`.
        defaults = [file for file in files if not file.locale and (file.is_in_locale_folder or file.name in translated)]
        default_names = {file.name for file in defaults}
        stated = [file for file in files if own and file.locale == own and file.name not in default_names]
        return _by_name([*defaults, *stated])


def _by_name(files: Sequence[LocalePath]) -> dict[str, LocalePath]:
    by_name: dict[str, LocalePath] = {}
    for file in files:
        if file.name in by_name:
            raise InputError(f"{file.file} and {by_name[file.name].file} are the same locale's file. Keep one.")
        by_name[file.name] = file
    return by_name


def matching_name(translation: LocalePath, sources: dict[str, LocalePath]) -> str | None:
    """The longest of the sources' names in which the translation's path ends, if it covers the translation's name."""
    parts = translation.without_locale.parts
    shortest = len(Path(translation.name).parts)
    endings = ("/".join(parts[-length:]) for length in range(len(parts) - 1, shortest - 1, -1))
    return next((ending for ending in endings if ending in sources), None)
