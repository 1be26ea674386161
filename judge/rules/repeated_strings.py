"""One source with two translations, and one translation for two sources."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from judge.documents import Document, Segment
from judge.mqm import MqmError
from judge.rules.finding import finding, quote
from judge.rules.plain_spelling import without_mnemonics
from judge.rules.stretches import is_empty

_NOT_OF_A_WORD = regex.compile(r"[\p{P}\s]+")


@dataclass(frozen=True, slots=True)
class _Use:
    """A segment, in the document at this index."""

    index: int
    segment: Segment
    source: str
    target: str


def check(documents: Sequence[Document]) -> list[list[MqmError]]:
    """The errors of each document. Those of one system, mode and language pair are compared with each other."""
    deliveries: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    for index, document in enumerate(documents):
        deliveries[document.system, document.mode, document.source_lang, document.target_lang] += _uses(document, index)
    errors: list[list[MqmError]] = [[] for _ in documents]
    for uses in deliveries.values():
        for use, usual in _departures(uses, lambda use: use.source, lambda use: without_mnemonics(use.target)):
            explanation = f"The same source is {quote(usual.target)} in {_place(usual, use, documents)}."
            error = finding(
                documents[use.index], "inconsistent", "inconsistency", "minor", explanation, target=use.segment.target
            )
            errors[use.index].append(replace(error, suggestion=usual.target))
        for use, usual in _departures(uses, lambda use: use.target, lambda use: _wording(use.source)):
            explanation = f"This also translates {quote(usual.source)}, in {_place(usual, use, documents)}."
            errors[use.index].append(
                finding(
                    documents[use.index],
                    "same-translation",
                    "inconsistency",
                    "minor",
                    explanation,
                    target=use.segment.target,
                )
            )
    return errors


def _uses(document: Document, index: int) -> Iterator[_Use]:
    """The forms of a plural share sources and translations by right."""
    for segment in document.segments:
        if not (
            segment.plural or segment.state in ("new", "fuzzy") or is_empty(segment.source) or is_empty(segment.target)
        ):
            yield _Use(
                index, segment, document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
            )


def _wording(source: str) -> str:
    """ "Save", "save…" and "&Save" are one source."""
    return _NOT_OF_A_WORD.sub("", without_mnemonics(source)).casefold()


def _departures(
    uses: Sequence[_Use], shared: Callable[[_Use], str], compared: Callable[[_Use], str]
) -> Iterator[tuple[_Use, _Use]]:
    """Among uses that share one side: each whose other side is not the most frequent, with the first that has that."""
    groups: dict[str, list[_Use]] = defaultdict(list)
    for use in uses:
        groups[shared(use)].append(use)
    for group in groups.values():
        if len(group) > 1:
            sides = list(map(compared, group))
            ((usual_side, _),) = Counter(sides).most_common(1)
            usual = group[sides.index(usual_side)]
            yield from ((use, usual) for use, side in zip(group, sides, strict=True) if side != usual_side)


def _place(usual: _Use, seen_from: _Use, documents: Sequence[Document]) -> str:
    elsewhere = "" if usual.index == seen_from.index else f" of {documents[usual.index].doc}"
    return f"segment {usual.segment.id}{elsewhere}"
