"""Build a glossary from the entries of any term base."""

from collections.abc import Iterable

from judge.documents import Glossary, Term
from judge.readers.files import label

_STATUSES = {
    "forbidden": (
        "forbidden",
        "banned",
        "prohibited",
        "rejected",
        "do not use",
        "not approved",
        "unapproved",
        "illegal",
    ),
    "deprecated": ("deprecated", "superseded", "obsolete", "not recommended", "notrecommended", "outdated"),
    "keep": ("dnt", "do not translate", "donottranslate", "untranslatable", "non translatable"),
    "approved": (
        *("approved", "preferred", "admitted", "allowed", "accepted", "recommended", "standard", "legal", "regulated"),
        *("valid", "active", "ok", "new", "draft", "proposed", "pending", "final", "synonym"),
    ),
}


def status(text: str) -> str | None:
    """`approved`, `forbidden`, `deprecated` or `keep` for a term base's word, and None for an unknown one."""
    words = label(text)
    return next((name for name, starts in _STATUSES.items() if words.startswith(starts)), None) if words else "approved"


def merge(terms: Iterable[Term]) -> Glossary:
    """One entry for each source term. A rendering that any entry rules out is not offered as correct."""
    groups: dict[str, list[Term]] = {}
    for term in terms:
        if source := " ".join(term.source.split()):
            groups.setdefault(source, []).append(term)
    merged = []
    for source, group in groups.items():
        forbidden = _distinct(text for term in group for text in term.forbidden)
        deprecated = _distinct(text for term in group for text in term.deprecated)
        renderings = _distinct(text for term in group for text in term.renderings if text not in forbidden + deprecated)
        keep = any(term.keep for term in group)
        note = " ".join(_distinct(term.note for term in group))
        if renderings or forbidden or deprecated or keep or note:
            merged.append(Term(source, renderings, forbidden, deprecated, keep, note))
    return Glossary(tuple(merged))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
