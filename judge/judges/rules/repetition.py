"""Runaway repetition: a phrase or a sentence said over and over, where the source says it once."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from judge.documents import Span, index_at
from judge.windows.plan import Plan
from judge.windows.words import size, squeeze

_LOOP = re.compile(r"(.{1,150}?)(?:\s?\1){2,}", re.DOTALL)
_LOOK_BACK = 60
"""Sentences. A loop with a longer period is not seen."""


def loops(plan: Plan, sentences: Sequence[Span]) -> list[Span]:
    """The repeated text, without its first occurrence, as spans in order that do not touch."""
    spans = sorted([*_repeated_sentences(plan, sentences), *_repeated_phrases(plan, sentences)])
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1] + 2:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _source_of(plan: Plan, position: int) -> tuple[int, str]:
    index = index_at(plan.links, "target", position)
    return index, plan.document.source[slice(*plan.links[index].source)]


def _repeated_sentences(plan: Plan, sentences: Sequence[Span]) -> Iterator[Span]:
    text, segmented = plan.document.translation, bool(plan.document.segments)
    keys = [squeeze(text[slice(*span)]) for span in sentences]
    seen: dict[str, int] = {}
    for index, key in enumerate(keys):
        earlier, seen[key] = seen.get(key), index
        if earlier is None or index - earlier > _LOOK_BACK or not any(map(str.isalpha, key)):
            continue
        if size(key) < 25 and keys[max(0, index - 3) : index] != [key] * 3:
            continue
        (link, source), (first_link, first_source) = (_source_of(plan, sentences[i][0]) for i in (index, earlier))
        if link == first_link:
            # The link's source may say it twice as well.
            start, end = plan.links[link].target
            if size(text[start:end], plan.document.target_lang) > 1.4 * size(source, plan.document.source_lang):
                yield sentences[index]
        elif not segmented and not (source and first_source and fuzz.partial_ratio(source, first_source) >= 60):
            yield sentences[index]


def _repeated_phrases(plan: Plan, sentences: Sequence[Span]) -> Iterator[Span]:
    for start, end in sentences:
        for loop in _find(plan.document.translation[start:end]):
            if not any(_find(_source_of(plan, start)[1])):
                yield start + loop.end(1), start + loop.end()


def _recurs(text: str, start: int) -> bool:
    part = text[start : start + 3]
    second = text.find(part, start + 1, start + 155)
    return second > 0 and text.startswith(text[start:second].rstrip(), second) and text.count(part) >= 3


def _find(text: str) -> Iterator[re.Match[str]]:
    # The search is slow, and a loop has a stretch that comes twice more at one distance.
    if any(_recurs(text, start) for start in range(0, len(text) - 8, 3)):
        for loop in _LOOP.finditer(text):
            unit = loop[1].strip()
            if (
                any(map(str.isalpha, unit))
                and size(loop[0]) >= 30
                and loop[0].count(unit) >= (3 if size(unit) > 9 else 5)
            ):
                yield loop
