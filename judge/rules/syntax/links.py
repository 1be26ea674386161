"""Web and e-mail addresses, and the targets of links in HTML and Markdown."""

import re
from dataclasses import replace
from functools import cache

from judge.rules.syntax.tokens import Dialect, Mismatch, Token

ADDRESS = re.compile(
    r"""
      \b(?:href|src|action) \s?=\s? \\? (?P<quote>["']) (?P<attribute>[^"'<>]{0,2000}?) \\? (?P=quote)
    | \b(?:href|src)= (?P<unquoted>[^\s"'\\<>]{1,2000})
    | \]\( <? (?P<markdown>(?:[^\s()<>]|\([^\s()]{0,100}\)){1,2000}+) (?=>?(?:\s"[^"]{0,300}")?\))
    | (?P<web>(?:(?:https?|ftp)://|(?<![A-Za-z\d.])www\.) (?=[\w%{$]) (?:(?![<>"`|\\\[\]])[!-~])++)
    | (?<![\w./@-]) (?P<bare>(?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|gov|edu|io)/ (?:(?![<>"`|\\\[\]])[!-~])++)
    | (?<![A-Za-z\d_.+%$\#-]) (?P<mail>[A-Za-z\d][A-Za-z\d_.+-]{0,63} @ (?:[A-Za-z\d-]{1,63}\.){1,8} [A-Za-z]{2,24})
    """,
    re.VERBOSE,
)
MARKS = ("/", "www.", "](", "@", "href", "src", "action")
"""Most texts have none of these, and so need no search."""
_END_PUNCTUATION = ".,;:!?'*_}"
# A case ending, as in Finnish, Turkish and Hungarian, or the rest of a compound.
_SUFFIX = re.compile(r"[-:'][A-Za-z]{0,20}\Z")
# Such an address shows what to type, and is translated.
_SAMPLE_MAIL = re.compile(r"(?:you|your\w*|name|user|username|e?mail|example|someone|me|j(?:ohn|ane)[\w.]*)@", re.I)
_SAMPLE_HOST = re.compile(r"(?:[\w-]+\.)+example\.")
_POSITION = re.compile(r"(?<=%)\d+\$")


def compare(source: str, target: str, dialect: Dialect) -> Mismatch:
    """An address may lead to the same page in the translation's language."""
    wanted, given = _addresses(source, dialect), _addresses(target, dialect)
    if any(_SAMPLE_MAIL.match(token.written) for token in wanted):
        wanted = [token for token in wanted if not _SAMPLE_MAIL.match(token.written)]
        keys = {token.key for token in wanted}
        given = [token for token in given if "@" not in token.written or token.key in keys]
    keys = {token.key for token in wanted}
    given = [token if token.key in keys else _without_suffix(token, keys) for token in given]
    mismatch = Mismatch.between(wanted, given)
    return mismatch if mismatch.lost else Mismatch(added=[token for token in mismatch.added if _is_new(token, source)])


def _is_new(token: Token, source: str) -> bool:
    """The source may have it without `https://`."""
    return token.written.rpartition("//")[2].removeprefix("www.").rstrip("/") not in source


def _without_suffix(token: Token, keys: set[str]) -> Token:
    stem = _SUFFIX.sub("", token.key).rstrip("/")
    return replace(token, key=stem) if stem in keys else token


def _addresses(text: str, dialect: Dialect) -> list[Token]:
    if not any(mark in text for mark in MARKS):
        return []
    tokens = []
    for match in ADDRESS.finditer(text):
        kind = next(
            name for name in ("attribute", "unquoted", "markdown", "web", "bare", "mail") if match[name] is not None
        )
        written = _without_punctuation(match[kind]) if kind in ("web", "bare") else match[kind]
        # An anchor in Markdown is made from a heading, which is translated.
        key = "#" if kind == "markdown" and written.startswith("#") else _key(written, dialect)
        start = match.start(kind)
        if written and not (kind == "bare" and _SAMPLE_HOST.match(written)):
            tokens.append(Token(key, written, (start, start + len(written)), "link"))
    return tokens


def _without_punctuation(address: str) -> str:
    address = address.rstrip(_END_PUNCTUATION.replace("}", "") if "{" in address else _END_PUNCTUATION)
    if address.count(")") > address.count("("):
        address = address[: address.rindex(")")].rstrip(_END_PUNCTUATION)
    return address


def _key(address: str, dialect: Dialect) -> str:
    plain = _POSITION.sub("", address).replace("&amp;", "&")
    if "/" not in plain and "@" in plain:
        return plain.lower()
    return _locale_part(dialect.source_lang, dialect.target_lang).sub("", plain).rstrip("/")


@cache
def _locale_part(*languages: str) -> re.Pattern[str]:
    """`/de-DE`, `de.` before a host, and `?hl=de`."""
    locale = rf"(?:{'|'.join(map(re.escape, languages))})(?:[-_][A-Za-z]{{2,4}})?"
    return re.compile(rf"(?<!/)/{locale}(?=[/?#]|\Z)|(?<=//){locale}\.|[?&]\w{{1,12}}={locale}(?=[&#]|\Z)")
