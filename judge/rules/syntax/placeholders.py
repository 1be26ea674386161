"""The placeholders of template languages and a user's own, and how all those of a message compare with its source's."""

import re
import string
from collections.abc import Iterator
from dataclasses import replace

from judge.documents import masked
from judge.rules.stretches import Fault
from judge.rules.syntax import links, printf
from judge.rules.syntax.tokens import Dialect, Mismatch, Token

# A part that could run on to the end of the text has a longest length, so that a search stays linear.
_IN_BRACES = r"""
      \{\{\{? \s*+ [-&\#/^>]? \s*+ [\w.$@] [^{}]{0,200} \}\}\}?         # {{ name }}, {{name, format}}
    | \{% [^{}%]{1,200} %\}                                             # {% tag %}
    | \{ \s*+ [$-] [a-zA-Z][\w.-]{0,80} \s*+ \}                         # Fluent's { $name }
    | [$%]? \{ \s*+ \w{1,80} \s*+ , \s*+ (?:number|date|time|spellout|ordinal|duration) \s*+ (?:,[^{}]{1,80})? \}
    | \{ \d{1,3} (?:,\ ?-?\d{1,3})? (?::[^{}]{1,40})? \}                # {0,-8:N2}
    | [$%]? \{ (?:\w[\w.\[\]-]{0,80})? (?:[:!][^{}\s]{1,12})? \}        # {name}, ${name}, %{name}, {:.2f}
"""
_WITHOUT_BRACES = r"""
      %(?:\d{1,2}\$)? \#@ \w{1,80} @                                    # Apple's %#@name@
    | %< (?!PRI) \w{1,80} > [-+0\#]? [\d.]{0,8} [a-z]                   # Ruby's %<name>d
    | & [a-z]{2,20}[A-Z.][\w.]{3,60} ;                                   # an entity of a DTD
    | <%[=-] [^<>%]{1,200} %>
    | \$t\( [^()]{1,200} \)                                             # i18next's nesting
    | \$\( [A-Za-z_][\w.]{0,80} \)
    | (?<![%\d]) \$ [^\W\d]\w{0,80} \$ (?<=[\x00-\x7f]{3})              # $NAME$
    | @: [a-z]\w{0,80} (?:\.\w{1,80}){0,8} (?<=[\x00-\x7f])             # Vue's linked message
"""
SURE = re.compile(f"{_IN_BRACES}|{_WITHOUT_BRACES}", re.VERBOSE)
# Prose has these shapes too, so they count only in a string whose source has one.
UNSURE = re.compile(
    r"""
      (?<![%\d]) % [A-Za-z_][\w.]{1,80} % (?![a-z\d%(@])                # %name%
    | (?<![^\s("'“‘«„>]) : [a-z][A-Za-z_]{1,80} (?![\w:(])              # Laravel's :name
    | (?<![\w$%]) \$ [A-Za-z_][A-Za-z_\d]{1,80}                         # $name
    | \[\[ \s? (?:[a-z][\w.]{0,80}|[A-Z_]{2,80}) \s? \]\]
    | \b __ (?:[a-z]{1,40}[A-Z][A-Za-z]{0,40}|[A-Z][A-Z_]{0,40}[A-Z]) __ \b
    | (?<![^\s(]) %L?n (?=\ [^\W\d])                                    # Qt's count, and not Java's line break
    """,
    re.VERBOSE,
)
_IN_TRANSLATION = re.compile(
    r"%[^\W\d][\w.]{1,80}%|[:$][A-Za-z_]\w{1,80}|\[\[\s?[\w.]{1,80}\s?\]\]|__\w{1,80}?__|%L?n", re.ASCII
)
"""The same shapes with anything around them, as a translation may have no spaces."""
_SUFFIXING = ("fi", "et", "hu", "tr", "az", "eu", "kk", "uz")
# MediaWiki's and browser extensions' `$1`. Alone it may be a price, which leaves a trace in the translation.
_DOLLAR_NUMBER = re.compile(r"\$[1-9](?![\d$]|[.,]\d)")
_PRICE = re.compile(r"[\d$]|usd|doll?[aá]r|dólar|долл?ар|دولار|ドル|美元|달러", re.IGNORECASE)
_QT_COUNT = re.compile(r"%L?n")
NUMBERED = re.compile(r"(?<![\d%])%L?([1-9])(?![\d$]|[.,]\d|l{0,2}[sdf]\b)")
"""Qt's `%1`."""
PERCENT_FIRST = ("tr", "az", "eu", "ku", "tk", "fa", "ar", "he")
"""Languages that may write five per cent as `%5`."""
_PERCENTAGE = re.compile(r"(?<![\d%.,])(\d)\s?(?:%|per ?cent)")
_PERCENT_ENCODED = re.compile(r"%[0-9A-F]{2}|%[23][a-f]")
_BRACE_FORMATS = {"python-brace-format", "csharp-format"}
_NAMED_AS_COUNT = re.compile(r"\$l{0,2}[zq]?[du]\Z|\)[du]\Z|count|num|total|amount|quantity|limit|max|min|\bn\b", re.I)
_JAVA_ARGUMENT = re.compile(r"\{\d{1,3}[,}]")
_JAVA_QUOTATION = re.compile(r"''|('(?:[^']|'')*+'?)")


