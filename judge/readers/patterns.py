"""What `--ignore` can name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Self

from judge.problems import InputError

_REGEX = "re:"


@dataclass(frozen=True, slots=True)
class Pattern:
    """`NAME` is a file, a key or a heading. `FILE#NAME` is a key or a heading there, and `re:` takes source text."""

    written: str
    file: str
    """Empty for any."""
    name: str
    regex: re.Pattern[str] | None

    @classmethod
    def of(cls, written: object) -> Self:
        if not isinstance(written, str) or not written.strip():
            raise InputError(f"--ignore {written!r:.60}: give a file, a key, a heading, or re: and a pattern.")
        file, name = written.split("#", 1) if "#" in written and not written.startswith(_REGEX) else ("", written)
        try:
            regex = re.compile(name.removeprefix(_REGEX), re.MULTILINE) if name.startswith(_REGEX) else None
        except (re.error, OverflowError, RecursionError) as error:
            raise InputError(f"--ignore {written!r:.60}: not a regular expression ({error}).") from None
        return cls(written, file, name.lstrip("# "), regex)

    def names_file(self, *paths: str) -> bool:
        return "#" not in self.written and not self.regex and _is_path(self.name, paths)

    def applies_to(self, *paths: str) -> bool:
        return not self.file or _is_path(self.file, paths)

    def names(self, *names: str) -> bool:
        """A key also names those below it: `legal` names `legal.terms`."""
        wanted = self.name.casefold()
        given = [name.casefold() for name in names if name and not self.regex]
        globs = (wanted, f"{wanted}[.[/]*")
        return wanted in given or any(fnmatchcase(name, glob) for name in given for glob in globs)


def patterns_of(given: str | Iterable[str] | None) -> tuple[Pattern, ...]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [] if given is None else [given]
    return tuple(dict.fromkeys(map(Pattern.of, listed)))


def _is_path(pattern: str, paths: Iterable[str]) -> bool:
    """Whether it is the end of one of the paths, or a folder in one."""
    wanted = pattern.casefold().replace("\\", "/").removeprefix("./").replace("**/", "*").strip("/")
    return any(fnmatchcase(f"/{path.casefold()}/", f"*/{wanted}/*") for path in paths)
