"""Find the file in a folder of sources or references that belongs to a translation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge import languages
from judge.problems import InputError
from judge.readers.language_marks import mark, plain_stem, short_stem

_Key = tuple[str, ...]
"""The folders and the stem of a path, without case."""


@dataclass(frozen=True, slots=True)
class Counterpart:
    """`system` is made of the translation's leading folders that the counterpart lacks."""

    file: Path
    system: str


class CounterpartFolder:
    """Pairs by path and stem, and remembers which of its files each system has a translation for."""

    def __init__(self, folder: Path, files: Sequence[Path], language: str | None) -> None:
        """`language` is that of the files, if the user gave it."""
        self._folder = folder
        self._files = files
        self._by_plain_stem: dict[_Key, list[Path]] = defaultdict(list)
        self._by_short_stem: dict[_Key, list[Path]] = defaultdict(list)
        for file in files:
            folders = file.relative_to(folder).parent.parts
            self._by_plain_stem[_key(folders, plain_stem(file))].append(file)
            self._by_short_stem[_key(folders, short_stem(file, language))].append(file)
        self._translated: dict[str, set[Path]] = defaultdict(set)

    def find(self, translation: Path, root: Path, target_lang: str | None, wanted_lang: str | None) -> Counterpart:
        """The counterpart of a file below `root`. Of several with its name, it is the one marked as `wanted_lang`."""
        folders = translation.relative_to(root).parent.parts
        attempts = (
            (self._by_plain_stem, plain_stem(translation)),
            (self._by_short_stem, short_stem(translation, target_lang)),
        )
        for index, stem in attempts:
            for depth in range(len(folders) + 1):
                candidates = index.get(_key(folders[depth:], stem))
                if candidates:
                    system = "/".join(folders[:depth])
                    self._translated[system].update(candidates)
                    return Counterpart(_choose(candidates, wanted_lang), system)
        raise InputError(f"{translation}: no file of that name in {self._folder}. Give both the same name.")

    def check_all_translated(self, root: Path) -> None:
        """A source that a system leaves out would otherwise cost it nothing."""
        for system, translated in self._translated.items():
            missing = set(self._files) - translated
            if missing:
                raise InputError(
                    f"{min(missing)}: has no translation in {root / system}. "
                    "Add one (an empty file counts as an omission), or take the source out."
                )


def _key(folders: Sequence[str], stem: str) -> _Key:
    return tuple(part.casefold() for part in (*folders, stem))


def _choose(candidates: list[Path], wanted_lang: str | None) -> Path:
    if len(candidates) == 1:
        return candidates[0]
    marks = {file: mark(file) for file in candidates}
    offered = filter(None, marks.values())
    language = languages.closest(wanted_lang, offered, str(candidates[0])) if wanted_lang else None
    fitting = [file for file in candidates if language and marks[file] == language]
    if len(fitting) != 1:
        first, second, *_ = fitting or candidates
        raise InputError(f"{second} and {first} would pair with the same translation. Rename one.")
    return fitting[0]