def compare(source: str, target: str, dialect: Dialect, rare_source: str | None = None) -> Mismatch:
    """`rare_source` is the own source of a plural form that serves so few numbers that it can leave out the count."""
    wanted, given = _named_in_both(source, target, dialect)
    source_rest, target_rest = _for_printf(source, wanted, dialect), _for_printf(target, given, dialect)
    source_printf, target_printf, strays = printf.read_both(source_rest, target_rest, dialect)
    if not source_printf and not printf.declared_format(dialect):
        target_rest = masked(target_rest, (match.span() for match in target_printf))
        wanted += _numbered(source_rest, dialect.source_lang, other_side=target_rest)
        given += _numbered(target_rest, dialect.target_lang, other_side=source_rest)
    arguments = printf.arguments(source_printf, dialect)
    by_index = Mismatch.between(arguments, printf.arguments(target_printf, dialect))
    named = Mismatch.between(wanted, given)

    is_unnumbered = by_index and printf.is_unnumbered(source_printf)
    # Python raises an error for an unnamed argument that is left over.
    may_drop = rare_source is not None and not (is_unnumbered and "python-format" in dialect.formats)
    if (by_index or named) and not (
        may_drop and _drops_only_count(by_index + named, wanted + arguments, rare_source or "")
    ):
        if is_unnumbered and printf.is_unnumbered(target_printf):
            return printf.compare_unnumbered(source_printf, target_printf, dialect) + named
        return by_index + named
    faults = printf.faults(source_printf, target_printf, strays, dialect) or _java_faults(source, target, dialect)
    mismatch = Mismatch(faults=faults) or _brace_faults(source, target, dialect)
    return replace(mismatch, lost=[]) if may_drop else mismatch


def compare_named(source: str, target: str, dialect: Dialect) -> Mismatch:
    """For the text of an ICU message, whose branches repeat printf's directives in any number."""
    return Mismatch.between(*_named_in_both(source, target, dialect))


def _drops_only_count(mismatch: Mismatch, wanted: list[Token], own_source: str) -> bool:
    """What the form's own source lacks can go too. Where no placeholder looks like the count, any one may be it."""
    lost = [token for token in mismatch.lost if token.written in own_source]
    if mismatch.added or len(lost) > 1:
        return False
    if not lost or _NAMED_AS_COUNT.search(lost[0].key):
        return True
    return len(mismatch.lost) == 1 and not any(_NAMED_AS_COUNT.search(token.key) for token in wanted)


def _named_in_both(source: str, target: str, dialect: Dialect) -> tuple[list[Token], list[Token]]:
    """Each pattern reads what those before it have left."""
    wanted: list[Token] = []
    given: list[Token] = []
    has_dollar_numbers = "$1" in _DOLLAR_NUMBER.findall(source) and not _PRICE.search(_DOLLAR_NUMBER.sub("", target))
    for pattern in (
        *dialect.own_patterns,
        SURE,
        *([_QT_COUNT] if "qt-plural-format" in dialect.formats else []),
        *([_DOLLAR_NUMBER] if has_dollar_numbers and not dialect.is_prose else []),
    ):
        wanted += _tokens(pattern, source, wanted, dialect)
        given += _tokens(pattern, target, given, dialect)
    if dialect.source_lang in PERCENT_FIRST:
        wanted = _without_percent_signs(wanted, given)
    if dialect.target_lang in PERCENT_FIRST:
        given = _without_percent_signs(given, wanted)
    if not dialect.is_prose and (unsure := _tokens(UNSURE, source, wanted, dialect)):
        keys = {token.key for token in unsure}
        candidates = _tokens(_IN_TRANSLATION, target, given, dialect)
        if dialect.target_lang in _SUFFIXING:
            candidates = [_without_suffix(token, keys) for token in candidates]
        # The others count only if they may stand in the place of a lost one.
        lost_marks = {key[0] for key in keys - {token.key for token in candidates}}
        wanted += unsure
        given += [token for token in candidates if token.key in keys or token.key[0] in lost_marks]
    return wanted, given


