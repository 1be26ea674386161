"""Which document of a later run is which of an earlier one: by name, or else by its source."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from judge.documents import Document
from judge.matching import Matching

_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s|(?<=[。！？])")
# Two sources are versions of one text if they share this much of the shorter one's sentences.
_LEAST_SHARED = 0.5
_Family = Callable[[Document], Hashable]


def document_pairs(old: Sequence[Document], new: Sequence[Document]) -> dict[str, Document]:
    """For the id of each old document that lives on, the new one.

    Documents of different systems or modes pair only if neither is in both runs, so that one was renamed.
    """
    series_in_both = {(each.system, each.mode) for each in old} & {(each.system, each.mode) for each in new}
    modes_in_both = {each.mode for each in old} & {each.mode for each in new}

    def family(document: Document) -> Hashable:
        system = (document.system, document.mode) in series_in_both and document.system
        return document.source_lang, document.target_lang, system, document.mode in modes_in_both and document.mode

    matching = Matching(old, new)
    # A name can be a row's number, which an insertion hands on to another text. So a name alone comes last.
    matching.if_alone(lambda each: (family(each), each.doc), _are_versions)
    matching.if_alone(lambda each: (family(each), each.source, each.translation))
    matching.if_alone(lambda each: (family(each), each.source))
    _pair_by_shared_sentences(matching, family)
    matching.if_alone(lambda each: each.id)
    matching.if_alone(lambda each: (family(each), each.doc))
    return {old[old_index].id: new[new_index] for old_index, new_index in matching.pairs.items()}


def _sentences(document: Document) -> set[str]:
    return {sentence.strip() for sentence in _SENTENCE_END.split(document.source)} - {""}


def _are_versions(old: Document, new: Document) -> bool:
    if old.source == new.source:
        return True
    then, now = _sentences(old), _sentences(new)
    return len(then & now) >= max(1, _LEAST_SHARED * min(len(then), len(now)))


def _pair_by_shared_sentences(matching: Matching[Document], family: _Family) -> None:
    """Files that were both renamed and edited. A sentence that several have, such as a copyright line, says nothing."""
    then, now = (
        _only_holders(matching.old, matching.old_left, family),
        _only_holders(matching.new, matching.new_left, family),
    )
    shared = Counter(sorted((then[sentence], now[sentence]) for sentence in then.keys() & now.keys()))
    for (one, other), _ in shared.most_common():
        if matching.are_free(one, other) and _are_versions(matching.old[one], matching.new[other]):
            matching.pair(one, other)


def _only_holders(documents: Sequence[Document], indexes: Iterable[int], family: _Family) -> dict[Hashable, int]:
    found = [((family(documents[index]), each), index) for index in indexes for each in _sentences(documents[index])]
    counts = Counter(sentence for sentence, _ in found)
    return {sentence: index for sentence, index in found if counts[sentence] == 1}
