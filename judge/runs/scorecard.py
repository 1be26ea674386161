"""Penalties for each 1,000 source words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import regex

from judge import languages
from judge.assessments import Assessment
from judge.mqm import Severity
from judge.runs.decisions import Decision
from judge.runs.scoring import Scoring

# In any script, even romanised: a gate that was set for one of these must keep its meaning.
_LANGUAGES_BY_CHARACTER = {"zh", "yue", "ja", "th", "lo", "km", "my"}
_CHARACTER = regex.compile(r"[\p{L}\p{N}]")


def unit_of(language: str) -> str:
    if languages.base(language) in _LANGUAGES_BY_CHARACTER or languages.is_unspaced(language):
        return "characters"
    return "words"


def length(text: str, language: str) -> int:
    """Words that hold a letter or a digit. In languages without spaces, the letters and digits themselves."""
    if unit_of(language) == "characters":
        return len(_CHARACTER.findall(text))
    return sum(word.isalnum() or any(map(str.isalnum, word)) for word in text.split())


@dataclass(slots=True)
class Scorecard:
    """One judge on one system, mode and language pair, after any review. `length` is that of the source.

    `counts` and `penalties` are by category and severity.
    """

    judge: str
    system: str
    mode: str
    pair: str
    unit: str
    length: int = 0
    unjudged: int = 0
    waived: int = 0
    counts: dict[tuple[str, Severity], float] = field(default_factory=dict)
    penalties: dict[tuple[str, Severity], float] = field(default_factory=dict)

    @property
    def penalty(self) -> float | None:
        return None if self.unjudged else sum(self.penalties.values())

    @property
    def per_thousand(self) -> float | None:
        return None if self.penalty is None else self.scaled(self.penalty)

    def scaled(self, penalty: float) -> float:
        return 1000 * penalty / max(1, self.length)

    def count(self, severity: Severity) -> float:
        return sum(count for (_, each), count in self.counts.items() if each == severity)


def card_key(assessment: Assessment) -> tuple[str, str, str, str]:
    """The judge, system, mode and language pair of the scorecard that it counts towards."""
    document = assessment.document
    return assessment.judge, document.system, document.mode, f"{document.source_lang} → {document.target_lang}"


def scorecards(
    assessments: Sequence[Assessment], scoring: Scoring, decisions_on: Callable[[Assessment], Mapping[str, Decision]]
) -> list[Scorecard]:
    cards: dict[tuple[str, str, str, str], Scorecard] = {}
    sources = {(each.document.source, each.document.source_lang) for each in assessments}
    lengths = {source: length(*source) for source in sources}
    for assessment in assessments:
        document = assessment.document
        key = card_key(assessment)
        card = cards.setdefault(key, Scorecard(*key, unit_of(document.source_lang)))
        card.length += lengths[document.source, document.source_lang]
        card.unjudged += assessment.unjudged
        for error, share in scoring.standing(assessment, decisions_on(assessment)):
            cell = (error.category, error.severity)
            card.counts[cell] = card.counts.get(cell, 0) + share
            card.penalties[cell] = card.penalties.get(cell, 0) + share * scoring.weights.of(error)
            card.waived += error.waived
    return list(cards.values())
