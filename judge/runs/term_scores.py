"""Each system's scores on each term: the rows of `term_scores.csv`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.assessments import Assessment
from judge.documents import Span
from judge.grouping import grouped
from judge.mqm import Judged
from judge.runs.scoring import Scoring
from judge.runs.term_uses import DocumentTerms, TermCounts

SEPARATOR = " | "
_MOST_WORDINGS = 3


class TermFault(NamedTuple):
    """A window that has errors on a term or lacks its rendering, with the term's spans and the errors' ids."""

    document: str
    judge: str
    window: int
    spans: list[Span]
    errors: list[str]


@dataclass(slots=True)
class TermScore:
    """Over the windows that the judge has judged, before review. With repeats, an error counts as its share."""

    judge: str
    system: str
    mode: str
    direction: str
    term: str
    occurrences: int = 0
    approved: int = 0
    errors: float = 0
    penalty: float = 0
    wordings: list[str] = field(default_factory=list)
    renderings: tuple[str, ...] = ()
    faults: list[TermFault] = field(default_factory=list)

    @property
    def written(self) -> list[str]:
        """The commonest wordings."""
        return [wording for wording, _ in Counter(self.wordings).most_common(_MOST_WORDINGS)]

    def row(self, with_errors: bool) -> list[object]:
        names = [self.judge, self.system, self.mode, self.direction, self.term]
        errors = [self.errors, self.penalty] if with_errors else [None, None]
        texts = [SEPARATOR.join(self.written), SEPARATOR.join(self.renderings)]
        return [*names, self.occurrences, self.approved, *errors, *texts]


def pooled(scores: Sequence[TermScore]) -> TermScore:
    """Several scores of one term as one, under the names of the first."""
    first = scores[0]
    total = TermScore(first.judge, first.system, first.mode, first.direction, first.term)
    for name in ("occurrences", "approved", "errors", "penalty"):
        setattr(total, name, sum(getattr(each, name) for each in scores))
    total.wordings = [wording for each in scores for wording in each.wordings]
    total.renderings = tuple({text: None for each in scores for text in each.renderings})
    total.faults = [fault for each in scores for fault in each.faults]
    return total


def term_scores(assessments: Sequence[Assessment], scoring: Scoring, counts: TermCounts) -> list[TermScore]:
    """Within each judge, system, mode and direction, the highest penalty is first."""
    tables: dict[tuple[str, str, str, str], dict[str, TermScore]] = {_names(each): {} for each in assessments}
    for alike in grouped(
        assessments, lambda each: (each.document.id, *(one.window for one in each.judgements))
    ).values():
        terms = DocumentTerms(alike[0], counts)
        for assessment in alike:
            _add_document(tables[_names(assessment)], assessment, terms, scoring)
    return [score for scores in tables.values() for score in sorted(scores.values(), key=_worst_first)]


def _names(assessment: Assessment) -> tuple[str, str, str, str]:
    document = assessment.document
    return assessment.judge, document.system, document.mode, document.direction


def _add_document(scores: dict[str, TermScore], assessment: Assessment, terms: DocumentTerms, scoring: Scoring) -> None:
    def score_of(term: str) -> TermScore:
        return scores.get(term) or scores.setdefault(term, TermScore(*_names(assessment), term))

    ids = iter(assessment.error_ids)
    for judgement, uses in zip(assessment.judgements, terms.by_window, strict=True):
        if not isinstance(judgement.verdict, Judged):
            continue
        for use in uses:
            score = score_of(use.term.source)
            score.occurrences += len(use.places)
            score.approved += use.approved
            score.renderings = tuple(dict.fromkeys(score.renderings + use.term.approved))
        tied = terms.terms_of(judgement.errors, judgement.window)
        counted = list(scoring.counted(judgement))
        # With repeats, the samples' errors count and the merged ones are shown.
        entries = (
            terms.terms_of([error for error, _ in counted], judgement.window) if judgement.verdict.samples else tied
        )
        for (error, share), term in zip(counted, entries, strict=True):
            if term:
                score = score_of(term)
                score.errors += share
                score.penalty += share * scoring.weights.of(error)
                score.wordings += [" ".join(error.span.split())] if error.place else []
        named = [(term, next(ids)) for term in tied]
        for term in dict.fromkeys([*filter(None, tied), *(use.term.source for use in uses if use.is_missed)]):
            spans = [place for use in uses if use.term.source == term for place in use.places]
            errors = [id for of_term, id in named if of_term == term]
            fault = TermFault(assessment.document.id, assessment.judge, judgement.window.index, spans, errors)
            score_of(term).faults.append(fault)


def _worst_first(score: TermScore) -> tuple[float, int, str]:
    return -score.penalty, score.approved - score.occurrences, score.term
