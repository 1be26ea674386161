"""The placeholders of template languages, and a user's own."""

import re
import string
from dataclasses import replace

from judge.rules.syntax.tokens import Dialect, Fault, Mismatch, Token, masked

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
_SURE_IN_ICU = re.compile(_WITHOUT_BRACES, re.VERBOSE)

# Prose has these shapes too. So each has one pattern for the source, and a looser one for its translation.
_BETWEEN_PERCENTS = (r"(?<![%\d])%[A-Za-z_][\w.]{1,80}%(?![a-z\d%(@])", r"%[^\W\d][\w.]{1,80}%")
_AFTER_COLON = (r"(?<![^\s(\"'“‘«„>])(?::[a-z][A-Za-z_]{1,80})(?![\w:(])", r":[A-Za-z][A-Za-z_\d]{1,80}")
_AFTER_DOLLAR = (r"(?<![\w$%])\$[A-Za-z_][A-Za-z_\d]{1,80}", r"\$[A-Za-z_][A-Za-z_\d]{1,80}")
_IN_BRACKETS = (r"\[\[\s?(?:[a-z][\w.]{0,80}|[A-Z_]{2,80})\s?\]\]", r"\[\[\s?[\w.]{1,80}\s?\]\]")
_BETWEEN_UNDERSCORES = (r"\b__(?:[a-z]{1,40}[A-Z][A-Za-z]{0,40}|[A-Z][A-Z_]{0,40}[A-Z])__\b", r"__[^\W_]\w{0,80}?__")
# Qt's count stands as a word, which Java's line break does not.
_QT_COUNT = (r"(?<![^\s(])%L?n(?= [^\W\d])", r"%L?n")
_SHAPES = (_BETWEEN_PERCENTS, _AFTER_COLON, _AFTER_DOLLAR, _IN_BRACKETS, _BETWEEN_UNDERSCORES, _QT_COUNT)
_UNSURE = [tuple(map(re.compile, each)) for each in _SHAPES]
# MediaWiki's and browser extensions' `$1`. Alone it may be a price.
_DOLLAR_NUMBER = re.compile(r"\$[1-9](?![\d$]|[.,]\d)")
UNSURE_IN_SOURCE = re.compile("|".join(in_source.pattern for in_source, _ in _UNSURE))

_CURRENCY = re.compile(r"[\d$]|usd|doll?[aá]r|dólar|долл?ар|دولار|ドル|美元|달러", re.IGNORECASE)

NUMBERED = re.compile(r"(?<![\d%])%L?([1-9])(?![\d$]|[.,]\d|l{0,2}[sdf]\b)")
"""Qt's `%1`."""
PERCENT_FIRST = frozenset(("tr", "az", "eu", "ku", "tk", "fa", "ar", "he"))
"""Languages that may write five per cent as `%5`."""
_SUFFIXING = frozenset(("fi", "et", "hu", "tr", "az", "eu", "kk", "uz"))
_BRACE_FORMATS = {"python-brace-format", "csharp-format"}
_PERCENTAGE = re.compile(r"(?<![\d%.,])(\d)\s?(?:%|per ?cent)")


def read_both(source: str, target: str, dialect: Dialect, has_printf: bool) -> tuple[list[Token], list[Token]]:
    """`has_printf` says that the file declares printf, to which every `%` then belongs."""
    patterns = [(each, each) for each in (*dialect.own_patterns, _SURE_IN_ICU if dialect.is_icu else SURE)]
    wanted: list[Token] = []
    given: list[Token] = []
    for in_source, in_target in patterns:
        wanted += _tokens(in_source, blanked(source, wanted), dialect, has_printf)
        given += _tokens(in_target, blanked(target, given), dialect, has_printf)
    if dialect.source_lang in PERCENT_FIRST:
        wanted = _without_percent_signs(wanted, given)
    if dialect.target_lang in PERCENT_FIRST:
        given = _without_percent_signs(given, wanted)
    for in_source, in_target in () if dialect.is_prose else _UNSURE:
        if of_kind := _tokens(in_source, blanked(source, wanted), dialect, has_printf):
            wanted += of_kind
            given += _counterparts(of_kind, _tokens(in_target, blanked(target, given), dialect, has_printf), dialect)
    if "$1" in source and not dialect.is_prose and _has_dollar_numbers(source, target):
        wanted += _tokens(_DOLLAR_NUMBER, blanked(source, wanted), dialect, has_printf)
        given += _tokens(_DOLLAR_NUMBER, blanked(target, given), dialect, has_printf)
    return wanted, given


