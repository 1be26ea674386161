"""Runaway repetition: a phrase or a sentence said over and over, where the source says it once."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz import fuzz

from judge import ceiling
from judge.documents import Span, index_at
from judge.mqm import MqmError
from judge.rules.stretches import Fault
from judge.rules.syntax.blanking import has_branches
from judge.windows.plan import Plan
from judge.windows.sentences import MAX_SENTENCE
from judge.windows.words import size, squeeze

_MAX_SEPARATOR = 2
"""Characters. Repetitions with no more than a mark and a space between them are one loop."""

# Sizes count the letters that English would need.
_LOOK_BACK = 60
"""Sentences. A loop with a longer period is not seen."""
_MIN_SENTENCE_SIZE = 25
_SHORT_SENTENCE_RUN = 3
"""A smaller sentence, such as "Yes.", recurs in good text. It is a repetition only straight after so many of itself."""
_MAX_GROWTH = 1.4
"""A translation that is at most so many times its source has no room for a repetition that the source lacks."""
_MIN_SOURCE_SIMILARITY = 60
"""Out of 100. Two source sentences that are as alike as this may well have one translation."""
_COMPARED_CHARACTERS = 5 * MAX_SENTENCE
"""The comparison is slower than linear. Only white space or a run of missing text makes a link this long."""

_MAX_PHRASE = 150
"""Characters. What is longer repeats as a sentence."""
_PHRASE_LOOP = re.compile(rf"(?P<phrase>.{{1,{_MAX_PHRASE}}}?)(?:\s?(?P=phrase)){{2,}}", re.DOTALL)
_MIN_LOOP_SIZE = 30
_MAX_WORD_SIZE = 9
# A word is often said a few times for effect: "very, very, very good".
_MIN_TIMES_OF_A_WORD = 5
_MIN_TIMES_OF_A_PHRASE = 3
_PROBE_LENGTH = 3
"""Characters of the samples by which a text is first checked for any repetition, which is far faster."""


def find_loops(plan: Plan, sentences: Sequence[Span]) -> list[Span]:
    """The repeated text, without its first occurrence, as spans in order that do not touch."""
    repeated = [*_repeated_sentences(plan, sentences), *_repeated_phrases(plan, sentences)]
    loops: list[Span] = []
    for start, end in sorted(repeated):
        if loops and start <= loops[-1][1] + _MAX_SEPARATOR:
            loop_start, loop_end = loops.pop()
            loops.append((loop_start, max(end, loop_end)))
        else:
            loops.append((start, end))
    return loops


def loop_errors(plan: Plan, loops: Sequence[Span], source_sentences: int) -> Iterator[MqmError]:
    """One error for each window of a loop."""
    for start, end in loops:
        explanation = f"This repeats earlier text. The repetition runs for {end - start:,} characters."
        parts = _parts_by_window(plan, start, end)
        errors = [Fault("repetition", explanation, part).error_in(plan.document) for part in parts]
        yield from ceiling.bounded_loop(errors, source_sentences)


def _parts_by_window(plan: Plan, start: int, end: int) -> Iterator[Span]:
    first = index_at(plan.windows, "target", start)
    last = index_at(plan.windows, "target", end - 1)
    for window in plan.windows[first : last + 1]:
        part = max(start, window.target[0]), min(end, window.target[1])
        if plan.document.translation[slice(*part)].strip():
            yield part


def _source_of(plan: Plan, link_index: int) -> str:
    return plan.document.source[slice(*plan.links[link_index].source)]


def _repeated_sentences(plan: Plan, sentences: Sequence[Span]) -> Iterator[Span]:
    @cache
    def is_due_to_source(link_index: int, earlier_link_index: int) -> bool:
        if link_index == earlier_link_index:
            return has_branches(_source_of(plan, link_index)) or not _has_grown(plan, link_index)
        # Segments are translated one by one, so two of them may well come out the same.
        if plan.document.segments:
            return True
        return _are_alike(_source_of(plan, link_index), _source_of(plan, earlier_link_index))

    for sentence, earlier in _recurrences(plan.document.translation, sentences):
        link_index = index_at(plan.links, "target", sentence[0])
        earlier_link_index = index_at(plan.links, "target", earlier[0])
        if not is_due_to_source(link_index, earlier_link_index):
            yield sentence


def _recurrences(text: str, sentences: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Each sentence that says what an earlier one said, with the latest such."""
    wordings = [squeeze(text[start:end]) for start, end in sentences]
    last_seen: dict[str, int] = {}
    for index, wording in enumerate(wordings):
        earlier = last_seen.get(wording)
        last_seen[wording] = index
        if earlier is None or index - earlier > _LOOK_BACK or not _has_letters(wording):
            continue
        just_before = wordings[max(0, index - _SHORT_SENTENCE_RUN) : index]
        if size(wording) >= _MIN_SENTENCE_SIZE or just_before.count(wording) == _SHORT_SENTENCE_RUN:
            yield sentences[index], sentences[earlier]


def _has_grown(plan: Plan, link_index: int) -> bool:
    document = plan.document
    target = document.translation[slice(*plan.links[link_index].target)]
    return size(target, document.target_lang) > _MAX_GROWTH * size(_source_of(plan, link_index), document.source_lang)


def _are_alike(source: str, other: str) -> bool:
    if not source or not other:
        return False
    return fuzz.partial_ratio(source[:_COMPARED_CHARACTERS], other[:_COMPARED_CHARACTERS]) >= _MIN_SOURCE_SIMILARITY


def _repeated_phrases(plan: Plan, sentences: Sequence[Span]) -> Iterator[Span]:
    @cache
    def source_loops_too(link_index: int) -> bool:
        source = _source_of(plan, link_index)
        return has_branches(source) or any(_phrase_loops(source))

    for start, end in sentences:
        for loop in _phrase_loops(plan.document.translation[start:end]):
            if not source_loops_too(index_at(plan.links, "target", start)):
                yield start + loop.end("phrase"), start + loop.end()


def _phrase_loops(text: str) -> Iterator[re.Match[str]]:
    last_probe = len(text) - _MIN_TIMES_OF_A_PHRASE * _PROBE_LENGTH
    if not any(_repeats_from(text, start) for start in range(0, last_probe + 1, _PROBE_LENGTH)):
        return
    for loop in _PHRASE_LOOP.finditer(text):
        phrase = loop["phrase"].strip()
        if not _has_letters(phrase) or size(loop[0]) < _MIN_LOOP_SIZE:
            continue
        min_times = _MIN_TIMES_OF_A_PHRASE if size(phrase) > _MAX_WORD_SIZE else _MIN_TIMES_OF_A_WORD
        if loop[0].count(phrase) >= min_times:
            yield loop


def _repeats_from(text: str, start: int) -> bool:
    """Whether what starts here is said again at once, and starts a third time nearby."""
    probe = text[start : start + _PROBE_LENGTH]
    # The phrase, a space on each side of it, and the probe again.
    again = text.find(probe, start + 1, start + _MAX_PHRASE + 2 + _PROBE_LENGTH)
    if again < 0 or not text.startswith(text[start:again].rstrip(), again):
        return False
    return text.count(probe, max(0, start - MAX_SENTENCE), start + MAX_SENTENCE) >= _MIN_TIMES_OF_A_PHRASE


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
