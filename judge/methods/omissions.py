"""Charge an omission once, though a reply can repeat it and the windows around it can all see that it is missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.assessments import Judgement
from judge.documents import Span, Window, index_at, lies_within, overlap
from judge.methods.error_labels import names_an_omission
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.samples import combine


@dataclass(frozen=True, slots=True)
class _Omission:
    """`window` reported it, as its error at `position`."""

    window: int
    position: int
    error: MqmError
    place: Span

    def repeats(self, other: "_Omission") -> bool:
        """In one reply, two that only cite the same source in their explanations can be of different words."""
        have_words = bool(self.error.span and other.error.span)
        can_be_one = self.window != other.window or have_words or self.error.explanation == other.error.explanation
        is_covered = 2 * overlap(self.place, other.place) > self.place[1] - self.place[0]
        return can_be_one and is_covered and self.error.type == other.error.type


def charged_once(judgements: Sequence[Judgement]) -> tuple[Judgement, ...]:
    """With repeats, each sample of the document is taken by itself."""
    windows = [each.window for each in judgements]
    verdicts = {number: each.verdict for number, each in enumerate(judgements) if isinstance(each.verdict, Judged)}
    samples = {number: list(verdict.samples or (verdict,)) for number, verdict in verdicts.items()}
    changed = set()
    for turn in range(max(map(len, samples.values()), default=0)):
        errors = {number: own[turn].errors for number, own in samples.items() if turn < len(own)}
        for number, positions in _repeated(errors, windows).items():
            kept = tuple(error for position, error in enumerate(errors[number]) if position not in positions)
            samples[number][turn] = replace(samples[number][turn], errors=kept)
            changed.add(number)
    result = list(judgements)
    for number in changed:
        result[number] = replace(result[number], verdict=combine(samples[number]))
    return tuple(result)


def _repeated(errors: dict[int, tuple[MqmError, ...]], windows: Sequence[Window]) -> dict[int, set[int]]:
    """Their positions, by window. The word of the window that has the source counts first, then the gravest."""
    omissions = [
        _Omission(number, position, error, error.source_place)
        for number, own in errors.items()
        for position, error in enumerate(own)
        if error.source_place and names_an_omission(error.type)
    ]

    def precedence(each: _Omission) -> tuple[bool, int, int]:
        is_own = lies_within(each.place, windows[each.window].source)
        return is_own, SEVERITIES.index(each.error.severity), each.place[1] - each.place[0]

    charged_in: dict[int, list[_Omission]] = defaultdict(list)
    repeated: dict[int, set[int]] = defaultdict(set)
    for each in sorted(omissions, key=precedence, reverse=True):
        start, end = each.place
        holders = range(index_at(windows, "source", start), index_at(windows, "source", end - 1) + 1)
        if any(each.repeats(other) for holder in holders for other in charged_in[holder]):
            repeated[each.window].add(each.position)
        else:
            for holder in holders:
                charged_in[holder].append(each)
    return repeated
