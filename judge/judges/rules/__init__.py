"""`rules`: deterministic checks that give the same records as an LLM, with no key and no network."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from judge.documents import Span, index_at, overlap
from judge.judges.grounding import name_segment
from judge.judges.rules import coverage, language, numbers, placeholders, repetition, terminology
from judge.judges.rules.finding import Stretch, finding
from judge.mqm import Judged, MqmError, Weights
from judge.windows.plan import Plan
from judge.windows.sentences import pieces

NOTICE = (
    "rules is not an LLM: it checks terms, numbers, tags, language and coverage, and cannot see meaning or style. "
    "For those, name a model: --judge openai:gpt-4o"
)


def judge(plan: Plan, lemmatizer: str) -> list[Judged]:
    """One verdict for each window of the plan."""
    document, windows = plan.document, plan.windows
    by_window: list[list[MqmError]] = [[] for _ in windows]
    for error in sorted(_bounded(plan, lemmatizer), key=lambda error: error.place or error.source_place or (0, 0)):
        side, position = ("target", error.start) if error.place else ("source", error.source_start)
        window = windows[index_at(windows, side, position or 0)]
        if error.end is not None and error.end > window.target[1]:
            span = document.translation[error.start : window.target[1]].rstrip()
            error = replace(error, span=span, end=(error.start or 0) + len(span))
        by_window[window.index].append(name_segment(error, document, window))
    return [Judged(tuple(errors)) for errors in by_window]


def _bounded(plan: Plan, lemmatizer: str) -> list[MqmError]:
    """No translation costs as much as none at all, which is a critical error for each sentence or segment.

    A loop can be any length, and untranslated prose that cannot be aligned is found once more as a gap. So in prose,
    the last critical errors that are not omissions give way.
    """
    document = plan.document
    if language.is_copy(document):
        copies = [segment.target for segment in document.segments]
        return [
            language.copied(document, span)
            for span in copies or _sentences(document.translation, document.source_lang, ())
        ]
    errors = list(_errors(plan, lemmatizer))
    if document.segments:
        return errors
    weights = Weights.parse("paper")
    excess = sum(map(weights.of, errors)) - weights.critical * len(
        _sentences(document.source, document.source_lang, ())
    )
    spare = [error for error in errors if error.severity == "critical" and error.type != "omission"]
    dropped = set(spare[:0:-1][: max(0, int(excess // weights.critical) + 1)])
    return [error for error in errors if error not in dropped]


def _errors(plan: Plan, lemmatizer: str) -> Iterator[MqmError]:
    document = plan.document
    sources = _sentences(document.source, document.source_lang, tuple(s.source for s in document.segments))
    targets = _sentences(document.translation, document.target_lang, tuple(s.target for s in document.segments))
    loops = repetition.loops(plan, targets)
    yield from _loop_errors(plan, loops, max(1, len(sources) // 4))
    yield from coverage.check(plan, loops)
    fresh = [span for span in targets if not _covered(span, loops)]
    foreign = list(language.check(plan, fresh, sources))
    yield from foreign

    # What is untranslated or repeated has been counted, whatever else is wrong inside it.
    lost = sorted(error.place for error in foreign if error.place and error.severity == "critical")
    links = [link for link in plan.links if link.source[0] < link.source[1] and link.target[0] < link.target[1]]
    reach = 0 if document.segments else 2
    stretches = [
        Stretch(
            link,
            document.source[slice(*link.source)],
            document.translation[slice(*link.target)],
            range(max(0, index - reach), min(len(links), index + reach + 1)),
        )
        for index, link in enumerate(links)
    ]
    skipped = [each.link for each in stretches if _covered(each.link.target, lost) or _covered(each.link.target, loops)]
    skipped_sources = [link.source for link in skipped]
    for error in (
        *numbers.check(document, stretches),
        *placeholders.check(document, stretches),
        *terminology.check(document, stretches, plan.occurrences, lemmatizer),
    ):
        if error.place and (_covered(error.place, loops) or _covered(error.place, lost)):
            continue
        if not (error.source_place and _covered(error.source_place, skipped_sources)):
            yield error


@lru_cache(maxsize=256)
def _sentences(text: str, language: str, segments: tuple[Span, ...]) -> list[Span]:
    return [
        (start + piece.start, start + piece.end)
        for start, end in segments or [(0, len(text))]
        for piece in pieces(text[start:end], language)
    ]


def _covered(span: Span, spans: list[Span]) -> bool:
    """Whether most of `span` lies in `spans`, which are in order."""
    index, inside = bisect_right(spans, span[0], key=lambda other: other[1]), 0
    while index < len(spans) and spans[index][0] < span[1]:
        inside += overlap(span, spans[index])
        index += 1
    return inside > 0.8 * (span[1] - span[0])


def _loop_errors(plan: Plan, loops: list[Span], most: int) -> Iterator[MqmError]:
    """One error for each window of a loop, up to `most`: a loop must not outweigh translating nothing."""
    for start, end in loops:
        first = bisect_right(plan.windows, start, key=lambda window: window.target[1])
        last = bisect_right(plan.windows, end - 1, key=lambda window: window.target[1])
        parts = [(max(start, w.target[0]), min(end, w.target[1])) for w in plan.windows[first : last + 1]]
        for part in [part for part in parts if plan.document.translation[slice(*part)].strip()][:most]:
            explanation = f"This repeats earlier text. The repetition runs for {end - start:,} characters."
            yield finding(plan.document, "addition", "critical", explanation, part)
