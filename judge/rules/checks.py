"""Each check with its grade, and the settings that switch checks off, regrade them and add placeholders."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from judge.mqm import SEVERITIES, MqmError, Severity
from judge.problems import InputError
from judge.signature import fingerprint

_Default = tuple[str, Severity]
"""The type and the severity of a check's errors, where it says no other."""

_STANDARD_CHECKS: dict[str, _Default] = {
    "missing": ("omission", "critical"),
    "length-ratio": ("omission", "major"),
    "untranslated": ("untranslated text", "critical"),
    "language": ("wrong language", "critical"),
    "chinese-script": ("wrong language", "major"),
    "repetition": ("addition", "critical"),
    "encoding": ("character encoding", "major"),
    "number": ("mistranslation", "major"),
    "number-sign": ("mistranslation", "major"),
    "number-separator": ("mistranslation", "major"),
    "unit": ("mistranslation", "major"),
    "term": ("terminology_mismatch", "minor"),
    "term-forbidden": ("terminology_mismatch", "major"),
    "term-deprecated": ("terminology_mismatch", "minor"),
    "term-keep": ("terminology_mismatch", "major"),
    "placeholder": ("markup", "major"),
    "icu": ("markup", "major"),
    "plural-forms": ("grammar", "major"),
    "tag": ("markup", "major"),
    "link": ("markup", "major"),
    "code": ("markup", "major"),
    "rendering": ("markup", "major"),
    "end-newline": ("whitespace", "major"),
    "end-space": ("whitespace", "minor"),
    "max-length": ("length", "major"),
    "state": ("untranslated text", "major"),
    "file-syntax": ("other", "major"),
}
STYLE_CHECKS: dict[str, _Default] = {
    "inconsistent": ("inconsistency", "minor"),
    "same-translation": ("inconsistency", "minor"),
    "doubled-word": ("grammar", "minor"),
    "doubled-space": ("punctuation", "minor"),
    "end-punctuation": ("punctuation", "minor"),
}
CHECKS = _STANDARD_CHECKS | STYLE_CHECKS
Grade = Literal["off", "on", "minor", "major", "critical"]


@dataclass(frozen=True, slots=True, kw_only=True)
class RulesSettings:
    """The `[rules]` table of `judge.toml`."""

    style: bool = False
    """Switches on each check of style that `checks` does not name."""
    checks: Mapping[str, Grade] = field(default_factory=dict)
    """By a check's name. A severity also switches it on."""
    placeholders: tuple[str, ...] = ()
    """Regular expressions. What they match must be the same in the translation."""

    def __post_init__(self) -> None:
        if not isinstance(self.style, bool):
            raise InputError(f"style is {self.style!r:.60}. Give true or false.")
        for name, grade in self.checks.items():
            if name not in CHECKS:
                raise InputError(f"{name!r:.60} is not a check. The checks are {', '.join(CHECKS)}.")
            if grade not in get_args(Grade):
                raise InputError(f"{name} is {grade!r:.60}. Give one of {', '.join(get_args(Grade))}, in quotes.")
        for pattern in self.placeholders:
            _check_pattern(pattern)

    def is_on(self, check: str) -> bool:
        if check in self.checks:
            return self.checks[check] != "off"
        return self.style or check not in STYLE_CHECKS

    def only(self, checks: Collection[str]) -> "RulesSettings":
        """With every other check off."""
        own: dict[str, Grade] = {name: grade for name, grade in self.checks.items() if name in checks}
        return RulesSettings(checks={**dict.fromkeys(set(CHECKS) - set(checks), "off"), **own})

    def applied(self, errors: Iterable[MqmError]) -> list[MqmError]:
        """The errors of the checks that are on, with the severities that are set."""
        return [self._regraded(error) for error in errors if self.is_on(error.check or "")]

    def _regraded(self, error: MqmError) -> MqmError:
        grade = self.checks.get(error.check or "")
        return next((replace(error, severity=severity) for severity in SEVERITIES if severity == grade), error)

    def differences(self) -> tuple[str, ...]:
        """What is not as by default, for the signature."""
        named = ["style=on"] if self.style else []
        unnamed = RulesSettings(style=self.style)
        for name, grade in sorted(self.checks.items()):
            if grade != ("on" if unnamed.is_on(name) else "off"):
                named.append(f"{name}={grade}")
        if self.placeholders:
            named.append(f"placeholders={fingerprint(ascii(self.placeholders))}")
        return tuple(named)


def _check_pattern(pattern: object) -> None:
    if not isinstance(pattern, str):
        raise InputError(f"the placeholder {pattern!r:.60} is not text. Give a regular expression in single quotes.")
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the placeholder {pattern!r:.60} is not a regular expression ({error}).") from None
    if compiled.fullmatch(""):
        raise InputError(f"the placeholder {pattern!r:.60} matches empty text. Make it need a character.")


DEFAULT_RULES = RulesSettings()
