"""Which document of a later run is which of an earlier one: by name, or else by its source."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from judge.documents import Document
from judge.matching import Matching

_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s|(?<=[。！？])")
# Two sources are versions of one text if they share this much of the shorter one's sentences.
_LEAST_SHARED = 0.5
# A sentence in more documents than this, such as a copyright line, says nothing of which is which.
_MOST_HOLDERS = 20


def document_pairs(old: Sequence[Document], new: Sequence[Document]) -> dict[str, Document]:
    """For the id of each old document that lives on, the new one.

    Documents of different systems or modes pair only if neither is in both runs, so that one was renamed.
    """
    in_both = {_series(each) for each in old} & {_series(each) for each in new}

    def family(document: Document) -> Hashable:
        series = _series(document)
        return document.source_lang, document.target_lang, series if series in in_both else None

    matching = Matching(old, new)
    # A name can be a row's number, which an insertion hands on to another text.
    matching.if_alone(lambda each: each.id, _are_versions)
    matching.if_alone(lambda each: (family(each), each.mode, each.doc), _are_versions)
    matching.if_alone(lambda each: (family(each), each.doc), _are_versions)
    matching.if_alone(lambda each: (family(each), each.source, each.translation))
    matching.if_alone(lambda each: (family(each), each.source, each.mode))
    matching.if_alone(lambda each: (family(each), each.source))
    _pair_by_shared_sentences(matching, [family(each) for each in old], [family(each) for each in new])
    matching.if_alone(lambda each: each.id)
    matching.if_alone(lambda each: (family(each), each.mode, each.doc))
    return {old[old_index].id: new[new_index] for old_index, new_index in matching.pairs.items()}


def _series(document: Document) -> tuple[str, str]:
    return document.system, document.mode


def _sentences(document: Document) -> set[str]:
    return {sentence.strip() for sentence in _SENTENCE_END.split(document.source)} - {""}


def _are_versions(old: Document, new: Document) -> bool:
    if old.source == new.source:
        return True
    old_sentences, new_sentences = _sentences(old), _sentences(new)
    return _is_enough(len(old_sentences & new_sentences), len(old_sentences), len(new_sentences))


def _is_enough(shared: int, old_count: int, new_count: int) -> bool:
    return shared > 0 and shared >= _LEAST_SHARED * min(old_count, new_count)


def _pair_by_shared_sentences(
    matching: Matching[Document], old_families: Sequence[Hashable], new_families: Sequence[Hashable]
) -> None:
    """A file that was both renamed and edited. Each must be the other's only best match."""
    if not matching.old_left or not matching.new_left:
        return
    old_sentences = {index: _sentences(matching.old[index]) for index in matching.old_left}
    holders: dict[tuple[Hashable, str], list[int]] = {}
    for index, sentences in old_sentences.items():
        for sentence in sentences:
            holders.setdefault((old_families[index], sentence), []).append(index)

    suitors: dict[int, Counter[int]] = {}
    for new_index in matching.new_left:
        sentences = _sentences(matching.new[new_index])
        shared: Counter[int] = Counter()
        for sentence in sentences:
            found = holders.get((new_families[new_index], sentence), [])
            shared.update(found if len(found) <= _MOST_HOLDERS else ())
        best = _only_best(shared)
        if best is not None and _is_enough(shared[best], len(old_sentences[best]), len(sentences)):
            suitors.setdefault(best, Counter())[new_index] = shared[best]
    for old_index, counts in suitors.items():
        if (best := _only_best(counts)) is not None:
            matching.pair(old_index, best)


def _only_best(counts: Counter[int]) -> int | None:
    ranked = counts.most_common(2)
    is_tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return None if not ranked or is_tied else ranked[0][0]
