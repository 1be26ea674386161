"""Web and e-mail addresses, and the targets of links in HTML and Markdown."""

import re
from dataclasses import replace

from judge.rules.syntax.tokens import Dialect, Mismatch, Token

_ADDRESS = re.compile(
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
_MARKS = ("/", "www.", "](", "@", "href", "src", "action")
"""Most texts have none of these, and so need no search."""
_END_PUNCTUATION = ".,;:!?'*_}"
# A case ending, as in Finnish, Turkish and Hungarian, or the rest of a compound.
_SUFFIX = re.compile(r"[-:'][A-Za-z]{0,20}\Z")
# Such an address shows what to type, and is translated.
_SAMPLE_MAIL = re.compile(r"(?:you|your\w*|name|user|username|e?mail|example|someone|me|j(?:ohn|ane)[\w.]*)@", re.I)
_SAMPLE_HOST = re.compile(r"(?:[\w-]+\.)+example\.")
_SCHEME = re.compile(r"\A(?:\w+://)?(?:www\.)?")
# `/de-DE`, `de.` before a host, `?hl=de`, and the end of `screen-de.png`.
_LOCALE_PART = r"(?<!/)/{locale}(?=[/?#]|\Z)|(?<=//){locale}\.|[?&]\w+={locale}(?=[&#]|\Z)|[-_.]{locale}(?=\.\w+\Z)"
_PAGE = re.compile(r"(?:\w+://(?:[\w-]+\.)*?(?P<site>[\w-]+\.\w+))?(?P<path>(?(site)(?:/[^#]*)?|[^#]*))(?:#.*)?")
_POSITION = re.compile(r"(?<=%)\d+\$")


def compare(source: str, target: str, dialect: Dialect) -> Mismatch:
    """An address may lead to the same page in the translation's language."""
    wanted, given = _tokens(source, dialect), _tokens(target, dialect)
    keys = {token.key for token in wanted}
    mismatch = Mismatch.between(wanted, [_without_suffix(token, keys) for token in given])
    for old, new in list(zip(mismatch.lost, mismatch.added, strict=False)):
        if is_localised(old.written, new.written, dialect):
            mismatch.lost.remove(old)
            mismatch.added.remove(new)
    lost = [token for token in mismatch.lost if not _SAMPLE_MAIL.match(token.written)]
    has_sample = len(lost) < len(mismatch.lost)
    added = [token for token in mismatch.added if not (has_sample and "@" in token.written)]
    # The source may have it without `https://`.
    return Mismatch(
        lost, [token for token in added if lost or _SCHEME.sub("", token.written).rstrip("/") not in source]
    )


def _without_suffix(token: Token, keys: set[str]) -> Token:
    stem = _SUFFIX.sub("", token.key).rstrip("/")
    return replace(token, key=stem) if stem in keys and token.key not in keys else token


def _tokens(text: str, dialect: Dialect) -> list[Token]:
    tokens = []
    for match in addresses(text):
        kind = next(name for name, value in match.groupdict().items() if value is not None and name != "quote")
        written = _without_punctuation(match[kind]) if kind in ("web", "bare") else match[kind]
        key = page_of(written, dialect, is_markdown=kind == "markdown")
        start = match.start(kind)
        if written and not (kind == "bare" and _SAMPLE_HOST.match(written)):
            tokens.append(Token(key, written, (start, start + len(written)), "link"))
    return tokens


def addresses(text: str) -> list[re.Match[str]]:
    return list(_ADDRESS.finditer(text)) if any(mark in text for mark in _MARKS) else []


def _without_punctuation(address: str) -> str:
    address = address.rstrip(_END_PUNCTUATION.replace("}", "") if "{" in address else _END_PUNCTUATION)
    if address.count(")") > address.count("("):
        address = address[: address.rindex(")")].rstrip(_END_PUNCTUATION)
    return address


def page_of(address: str, dialect: Dialect, is_markdown: bool) -> str:
    """The same for one page in either language."""
    plain = _POSITION.sub("", address).replace("&amp;", "&")
    if is_markdown and plain.startswith("#"):
        # It is made from a heading, which is translated.
        return "#"
    if "/" not in plain and "@" in plain:
        return plain.lower()
    in_any_language = _LOCALE_PART.format(locale=_locale(dialect.source_lang, dialect.target_lang))
    return re.sub(in_any_language, "", plain).rstrip("/")


def is_localised(old: str, new: str, dialect: Dialect) -> bool:
    """Whether the new address is the same site's in the target language, at the old path or in a wiki."""
    old_page, new_page = (_PAGE.fullmatch(page_of(each, dialect, False)) for each in (old, new))
    if not (old_page and new_page and old_page["site"] == new_page["site"] and _names_the_target(new, dialect)):
        return False
    # A wiki translates the titles of its pages.
    return old_page["path"] == new_page["path"] or "wiki" in new_page["site"]


def may_be_meant(old: str, new: str, dialect: Dialect) -> bool:
    """Whether the new address is of the target language, or may be the old page by another way."""
    old_page, new_page = (_PAGE.fullmatch(page_of(each, dialect, False)) for each in (old, new))
    if old_page and new_page and old_page["path"].strip("./") == new_page["path"].strip("./"):
        if old_page["site"] == new_page["site"] or not (old_page["site"] and new_page["site"]):
            return True
    return _names_the_target(new, dialect)


def _names_the_target(address: str, dialect: Dialect) -> bool:
    return re.search(_LOCALE_PART.format(locale=_locale(dialect.target_lang)), address) is not None


def _locale(*languages: str) -> str:
    return rf"(?:{'|'.join(map(re.escape, languages))})(?:[-_][A-Za-z]{{2,4}})?"
