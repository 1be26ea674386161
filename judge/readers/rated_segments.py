"""People's ratings of a segment, whichever file they come from."""

from dataclasses import dataclass, field

from judge.documents import Span

BEST_SCORE = 100


@dataclass(frozen=True, slots=True)
class HumanError:
    """`span` is in the segment's target, and None for a mark in the source or no mark at all."""

    category: str
    severity: str
    weight: float
    span: Span | None


@dataclass(frozen=True, slots=True)
class RatedSegment:
    """`raters` has everyone who rated the segment; an empty list is a clean rating."""

    system: str
    doc: str
    id: str
    source: str
    target: str
    raters: dict[str, list[HumanError]] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    """Each rater's score from 0 to 100, where the scheme has one, as ESA has."""

    def penalty_of(self, rater: str) -> float:
        """What the rater's score lacks of 100, or with no score the weights of the errors."""
        if rater in self.scores:
            return BEST_SCORE - self.scores[rater]
        return sum(error.weight for error in self.raters[rater])

    @property
    def score(self) -> float:
        """The mean of the raters' penalties."""
        return sum(map(self.penalty_of, self.raters)) / len(self.raters)
