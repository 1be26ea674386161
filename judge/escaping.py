"""Keep users' and models' text as text, wherever it is written."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable, Sequence

_REPLACEMENT = "\ufffd"
_SURROGATES = "\ud800-\udfff"
_SURROGATE = re.compile(f"[{_SURROGATES}]")
# All control characters but tab and line feed; Unicode's line and paragraph separators; its direction overrides.
_TERMINAL_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069{_SURROGATES}]")
_FORBIDDEN_IN_XML = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f{_SURROGATES}\ufffe\uffff]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$]")

_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")

_UNPORTABLE_CHARACTERS = re.compile(r"[^A-Za-z0-9_.-]+")
# Leaves space for a prefix, a hash and a suffix within the limits of every file system.
_MAX_FILE_NAME = 80
_HASH_DIGITS = 6

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        # At the start of a row, these would be read as arguments of the `\\` before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "–": "--",
        "τ": r"$\tau$",
        "−": "$-$",
        "×": r"$\times$",
        "÷": r"$\div$",
        "→": r"$\rightarrow$",
    }
)


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can spell and UTF-8 cannot. The length stays."""
    return _SURROGATE.sub(_REPLACEMENT, text)


def terminal(text: str) -> str:
    """Replace the characters that would move the cursor or reorder the line."""
    return _TERMINAL_CONTROL.sub(_REPLACEMENT, text)


def xml(text: str) -> str:
    """Replace the characters that XML 1.0 forbids. The length stays."""
    return _FORBIDDEN_IN_XML.sub(_REPLACEMENT, text)


def one_line(text: str) -> str:
    """Safe for a terminal, with one space for each run of white space."""
    return terminal(" ".join(text.split()))


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = one_line(text)
    if len(line) <= limit:
        return line
    return line[: limit - 1] + "…"


def latex(text: str) -> str:
    return one_line(text).translate(_LATEX)


def markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def cell(text: str, guard: str = "'") -> str:
    """Put `guard` before what a spreadsheet would run as a formula."""
    if text.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text):
        return guard + text
    return text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Numbers have at most six decimals, NaN is an empty cell, and no text is a formula."""

    def shown(value: object) -> object:
        if isinstance(value, float):
            return "" if value != value else int(value) if value.is_integer() else round(value, 6)
        return cell(value.replace("\r", "\n")) if isinstance(value, str) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([shown(value) for value in row] for row in rows)
    return text.getvalue()


def file_name(text: str) -> str:
    """A portable file name. Texts that lose more than a colon get a hash, so that they stay apart."""
    without_colons = text.replace(":", "-")
    portable = _UNPORTABLE_CHARACTERS.sub("-", without_colons).strip(".-")[:_MAX_FILE_NAME]
    if portable and portable == without_colons:
        return portable
    digest = hashlib.sha256(encodable(text).encode()).hexdigest()
    return f"{portable or 'x'}-{digest[:_HASH_DIGITS]}"
