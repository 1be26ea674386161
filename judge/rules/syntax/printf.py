"""printf directives, compared by the index and type of their arguments."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from judge.rules.syntax.tokens import Dialect, Fault, Mismatch, Token, masked

_ARGUMENT = r"(?:(?P<index>[1-9]\d{0,3})\$|\((?P<name>[^()]{0,100})\))?"
_SIZES = r"(?P<width>\*(?:\d{1,4}\$)?|\d{0,9})(?:\.(?P<precision>\*(?:\d{1,4}\$)?|\d{0,9}))?"
# What is left after `%%` and a directive is a stray `%`.
_GRAMMAR = "%%|%{argument}{flags}{{0,6}}{sizes}(?P<length>{lengths})?(?P<conversion>{conversions})|%"
_C_LENGTHS = "hh|ll|[hlLqjzZt]"


def _grammar(flags: str, lengths: str, conversions: str) -> re.Pattern[str]:
    parts = {"flags": flags, "lengths": lengths, "conversions": conversions}
    return re.compile(_GRAMMAR.format(argument=_ARGUMENT, sizes=_SIZES, **parts))


_C = _grammar("[-+ #0'I]", _C_LENGTHS, r"[diouxXeEfFgGaAcCsSpnm]|<PRI\w{2,12}>")
_OTHERS = _grammar("[-+ #0',(]", _C_LENGTHS, "[tT][a-zA-Z]|[a-zA-Z@]")
_DECLARED = {
    "c-format": _C,
    "objc-format": _grammar("[-+ #0']", _C_LENGTHS, "[diouxXeEfFgGaAcCsSpn@]"),
    "python-format": _grammar("[-+ #0]", "[hlL]", "[diouxXeEfFgGcsra]"),
    "javascript-format": _grammar("[-+ 0I]", "(?!)", "[csbdoxXfj]"),
    "php-format": _grammar("(?:[-+ 0]|'.)", "l", "[bcdeEfFgGosuxX]"),
    **dict.fromkeys(("java-printf-format", "perl-format", "ruby-format", "go-format", "lua-format"), _OTHERS),
}
# With no declaration a space is no flag, as "5% off" is far more often meant.
UNDECLARED = _grammar("[-+#0',]", _C_LENGTHS, r"(?<=\$)[tT][a-zA-Z]|[diouxXeEfgGcsSpr@vq]|(?<=\$)b")
_DATE_FORMAT = re.compile(r"%-?[YmHMBbAaIyZ](?![a-z])")
_AFTER_NUMBER = re.compile(r"\d\s?\Z")
_SAME_TYPE = {"i": "d", "o": "u", "x": "u", "X": "u", "r": "s", "a": "f", **dict.fromkeys("eEFgGA", "f")}
_SAME_TYPE_IN_PYTHON = _SAME_TYPE | {"a": "a", **dict.fromkeys("ouxX", "d")}


@dataclass(frozen=True, slots=True)
class Directives:
    """The directives of one text, and each `%` that starts none."""

    matches: tuple[re.Match[str], ...] = ()
    strays: tuple[re.Match[str], ...] = ()

    def blanked(self, text: str) -> str:
        return masked(text, (match.span() for match in self.matches))

    @property
    def is_unnumbered(self) -> bool:
        return not any(match["index"] or match["name"] is not None for match in self.matches)

    @property
    def is_mixed(self) -> bool:
        return len({(match["index"] is None, match["name"] is None) for match in self.matches}) > 1


def declared_format(dialect: Dialect) -> str | None:
    return next((name for name in dialect.formats if name in _DECLARED), None)


def read_both(source: str, target: str, dialect: Dialect) -> tuple[Directives, Directives]:
    """The source decides whether a `%` in the translation starts a directive."""
    if "%" not in source and "%" not in target:
        return Directives(), Directives()
    if declared := declared_format(dialect):
        wanted = _read(source, _DECLARED[declared])
        if not wanted.strays:
            return wanted, _read(target, _DECLARED[declared])
    is_ruled_out = any(name.removeprefix("no-") in _DECLARED for name in dialect.formats if name.startswith("no-"))
    if (is_ruled_out and not declared) or _DATE_FORMAT.search(source):
        return Directives(), Directives()
    wanted = _without_prose(_read(source, UNDECLARED), allows_suffix=True)
    given = _read(target, UNDECLARED)
    if wanted.matches and not wanted.strays and not dialect.is_prose:
        return wanted, given
    return wanted, Directives(_without_prose(given, allows_suffix=bool(wanted.matches)).matches)


def _read(text: str, grammar: re.Pattern[str]) -> Directives:
    found = list(grammar.finditer(text))
    # glibc's `%m` and Java's `%n` take no argument.
    no_argument = "%m" if grammar is _C else "%n" if grammar is _OTHERS else None
    matches = tuple(match for match in found if match["conversion"] and match[0] != no_argument)
    return Directives(matches, tuple(match for match in found if match[0] == "%"))


def _without_prose(found: Directives, allows_suffix: bool) -> Directives:
    kept = tuple(match for match in found.matches if is_surely_directive(match, allows_suffix))
    return Directives(kept, found.strays + tuple(set(found.matches) - set(kept)))


def is_surely_directive(match: re.Match[str], allows_suffix: bool = True) -> bool:
    """Not "20%ig", "100%sure" or the "%2f" of an address."""
    if match["index"] or match["name"]:
        return True
    text, (start, end) = match.string, match.span()
    is_usual = match["conversion"] in ("s", "d", "@")
    if text[end : end + 1].isascii() and text[end : end + 1].isalpha():
        follows_number = _AFTER_NUMBER.search(text, max(0, start - 2), start)
        return allows_suffix and (is_usual or bool(match["precision"] or match["length"])) and not follows_number
    return is_usual or not text[start - 1 : start].isdigit()


def arguments(directives: Directives, dialect: Dialect) -> list[Token]:
    """Each key is an argument's name or index, and its type. A `*` takes an argument of its own."""
    same_type = _SAME_TYPE_IN_PYTHON if "python-format" in dialect.formats else _SAME_TYPE
    positions = count(1)
    tokens = []
    for match in directives.matches:
        for size in (match["width"], match["precision"] or ""):
            if size.startswith("*"):
                tokens.append(Token(f"%{size[1:-1] or next(positions)}$d", match[0], match.span()))
        argument = f"({match['name']})" if match["name"] is not None else f"{match['index'] or next(positions)}$"
        type = (match["length"] or "") + same_type.get(match["conversion"], match["conversion"])
        # `%.0s` takes an argument and shows nothing of it.
        type += "0" if match["precision"] == "0" and type == "s" else ""
        tokens.append(Token(f"%{argument}{'f' if type == 'lf' else type}", match[0], match.span()))
    return tokens


