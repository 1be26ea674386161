"""Build a glossary from the entries of any term base."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from judge.documents import Glossary, Term
from judge.readers.files import label

TermStatus = Literal["approved", "forbidden", "deprecated", "keep"]

# How term bases word each status. TBX adds to these words: `deprecatedTerm-admn-sts`.
_WORDS_BY_STATUS: dict[TermStatus, str] = {
    "forbidden": "forbidden, banned, prohibited, rejected, do not use, not approved, unapproved, illegal",
    "deprecated": "deprecated, superseded, obsolete, not recommended, notrecommended, outdated",
    "keep": "dnt, do not translate, donottranslate, untranslatable, non translatable",
    "approved": "approved, preferred, admitted, allowed, accepted, recommended, standard, legal, regulated, valid,"
    " active, ok, new, draft, proposed, pending, final, synonym",
}
_PREFIXES_BY_STATUS = {status: tuple(words.split(", ")) for status, words in _WORDS_BY_STATUS.items()}


def parse_status(text: str) -> TermStatus | None:
    """The status for a term base's word, and None for an unknown word. No word at all means approved."""
    words = label(text)
    if not words:
        return "approved"
    for status, prefixes in _PREFIXES_BY_STATUS.items():
        if words.startswith(prefixes):
            return status
    return None


def merge(terms: Iterable[Term]) -> Glossary:
    """One entry for each source term that the term base says anything about."""
    entries_by_source: dict[str, list[Term]] = defaultdict(list)
    for term in terms:
        if source := _single_spaced(term.source):
            entries_by_source[source].append(term)
    merged = [_merged(source, entries) for source, entries in entries_by_source.items()]
    return Glossary(tuple(filter(_says_anything, merged)))


def _merged(source: str, entries: list[Term]) -> Term:
    """A rendering that any entry rules out is not offered as correct."""
    renderings: list[str] = []
    forbidden: list[str] = []
    deprecated: list[str] = []
    for entry in entries:
        renderings += entry.renderings
        forbidden += entry.forbidden
        deprecated += entry.deprecated
    ruled_out = set(map(_single_spaced, forbidden + deprecated))
    return Term(
        source=source,
        renderings=tuple(text for text in _distinct(renderings) if text not in ruled_out),
        forbidden=_distinct(forbidden),
        deprecated=_distinct(deprecated),
        keep=any(entry.keep for entry in entries),
        note=" ".join(_distinct([entry.note for entry in entries])),
    )


def _says_anything(term: Term) -> bool:
    return bool(term.renderings or term.forbidden or term.deprecated or term.keep or term.note)


def _distinct(texts: list[str]) -> tuple[str, ...]:
    """Each text once, without the blank ones."""
    spaced = map(_single_spaced, texts)
    return tuple(dict.fromkeys(filter(None, spaced)))


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
