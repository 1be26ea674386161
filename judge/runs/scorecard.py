"""Penalties for each 1,000 words, and the quality gate."""

from dataclasses import dataclass, field

import regex

from judge import languages
from judge.mqm import SEVERITIES, Category, Severity
from judge.runs.run import Run

_BY_CHARACTER = {"zh", "yue", "ja", "th", "lo", "km", "my"}
_CHARACTER = regex.compile(r"[\p{L}\p{N}]")


def length(text: str, language: str) -> tuple[int, str]:
    """Words that hold a letter or a digit. In languages without spaces, the letters and digits themselves."""
    if languages.base(language) in _BY_CHARACTER:
        return len(_CHARACTER.findall(text)), "characters"
    return sum(word.isalnum() or any(map(str.isalnum, word)) for word in text.split()), "words"


@dataclass(slots=True)
class Scorecard:
    """One judge on one system, mode and language pair, after any review. `length` is that of the source."""

    judge: str
    system: str
    mode: str
    pair: str
    unit: str
    length: int = 0
    documents: int = 0
    unjudged: int = 0
    counts: dict[tuple[Category, Severity], float] = field(default_factory=dict)
    penalties: dict[tuple[Category, Severity], float] = field(default_factory=dict)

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


@dataclass(frozen=True, slots=True)
class Gate:
    """Fails above a penalty for each 1,000 words, or on any error of a severity or worse."""

    fail_above: float | None = None
    fail_on: Severity | None = None

    def __bool__(self) -> bool:
        return self.fail_above is not None or self.fail_on is not None

    def verdict(self, card: Scorecard, run: Run) -> str:
        """`pass`, or what starts with `fail` or `incomplete`. Empty for a complete card with no gate."""
        if card.per_thousand is None or run.missing_shards:
            return "incomplete"
        if self.fail_above is not None and round(card.per_thousand, 9) > self.fail_above:
            return f"fail: above {self.fail_above:g}"
        for severity in reversed(SEVERITIES[SEVERITIES.index(self.fail_on) :] if self.fail_on else ()):
            if count := card.count(severity):
                return f"fail: {count:g} {severity}"
        return "pass" if self else ""


def gate_of(run: Run) -> Gate:
    return Gate(run.settings.get("fail_above"), run.settings.get("fail_on"))


def scorecards(run: Run) -> list[Scorecard]:
    cards: dict[tuple[str, str, str, str], Scorecard] = {}
    lengths: dict[str, tuple[int, str]] = {}
    for assessment in run.assessments:
        document = assessment.document
        if document.source not in lengths:
            lengths[document.source] = length(document.source, document.source_lang)
        size, unit = lengths[document.source]
        key = (assessment.judge, document.system, document.mode, f"{document.source_lang} → {document.target_lang}")
        card = cards.setdefault(key, Scorecard(*key, unit))
        card.length += size
        card.documents += 1
        card.unjudged += len(assessment.judgements) - assessment.judged
        for error, share in run.scoring.standing(assessment, run.decisions_on(assessment)):
            cell = (error.category, error.severity)
            card.counts[cell] = card.counts.get(cell, 0) + share
            card.penalties[cell] = card.penalties.get(cell, 0) + share * run.scoring.weights.of(error)
    return list(cards.values())