def _tokens(pattern: re.Pattern[str], text: str, taken: list[Token], dialect: Dialect) -> list[Token]:
    """Where the file declares printf, every `%` belongs to that. Where it declares braces, `{{` is one brace."""
    tokens = []
    for match in pattern.finditer(masked(text, (token.span for token in taken))):
        written = key = match[0]
        if pattern not in dialect.own_patterns:
            if written.startswith("%") and "#@" not in written and printf.declared_format(dialect):
                written = written[1:] if written.startswith("%{") else ""
            elif written.startswith("{{") and not _BRACE_FORMATS.isdisjoint(dialect.formats):
                written = ""
            key = _key(written)
        if written:
            span = match.end() - len(written), match.end()
            tokens.append(Token(key, written, span, is_counted=written.startswith(("{}", "{:", "{!"))))
    return tokens


def _key(written: str) -> str:
    if written.startswith(":"):
        # Laravel's `:Name` is `:name` with a capital.
        return written.lower()
    if written == "%Ln":
        return "%n"
    if "#@" in written:
        return written[written.index("#@") :]
    if written.startswith("{") and not written.startswith("{{") and written.count(",") > 1:
        # The style of a date or a number is the translator's to choose.
        written = ",".join(written.split(",")[:2]) + "}"
    return "".join(written.split())


def _without_percent_signs(tokens: list[Token], others: list[Token]) -> list[Token]:
    """`%{rate}` is a percent sign and `{rate}`, if the other side has that."""
    keys = {token.key for token in others}
    return [
        replace(each, key=each.key[1:]) if each.key[:2] == "%{" and each.key[1:] in keys else each for each in tokens
    ]


def _without_suffix(token: Token, keys: set[str]) -> Token:
    stems = (token.key[:length] for length in range(len(token.key), 2, -1))
    return replace(token, key=next((stem for stem in stems if stem in keys), token.key))


def _for_printf(text: str, named: list[Token], dialect: Dialect) -> str:
    """Without other placeholders and the `%20` of an address. A declared printf runs first, and knows of neither."""
    if printf.declared_format(dialect):
        return masked(text, (token.span for token in named if "#@" in token.written))
    encoded = [
        each.span() for match in links.addresses(text) for each in _PERCENT_ENCODED.finditer(text, *match.span())
    ]
    return masked(text, [*encoded, *(token.span for token in named)])


def _numbered(text: str, code: str, other_side: str) -> Iterator[Token]:
    """`%5` is five per cent if the other side has "5%", or has no such placeholder and the language writes it so."""
    theirs = set(NUMBERED.findall(other_side))
    percentages = set(_PERCENTAGE.findall(other_side)) - theirs
    for match in NUMBERED.finditer(text):
        if match[1] not in percentages and (theirs or code not in PERCENT_FIRST):
            yield Token(f"%{match[1]}", match[0], match.span())


def _java_faults(source: str, target: str, dialect: Dialect) -> list[Fault]:
    """In MessageFormat an apostrophe starts a quotation. A source with one may be filled in by something else."""
    if (
        "java-format" not in dialect.formats
        or not _JAVA_ARGUMENT.search(source)
        or any(_JAVA_QUOTATION.findall(source))
    ):
        return []
    quotations = [match for match in _JAVA_QUOTATION.finditer(target) if match[1]]
    if not quotations:
        return []
    hiding = [each for each in quotations if _JAVA_ARGUMENT.search(each[0])]
    start = (hiding or quotations)[0].start()
    harm = "keeps the placeholder after it from being filled in" if hiding else "is not shown"
    explanation = f"In Java's MessageFormat a single apostrophe {harm}."
    return [
        Fault("placeholder", explanation, (start, start + 1), suggestion="''", severity=None if hiding else "minor")
    ]


def _brace_faults(source: str, target: str, dialect: Dialect) -> Mismatch:
    """A brace without its partner stops Python, .NET and Java from filling in any placeholder."""
    is_declared = not _BRACE_FORMATS.isdisjoint(dialect.formats)
    if dialect.is_prose or not (is_declared or "{" in source) or (wanted := _fields(source)) is None:
        return Mismatch()
    if (given := _fields(target)) is None:
        return Mismatch(faults=[Fault("placeholder", "A brace has no partner, so the message cannot be formatted.")])
    return Mismatch.between(wanted, given) if is_declared else Mismatch()


def _fields(text: str) -> list[Token] | None:
    try:
        return [
            Token(name, f"{{{name}}}", None) for _, name, _, _ in string.Formatter().parse(text) if name is not None
        ]
    except ValueError:
        return None
