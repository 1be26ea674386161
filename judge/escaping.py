"""Keep users' and models' text as text, wherever it is written."""

import hashlib
import re

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"τ": r"$\tau$", "−": "$-$", "×": r"$\times$", "→": r"$\rightarrow$"}
)


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can spell and UTF-8 cannot. The length stays."""
    return _SURROGATE.sub("\ufffd", text)


def terminal(text: str) -> str:
    """Replace the characters that would move the cursor or reorder the line."""
    return _CONTROL.sub("\ufffd", text)


def xml(text: str) -> str:
    """Replace the characters that XML 1.0 forbids. The length stays."""
    return _NOT_XML.sub("\ufffd", text)


def one_line(text: str) -> str:
    return terminal(" ".join(text.split()))


def shortened(text: str, limit: int) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def latex(text: str) -> str:
    return one_line(text).translate(_LATEX)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", one_line(text))


def cell(text: str, guard: str = "'") -> str:
    """Put `guard` before what a spreadsheet would run as a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text):
        return guard + text
    return text


def file_name(text: str) -> str:
    """A portable file name. Texts that lose more than a colon get a hash, so that they stay apart."""
    plain = text.replace(":", "-")
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "-", plain).strip(".-")[:80]
    if safe and safe == plain:
        return safe
    return f"{safe or 'x'}-{hashlib.sha256(encodable(text).encode()).hexdigest()[:6]}"
