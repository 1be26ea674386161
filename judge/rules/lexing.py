"""Split code into what must stay as it is, and the comments and strings that may be translated."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from pygments.lexer import Lexer, RegexLexer, include, inherit
from pygments.lexers import get_lexer_by_name
from pygments.lexers.javascript import JavascriptLexer
from pygments.token import Comment, Name, Punctuation, String, Text
from pygments.util import ClassNotFound

from judge.documents import Span, trim

_SCRIPTS = ("js", "javascript", "jsx", "mjs", "cjs", "ts", "typescript", "tsx")
_MARKUP = ("html", "xml", "vue", "svelte", "svg")
_COMMANDS = ("", "sh", "bash", "shell", "zsh", "console")
# Prose, and languages in which Pygments misses comments.
_MISREAD = ("text", "txt", "output", "md", "markdown", "rst", "diff", "docker", "dockerfile")
_YAML = ("yaml", "yml")
_INDENTED = ("python", "py", "python3", *_YAML)
_WORD = re.compile(r"\w+|\S")
_NAME = re.compile(r"(?!\S+@)(?=.*(?:[a-z][/_]\w|[A-Z]_[A-Z]|\w\.[a-z]{2}|^\.*/\w))[!-~]+|[~^<>=]{0,2}\d+(?:\.\d+)*")
_BARE_WORD = re.compile(r"[a-z\d][!-~]*")
_BEFORE_A_MODULE = re.compile(r"\b(?:from|import|require|include)[\s(]*\Z")
_IN_A_QUOTE = re.compile(r".*(?:\n *>(?!>>).*)+")
_QUOTE_MARKS = re.compile(r"^[ >]+", re.MULTILINE)
# Such as `<your name>`.
_TO_FILL_IN = re.compile(r"(?<=[\s=/:])<[^\s<>][^<>\n]{0,80}>")
_QUOTES = "\"'`"
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'"""
_COMMENT = re.compile(r"Token\.Comment(?!\.Preproc)")
_STRING = re.compile(r"Token\.Literal\.(?:String(?!\.Interpol|\.Regex|\.Symbol)|Scalar)")
_TEXT = re.compile(r"Token\.(?:Text|Name\.Entity)")

_Kind = Literal["code", "string", "text"]


class CodeToken(NamedTuple):
    """A `string` may say something else. A `text` between tags may also come and go."""

    span: Span
    written: str
    kind: _Kind
    indent: int = 0
    """1 or -1 if it starts a line that is indented more or less than the last, where that has a meaning."""


class _ScriptLexer(JavascriptLexer):
    """Pygments' own lexer for JSX takes the text between tags for code."""

    tokens = {  # noqa: RUF012
        "root": [include("element"), inherit],
        "slashstartsregex": [include("commentsandwhitespace"), (r"(?=<)", Text, "#pop"), inherit],
        "element": [(r"(?<![\w)\]])<(?:[A-Za-z][\w.]*(?=\s+[\w{/]|/?>)(?! extends )|(?=>))", Name.Tag, "tag")],
        "tag": [
            (r"/>", Name.Tag, "#pop"),
            (r">", Name.Tag, ("#pop", "children")),
            (r"\{", Punctuation, "expression"),
            (r"\"[^\"]*\"|'[^']*'", String),
            include("commentsandwhitespace"),
            (r"[^/>{\"'\s]+|.", Name.Attribute),
        ],
        "children": [
            (r"</[\w.]*\s*>", Name.Tag, "#pop"),
            (r"<(?:[A-Za-z][\w.]*|(?=>))", Name.Tag, "tag"),
            (r"\{\s*(?:' '|\" \"|/\*.*?\*/)\s*\}|[^<{]+|<", String.Other),
            (r"\{", Punctuation, "expression"),
        ],
        "expression": [
            (r"\{", Punctuation, "#push"),
            (r"\}", Punctuation, "#pop"),
            include("element"),
            include("root"),
        ],
    }


class _UnknownLexer(RegexLexer):
    tokens = {"root": [(r"(?<!\S)(?:#|//).*", Comment), (_QUOTED, String), (r"\w+|\s+|.", Name)]}  # noqa: RUF012


def is_known(language: str) -> bool:
    return not isinstance(_lexer(language.lower()), _UnknownLexer)


@cache
def _lexer(language: str) -> Lexer:
    if language in _SCRIPTS:
        return _ScriptLexer()
    if language in _MISREAD:
        return _UnknownLexer()
    try:
        return get_lexer_by_name("html" if language in _MARKUP else language, startinline=True)
    except ClassNotFound:
        return _UnknownLexer()


def tokens_of(code: str, language: str) -> list[CodeToken]:
    """Without comments and white space."""
    language = language.lower()
    if _IN_A_QUOTE.fullmatch(code):
        code = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), code)
    if language in _COMMANDS:
        code = _TO_FILL_IN.sub(lambda blank: "'".ljust(len(blank[0]) - 1) + "'", code)
    tokens = list(_lexed(code, language))
    if all(token.kind == "text" for token in tokens):
        # A console's lines without a prompt are commands after all.
        tokens = list(_lexed(code, ""))
    return list(_with_indents(tokens, code)) if language in _INDENTED else tokens


def _lexed(code: str, language: str) -> Iterator[CodeToken]:
    lexed = _lexer(language).get_tokens_unprocessed(code + "\n")
    # A lexer gives a string in several parts.
    for kind, run in groupby(lexed, key=lambda each: _kind(str(each[1]), language)):
        offsets, _, parts = zip(*run, strict=True)
        span = trim(code, (offsets[0], min(len(code), offsets[0] + sum(map(len, parts)))))
        written = code[slice(*span)]
        if kind == "code":
            yield from (CodeToken(word.span(), word[0], kind) for word in _WORD.finditer(code, *span))
        elif kind == "string" and _is_a_name(code, span, language):
            yield CodeToken(span, written.strip(_QUOTES), "code")
        elif kind and written.strip():
            yield CodeToken(span, written, kind)


def _with_indents(tokens: Sequence[CodeToken], code: str) -> Iterator[CodeToken]:
    last_end = last_indent = 0
    for token in tokens:
        start, end = token.span
        if (line_start := code.rfind("\n", last_end, start) + 1) and token.kind == "code":
            indent = start - line_start
            token, last_indent = token._replace(indent=(indent > last_indent) - (indent < last_indent)), indent
        last_end = end
        yield token


def _kind(token_type: str, language: str) -> _Kind | None:
    """By Pygments' name for it. A comment has none."""
    if _COMMENT.match(token_type):
        return None
    if token_type in ("Token.Literal.String.Other", "Token.Generic.Output") or (
        language in _MARKUP and _TEXT.match(token_type)
    ):
        return "text"
    return "string" if _STRING.match(token_type) else "code"


def _is_a_name(code: str, span: Span, language: str) -> bool:
    """Whether a program reads the string: a module, a path, a file, an identifier, a number, or a bare word of YAML."""
    string = code[slice(*span)]
    is_module = " " not in string and _BEFORE_A_MODULE.search(code, max(0, span[0] - len(" require( ")), span[0])
    is_bare = language in _YAML and _BARE_WORD.fullmatch(string)
    return bool(is_module or is_bare or _NAME.fullmatch(string.strip(_QUOTES)))