def _has_dollar_numbers(source: str, target: str) -> bool:
    """A price would have left a sign, a name or a digit in the translation."""
    has_currency = _CURRENCY.search(_DOLLAR_NUMBER.sub("", target)) is not None
    return "$1" in _DOLLAR_NUMBER.findall(source) and not has_currency


def _without_percent_signs(tokens: list[Token], others: list[Token]) -> list[Token]:
    """`%{rate}` is a percent sign and `{rate}`, if the other side has that."""
    keys = {token.key for token in others}
    return [
        replace(each, key=each.key[1:]) if each.key[:2] == "%{" and each.key[1:] in keys else each for each in tokens
    ]


def blanked(text: str, tokens: list[Token]) -> str:
    return masked(text, (token.span for token in tokens)) if tokens else text


def _tokens(pattern: re.Pattern[str], text: str, dialect: Dialect, has_printf: bool) -> list[Token]:
    tokens = []
    for match in pattern.finditer(text):
        start, end = match.span()
        if pattern is SURE and match[0].startswith("%{") and has_printf:
            # The `%` is printf's.
            start += 1
        written = text[start:end]
        is_own = pattern in dialect.own_patterns
        is_printf = has_printf and written.startswith("%") and "#@" not in written
        is_escape = written.startswith("{{") and not _BRACE_FORMATS.isdisjoint(dialect.formats)
        if written and (is_own or not (is_printf or is_escape)):
            key = written if is_own else _key(written)
            tokens.append(Token(key, written, (start, end), is_counted=written.startswith(("{}", "{:", "{!"))))
    return tokens


def _key(written: str) -> str:
    if written.startswith(":"):
        # Laravel's `:Name` is `:name` with a capital.
        return written.lower()
    if "#@" in written:
        return written[written.index("#@") :]
    if written.startswith("{") and not written.startswith("{{") and written.count(",") > 1:
        # The style of a date or a number is the translator's to choose.
        written = ",".join(written.split(",")[:2]) + "}"
    return "".join(written.split())


def _counterparts(wanted: list[Token], candidates: list[Token], dialect: Dialect) -> list[Token]:
    """Those that are wanted, and the others only if they may stand in the place of a lost one."""
    keys = {token.key for token in wanted}
    if dialect.target_lang in _SUFFIXING:
        candidates = [_without_suffix(token, keys) for token in candidates]
    kept = [token for token in candidates if token.key in keys]
    return kept if {token.key for token in kept} == keys else candidates


def _without_suffix(token: Token, keys: set[str]) -> Token:
    stems = (token.key[:length] for length in range(len(token.key), 2, -1))
    return replace(token, key=next((stem for stem in stems if stem in keys), token.key))


def numbered_in_both(source: str, target: str, dialect: Dialect) -> tuple[list[Token], list[Token]]:
    """Qt's placeholders, in texts whose other placeholders are blanked."""
    wanted, given = _numbered(source, other_side=target), _numbered(target, other_side=source)
    keys = {token.key for token in wanted} & {token.key for token in given}
    if dialect.source_lang in PERCENT_FIRST:
        wanted = [token for token in wanted if token.key in keys or token.key in ("%1", "%2")]
    if dialect.target_lang in PERCENT_FIRST and not wanted:
        given = []
    return wanted, given


def _numbered(text: str, other_side: str) -> list[Token]:
    percentages = set(_PERCENTAGE.findall(other_side)) - set(NUMBERED.findall(other_side))
    matches = [match for match in NUMBERED.finditer(text) if match[1] not in percentages]
    return [Token(f"%{match[1]}", match[0], match.span()) for match in matches]


def brace_faults(source: str, target: str, dialect: Dialect) -> Mismatch:
    """A brace without its partner stops Python, .NET and Java from filling in any placeholder."""
    is_format = "{" in source or not _BRACE_FORMATS.isdisjoint(dialect.formats)
    if is_format and not dialect.is_prose and _has_paired_braces(source) and not _has_paired_braces(target):
        return Mismatch(faults=[Fault("placeholder", "A brace has no partner, so the message cannot be formatted.")])
    if not _BRACE_FORMATS.isdisjoint(dialect.formats) and _has_paired_braces(source):
        return Mismatch.between(_fields(source), _fields(target))
    return Mismatch()


def _has_paired_braces(text: str) -> bool:
    try:
        _fields(text)
    except ValueError:
        return False
    return True


def _fields(text: str) -> list[Token]:
    names = [name for _, name, _, _ in string.Formatter().parse(text) if name is not None]
    return [Token(name, f"{{{name}}}", None) for name in names]
