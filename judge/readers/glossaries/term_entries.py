"""Build a glossary from the entries of any term base."""

from collections import defaultdict
from collections.abc import Iterable

from judge.documents import Glossary, Term
from judge.problems import InputError
from judge.readers.files import by_label, label

YES = {"yes", "y", "true", "1", "x", "✓", "ja", "oui", "wahr", "vrai", "dnt"}
NO = {"no", "n", "false", "0", "nein", "non", "falsch", "faux"}

# How term bases word each status. TBX adds to these words: `deprecatedTerm-admn-sts`.
_STATUS_BY_PREFIX = by_label(
    {
        "forbidden": "forbidden, banned, prohibited, rejected, do not use, not approved, unapproved, illegal",
        "deprecated": "deprecated, superseded, obsolete, not recommended, notrecommended, outdated",
        "keep": "dnt, do not translate, donottranslate, untranslatable, non translatable",
        "approved": "approved, preferred, admitted, allowed, accepted, recommended, standard, legal, regulated, valid,"
        " active, ok, new, draft, proposed, pending, final, synonym",
    }
)


def parse_status(text: str, place: str | None) -> str:
    """`approved`, `forbidden`, `deprecated` or `keep`. An unknown word is refused, if there is a `place` to name."""
    words = label(text)
    status = next((status for prefix, status in _STATUS_BY_PREFIX.items() if words.startswith(prefix)), None)
    if words and place and not status:
        raise InputError(f"{place}: the status {text!r} is unknown. Use approved, forbidden, deprecated or dnt.")
    return status or "approved"


def merge(terms: Iterable[Term]) -> Glossary:
    """One entry for each source term that the term base says anything about."""
    by_source: dict[str, list[Term]] = defaultdict(list)
    for term in terms:
        by_source[" ".join(term.source.split())].append(term)
    merged = []
    for source, entries in by_source.items():
        forbidden = _distinct(text for entry in entries for text in entry.forbidden)
        deprecated = _distinct(text for entry in entries for text in entry.deprecated)
        offered = _distinct(text for entry in entries for text in entry.renderings)
        # A rendering that any entry rules out is not offered as correct.
        renderings = tuple(text for text in offered if text not in forbidden + deprecated)
        note = " ".join(_distinct(entry.note for entry in entries))
        merged.append(Term(source, renderings, forbidden, deprecated, any(entry.keep for entry in entries), note))
    return Glossary(tuple(term for term in merged if term.source and term != Term(term.source)))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    """Each text once and single-spaced, without the blank ones."""
    return tuple(dict.fromkeys(" ".join(text.split()) for text in texts if text.strip()))