def faults(wanted: Directives, given: Directives, dialect: Dialect) -> list[Fault]:
    """What stops the translation from being a format string at all."""
    declared = declared_format(dialect)
    if given.strays:
        explanation = 'This "%" starts no valid placeholder. A percent sign is written "%%" here.'
        return [Fault("placeholder", explanation, given.strays[0].span())]
    if declared and declared not in ("java-printf-format", "php-format") and given.is_mixed and not wanted.is_mixed:
        return [Fault("placeholder", "Placeholders with and without a number or name are mixed.", _extent(given))]
    indexes = {int(match["index"]) for match in given.matches if match["index"]}
    has_stars = any("*" in match[0] for match in given.matches)
    if declared in ("c-format", "objc-format") and indexes and max(indexes) > len(indexes) and not has_stars:
        return [Fault("placeholder", "An argument is skipped, which C does not allow.", _extent(given))]
    return []


def described(mismatch: Mismatch, wanted: Directives, given: Directives, dialect: Dialect) -> Mismatch:
    """Without numbers, one lost directive shifts all after it. This names the cause in their place."""
    if not mismatch or not (wanted.is_unnumbered and given.is_unnumbered):
        return mismatch
    source_types, target_types = _by_type(arguments(wanted, dialect)), _by_type(arguments(given, dialect))
    if by_type := Mismatch.between(source_types, target_types):
        return by_type
    if dialect.is_prose:
        return Mismatch()
    order = ", ".join(token.written for token in source_types)
    explanation = f"The placeholders are filled in the order {order}, so their types no longer fit."
    can_number = "python-format" not in dialect.formats and len(target_types) == len(given.matches)
    suggestion = _numbered(source_types, target_types, given) if can_number else None
    return Mismatch(faults=[Fault("placeholder", explanation, _extent(given), suggestion)])


def _by_type(tokens: Sequence[Token]) -> list[Token]:
    return [replace(token, key=token.key.partition("$")[2], is_counted=True) for token in tokens]


def _extent(directives: Directives) -> tuple[int, int]:
    return directives.matches[0].start(), directives.matches[-1].end()


def _numbered(source_types: Sequence[Token], target_types: Sequence[Token], given: Directives) -> str | None:
    """The text from the first directive to the last, each with its argument's number. None if that is a guess."""
    if max(Counter(token.key for token in source_types).values()) > 1:
        return None
    index_of = {token.key: index for index, token in enumerate(source_types, 1)}
    parts, position = [], given.matches[0].start()
    for token, match in zip(target_types, given.matches, strict=True):
        parts += [match.string[position : match.start()], f"%{index_of[token.key]}${match[0][1:]}"]
        position = match.end()
    return "".join(parts)
