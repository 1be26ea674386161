"""printf directives, compared by the index and type of their arguments."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from judge.rules.stretches import Fault
from judge.rules.syntax.tokens import Dialect, Mismatch, Token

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
_UNDECLARED = _grammar("[-+#0',]", _C_LENGTHS, r"(?<=\$)[tT][a-zA-Z]|[diouxXeEfgGcsSpr@vq]|(?<=\$)b")
_DATE_FORMAT = re.compile(r"%-?[YmHMBbAaIyZ](?![a-z])")
_AFTER_NUMBER = re.compile(r"(?<=\d)|(?<=\d\s)")
_LETTER = re.compile("[A-Za-z]")
_SAME_TYPE = {"i": "d", "o": "u", "x": "u", "X": "u", "r": "s", "a": "f", **dict.fromkeys("eEFgGA", "f")}
_SAME_TYPE_IN_PYTHON = _SAME_TYPE | {"a": "a", **dict.fromkeys("ouxX", "d")}

Directives = list[re.Match[str]]


def declared_format(dialect: Dialect) -> str | None:
    return next((name for name in dialect.formats if name in _DECLARED), None)


def sure_directives(text: str, allows_suffix: bool = True) -> Directives:
    """Those that need no declaration: not "20%ig", "100%sure" or the "%2f" of an address."""
    found = []
    for match in _read(text, _UNDECLARED)[0]:
        start, end = match.span()
        is_usual = match["conversion"] in ("s", "d", "@")
        if _LETTER.match(text, end):
            is_distinct = is_usual or match["precision"] or match["length"]
            is_sure = allows_suffix and is_distinct and not _AFTER_NUMBER.match(text, start)
        else:
            is_sure = is_usual or not text[start - 1 : start].isdigit()
        if is_sure or match["index"] or match["name"]:
            found.append(match)
    return found


def _read(text: str, grammar: re.Pattern[str]) -> tuple[Directives, Directives]:
    """The directives, and each `%` that starts none."""
    found = list(grammar.finditer(text))
    # glibc's `%m` and Java's `%n` take no argument.
    no_argument = "%m" if grammar is _C else "%n" if grammar is _OTHERS else None
    directives = [match for match in found if match["conversion"] and match[0] != no_argument]
    return directives, [match for match in found if match[0] == "%"]


def read_both(source: str, target: str, dialect: Dialect) -> tuple[Directives, Directives, Directives]:
    """The source's directives, the translation's, and its stray `%`s. The source decides whether each `%` is syntax."""
    if declared := declared_format(dialect):
        wanted, strays = _read(source, _DECLARED[declared])
        if not strays:
            return wanted, *_read(target, _DECLARED[declared])
    is_ruled_out = not declared and any(name.removeprefix("no-") in _DECLARED for name in dialect.formats)
    if is_ruled_out or _DATE_FORMAT.search(source):
        return [], [], []
    wanted = sure_directives(source)
    if wanted and len(wanted) == sum(map(len, _read(source, _UNDECLARED))) and not dialect.is_prose:
        return wanted, *_read(target, _UNDECLARED)
    return wanted, sure_directives(target, allows_suffix=bool(wanted)), []


def is_unnumbered(directives: Directives) -> bool:
    return not any(match["index"] or match["name"] is not None for match in directives)


def _is_mixed(directives: Directives) -> bool:
    return len({(match["index"] is None, match["name"] is None) for match in directives}) > 1


def arguments(directives: Directives, dialect: Dialect) -> list[Token]:
    """Each key is an argument's name or index, and its type. A `*` takes an argument of its own."""
    same_type = _SAME_TYPE_IN_PYTHON if "python-format" in dialect.formats else _SAME_TYPE
    positions = count(1)
    tokens = []
    for match in directives:
        for size in (match["width"], match["precision"] or ""):
            if size.startswith("*"):
                tokens.append(Token(f"%{size[1:-1] or next(positions)}$d", match[0], match.span()))
        argument = f"({match['name']})" if match["name"] is not None else f"{match['index'] or next(positions)}$"
        type = (match["length"] or "") + same_type.get(match["conversion"], match["conversion"])
        # `%.0s` takes an argument and shows nothing of it.
        type += "0" if match["precision"] == "0" and type == "s" else ""
        tokens.append(Token(f"%{argument}{'f' if type == 'lf' else type}", match[0], match.span()))
    return tokens


def faults(wanted: Directives, given: Directives, strays: Directives, dialect: Dialect) -> list[Fault]:
    """What stops the translation from being a format string at all."""
    declared = declared_format(dialect)
    if strays:
        explanation = 'This "%" starts no valid placeholder. A percent sign is written "%%" here.'
        return [Fault("placeholder", explanation, strays[0].span())]
    if declared and declared not in ("java-printf-format", "php-format") and _is_mixed(given) and not _is_mixed(wanted):
        return [Fault("placeholder", "Placeholders with and without a number or name are mixed.", _extent(given))]
    indexes = {int(match["index"]) for match in given if match["index"]}
    has_stars = any("*" in match[0] for match in given)
    if declared in ("c-format", "objc-format") and indexes and max(indexes) > len(indexes) and not has_stars:
        return [Fault("placeholder", "An argument is skipped, which C does not allow.", _extent(given))]
    return []


def compare_unnumbered(wanted: Directives, given: Directives, dialect: Dialect) -> Mismatch:
    """For two sides that differ by index. One lost directive shifts all after it, so this names the cause instead."""
    source_types, target_types = _by_type(arguments(wanted, dialect)), _by_type(arguments(given, dialect))
    by_type = Mismatch.between(source_types, target_types)
    if by_type or dialect.is_prose:
        return by_type
    order = ", ".join(token.written for token in source_types)
    explanation = f"The placeholders are filled in the order {order}, so their types no longer fit."
    index_of = {token.key: index for index, token in enumerate(source_types, 1)}
    # With two of one type, their numbers would be a guess.
    can_number = "python-format" not in dialect.formats and len(index_of) == len(given) == len(target_types)
    suggestion = _numbered(given, [index_of[token.key] for token in target_types]) if can_number else None
    return Mismatch(faults=[Fault("placeholder", explanation, _extent(given), suggestion=suggestion)])


def _by_type(tokens: Sequence[Token]) -> list[Token]:
    return [replace(token, key=token.key.partition("$")[2], is_counted=True) for token in tokens]


def _extent(directives: Directives) -> tuple[int, int]:
    return directives[0].start(), directives[-1].end()


def _numbered(directives: Directives, indexes: Sequence[int]) -> str:
    """The text from the first directive to the last, each with its index."""
    ends = [*(match.start() for match in directives[1:]), directives[-1].end()]
    parts = zip(directives, indexes, ends, strict=True)
    return "".join(f"%{index}${match.string[match.start() + 1 : end]}" for match, index, end in parts)
