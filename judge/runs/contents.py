"""What a run holds, and all that follows from it."""

import hashlib
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from pydantic_core import to_json

from judge.accounts import Account, added_up, known_sum
from judge.assessments import Assessment
from judge.display_names import DisplayNames
from judge.documents import Document
from judge.mqm import Failed, Measure, Severity, Typology, Weights
from judge.options import Aggregate
from judge.runs.audit_records import Audit
from judge.runs.changes import Changes
from judge.runs.decisions import Decision
from judge.runs.gate import Gate, GateResult
from judge.runs.records import CONSENSUS, JudgeRecord, RunSettings
from judge.runs.review_log import Review
from judge.runs.scorecard import Scorecard, scorecards
from judge.runs.scoring import Scoring
from judge.settings import Settings
from judge.signature import joint_signature

if TYPE_CHECKING:
    from judge.runs.term_scores import TermScore

_TERM_COLUMNS = "judge system mode direction term occurrences approved errors penalty written renderings".split()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RunContents:
    assessments: tuple[Assessment, ...]
    judge_records: Mapping[str, JudgeRecord]
    settings_record: RunSettings = field(default_factory=RunSettings)
    review: Review = field(default_factory=Review)
    audit: Audit | None = None
    """How its sample for a person is drawn, and her checks."""
    changes: Changes | None = None
    """What is fixed, new and still open since an earlier run, if it was compared with one."""
    earlier_spending: Mapping[str, Account] = field(default_factory=dict)
    """What the commands before the last spent on this run's folder, by judge, on judges that it no longer has too."""
    date: str | None = None
    """When the verdicts were given, as ISO 8601 with the zone, if that is known."""
    folder_id: str | None = None
    """A random name that the run's folder gets when it is first written, and keeps. None without a folder."""
    term_counts: ChainMap[str, list[int]] = field(default_factory=ChainMap)
    """What `scored_terms` has looked up, over what the folder knew. Looking for renderings is slow, so it is kept."""

    def rescored(
        self,
        *,
        weights: str | None = None,
        aggregate: Aggregate | None = None,
        fail_above: float | None = None,
        fail_on: Severity | None = None,
        seed: int | None = None,
    ) -> Self:
        """The same verdicts under other weights, another gate or another seed. What is not given stays."""
        given = Settings.of(weights=weights, aggregate=aggregate, fail_above=fail_above, fail_on=fail_on, seed=seed)
        return self.with_settings(**given.as_given())

    def with_settings(self, **changed: object) -> Self:
        return replace(self, settings_record=self.settings_record.changed(**changed))

    @cached_property
    def judges(self) -> dict[str, dict[str, Any]]:
        """Each judge's method, usage and cost, as in `run.json`."""
        return {name: record.as_json() for name, record in self.judge_records.items()}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """As in `run.json`."""
        return self.settings_record.model_dump(mode="json")

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring(Weights.parse(self.settings_record.weights), self.settings_record.aggregate)

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        return tuple({assessment.document.id: assessment.document for assessment in self.assessments}.values())

    @cached_property
    def unjudged(self) -> int:
        """The number of windows that failed or were not asked, over all judges."""
        return sum(assessment.unjudged for assessment in self.assessments)

    @property
    def missing_shards(self) -> list[str]:
        return list(self.settings_record.missing_shards)

    @property
    def rows_skipped(self) -> bool:
        return any(document.skipped_rows for document in self.documents)

    @property
    def complete(self) -> bool:
        return not self.unjudged and not self.missing_shards

    @property
    def consensus_votes(self) -> int | None:
        """How many judges make the run's consensus, if it has one."""
        record = self.judge_records.get(CONSENSUS)
        parameters = record.signature.parameter_values() if record else {}
        return int(parameters["votes"]) if "votes" in parameters else None

    @cached_property
    def gated_judges(self) -> list[str]:
        """A consensus is made so that one judge's slip fails nothing, so it passes or fails in its members' place.

        In a joined run, a judge who has no vote, or has documents that the consensus lacks, still counts.
        """
        documents = {
            name: {each.document.id for each in self.assessments if each.judge == name} for name in self.judges
        }
        votes = ((member, name) for name, record in self.judge_records.items() for member in record.members)
        spoken_for = {member for member, name in votes if documents.get(member, set()) <= documents[name]}
        return [name for name in self.judges if name not in spoken_for]

    def measure(self, judge: str) -> Measure:
        """The score that is this judge's result."""
        return "quality" if self.judge_records[judge].signature.result == "quality" else "mqm"

    @property
    def seed(self) -> int:
        return self.settings_record.seed

    @property
    def names(self) -> DisplayNames:
        """Those under which tables and plots show its systems and judges."""
        return self.settings_record.names

    def with_names(self, names: DisplayNames) -> Self:
        """These over the display names that it has. Raises `InputError` if two would look alike."""
        shown = self.names.updated(names).limited_to((each.system for each in self.documents), self.judges)
        return self.with_settings(names=shown)

    @property
    def sample_notes(self) -> list[str]:
        """What every table of a run that was made with `--sample` must say."""
        if sample := self.settings_record.sampled:
            return [f"This is a sample: {sample.description}."]
        parts = self.settings_record.sampled_parts
        return [f"This includes a sample: {part.run} has {part.sample.description}." for part in parts]

    @property
    def accounts(self) -> dict[str, Account]:
        """Each judge's calls, tokens and dollars in the last command."""
        return {name: record.account for name, record in self.judge_records.items()}

    @property
    def cost(self) -> float | None:
        """Dollars over all judges in the last command, or None if one has no price."""
        return sum(self.accounts.values(), Account()).cost

    @property
    def total_cost(self) -> float | None:
        """The same over all the commands that wrote to the run's folder."""
        return sum(added_up(self.earlier_spending, self.accounts).values(), Account()).cost

    @property
    def keeping_judges(self) -> set[str]:
        """Those that have verdicts which `--since` kept."""
        return {each.judge for each in self.assessments if any(judgement.kept for judgement in each.judgements)}

    def verdict_cost(self, judge: str) -> float | None:
        """Dollars, whichever command paid them. None with no price, for a user's function, and for kept verdicts."""
        record = self.judge_records[judge]
        if record.members:
            return known_sum(*map(self.verdict_cost, record.members))
        is_unknown = judge in self.keeping_judges or record.signature.judge.startswith("python:")
        return None if is_unknown else known_sum(record.account.cost, record.account.reused)

    @cached_property
    def typology(self) -> Typology:
        """The judges' categories and types, and after them any other category that an error has."""
        judgements = (judgement for assessment in self.assessments for judgement in assessment.judgements)
        used = [error.category for judgement in judgements for error in judgement.errors]
        used += [decision.category for decision in self.decisions if decision.confirms]
        typology = Typology({})
        for record in self.judge_records.values():
            typology = typology.joined(record.typology)
        return typology.joined(Typology(dict.fromkeys(used, ())))

    @property
    def signature(self) -> str:
        """One line that names all that decides the scores."""
        signatures = [record.signature for record in self.judge_records.values()]
        scoring = {"weights": str(self.scoring.weights)}
        if any(signature.repeats not in (None, 1) for signature in signatures):
            scoring["aggregate"] = self.scoring.aggregate
        if sample := self.settings_record.sampled:
            scoring["sample"] = sample.signature
        if parts := self.settings_record.sampled_parts:
            scoring["includes_samples"] = "+".join(part.sample.signature for part in parts)
        if self.settings_record.shard:
            scoring["shard"] = self.settings_record.shard
        judgements = [judgement for assessment in self.assessments for judgement in assessment.judgements]
        if kept := sum(judgement.kept for judgement in judgements):
            scoring["since"] = f"{self.settings_record.since or 'earlier'}(kept={kept}/{len(judgements)})"
        return joint_signature(signatures, scoring)

    @cached_property
    def state(self) -> str:
        """A hash that changes with anything that an export shows."""
        texts = [(document.source, document.translation) for document in self.documents]
        gate = self.settings_record.fail_above, self.settings_record.fail_on
        shown = to_json([self.date, self.signature, gate, self.review, self.score_rows, texts])
        return hashlib.sha256(shown).hexdigest()

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self.review.decisions

    @property
    def lapsed(self) -> tuple[Decision, ...]:
        """Decisions that no longer apply, as their text has changed."""
        return self.review.lapsed

    @cached_property
    def _decisions(self) -> Mapping[tuple[str, str], Mapping[str, Decision]]:
        return self.review.results()

    def decisions_on(self, assessment: Assessment) -> Mapping[str, Decision]:
        return self._decisions.get((assessment.judge, assessment.document.id), {})

    @cached_property
    def score_rows(self) -> list[dict[str, Any]]:
        """The rows of `scores.csv`."""
        decisions_on = self.decisions_on if self.decisions or self.lapsed else lambda _: None
        return [
            self.scoring.row(each, decisions_on(each)) | {"domain": each.document.domain} for each in self.assessments
        ]

    def marks_terms(self, judge: str) -> bool:
        """Whether it has the category. Under `esa`, errors have none."""
        return "terminology" in self.judge_records[judge].typology.types

    @cached_property
    def has_terms(self) -> bool:
        return any(judgement.window.terms for each in self.assessments for judgement in each.judgements)

    @cached_property
    def scored_terms(self) -> "list[TermScore]":
        # Imported here, as opening a run should not wait for the matchers.
        from judge.runs.term_scores import term_scores

        return term_scores(self.assessments, self.scoring, self.term_counts) if self.has_terms else []

    @property
    def term_table(self) -> list[list[object]]:
        """The header and the rows of `term_scores.csv`."""
        return [list(_TERM_COLUMNS), *(each.row(self.marks_terms(each.judge)) for each in self.scored_terms)]

    @cached_property
    def scorecards(self) -> list[Scorecard]:
        """One for each judge, system, mode and language pair, after any review."""
        return scorecards(self.assessments, self.scoring, self.decisions_on)

    @property
    def waiver_note(self) -> str | None:
        """For a scorecard, whose counts would otherwise not add up to its penalty."""
        count = sum(card.waived for card in self.scorecards)
        reason = "They are counted, and cost nothing: their documents reached the judge's ceiling."
        return f"Waived errors: {count:,}. {reason}" if count else None

    @cached_property
    def gate(self) -> GateResult:
        """The result of `fail_above` and `fail_on`, after any review."""
        gate = Gate(self.settings_record.fail_above, self.settings_record.fail_on)
        return gate.apply(self.scorecards, self.gated_judges, bool(self.missing_shards), self.rows_skipped)

    def failures(self) -> Iterator[tuple[str, Failed]]:
        """Each failed window's judge and verdict."""
        for assessment in self.assessments:
            for judgement in assessment.judgements:
                if isinstance(judgement.verdict, Failed):
                    yield assessment.judge, judgement.verdict
