"""The data of `report.html`: an index of the run, and its documents in chunks."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from judge import languages
from judge.ceiling import WAIVED
from judge.documents import Document
from judge.mqm import PAPER_WEIGHTS, SEVERITIES
from judge.report import page_scores
from judge.report.page_audit import PageAudit, page_audit
from judge.report.page_chunks import ChunkBuilder, PageChunk
from judge.report.page_records import FIELDS, PageCard, PageChange, PageEntry, PageKind, PageRanking
from judge.results.results import Results
from judge.reviews.conflicts import withdrawals
from judge.runs.changes import Change
from judge.runs.decisions import Decision, reviewed_errors
from judge.runs.run import Run
from judge.stats.grouping import grouped
from judge.tables.labels import direction_name

_RIGHT_TO_LEFT_SCRIPTS = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}
# A browser keeps decisions under a document's fingerprint: another length would set them aside.
_FINGERPRINT_BYTES = 8


@dataclass(frozen=True, slots=True)
class PageGate:
    fail_above: float | None
    fail_on: str | None
    shards_missing: bool
    rows_skipped: bool
    judges: list[str]


@dataclass(frozen=True, slots=True)
class PageChanges:
    since: str
    unknown: int
    errors: list[PageChange]


@dataclass(frozen=True, slots=True, kw_only=True)
class PageIndex:
    fields: dict[str, list[str]]
    """For each kind of record, the names of its values."""
    folder_id: str | None
    date: str | None
    judges: list[str]
    system_names: list[tuple[str, str]]
    judge_names: list[tuple[str, str]]
    direction_names: dict[str, str]
    right_to_left: list[str]
    typology: list[tuple[str, tuple[str, ...]]]
    kinds: list[PageKind]
    weights: str
    points: list[tuple[str, list[float]]]
    ceiling_points: dict[str, float]
    """What an error of each severity takes up under the ceiling."""
    waived_notice: str
    gate: PageGate
    cards: list[PageCard]
    rankings: list[PageRanking]
    ranking_notes: list[str]
    digits: int
    entries: list[PageEntry]
    decisions: list[dict[str, Any]]
    """The withdrawals, by which the page knows a stale decision in a browser, and then those in force."""
    lapsed: list[dict[str, Any]]
    changes: PageChanges | None
    audit: PageAudit | None


@dataclass(frozen=True, slots=True)
class PageData:
    index: PageIndex
    chunks: list[PageChunk]


def page_data(results: Results) -> PageData:
    run = results.run
    tallies = page_scores.Tallies(run.scoring)
    builder = ChunkBuilder(tallies, run.changes)
    entries = _entries(results, tallies, builder)
    settings, changes = run.settings_record, run.changes
    index = PageIndex(
        fields=FIELDS,
        folder_id=run.folder_id,
        date=run.date,
        judges=list(run.judges),
        system_names=list(run.names.systems.items()),
        judge_names=list(run.names.judges.items()),
        direction_names={each.direction: direction_name(each.direction) for each in run.documents},
        right_to_left=_right_to_left_languages(run.documents),
        typology=page_scores.offered_types(run),
        kinds=tallies.kinds,
        weights=str(run.scoring.weights),
        points=page_scores.points_by_type(run, tallies.kinds),
        ceiling_points={severity: PAPER_WEIGHTS.points(severity) for severity in SEVERITIES},
        waived_notice=WAIVED,
        gate=PageGate(
            settings.fail_above, settings.fail_on, bool(run.missing_shards), run.rows_skipped, run.gated_judges
        ),
        cards=page_scores.page_cards(run),
        rankings=page_scores.page_rankings(results),
        ranking_notes=[results.uncertainty_note, *results.coverage_notes],
        digits=results.digits,
        entries=entries,
        decisions=_as_json([*withdrawals(run.review), *_decisions_in_force(run)]),
        lapsed=_as_json(run.lapsed),
        changes=PageChanges(changes.since, changes.unknown, list(map(_change, changes.errors))) if changes else None,
        audit=page_audit(run),
    )
    return PageData(index, builder.chunks)


def _entries(results: Results, tallies: page_scores.Tallies, builder: ChunkBuilder) -> list[PageEntry]:
    run = results.run
    by_document = grouped(run.assessments, lambda each: each.document.id)
    scores = page_scores.page_scores(results, tallies)
    entries = []
    for document in _by_source(run.documents):
        assessments = sorted(by_document[document.id], key=lambda each: results.judges.index(each.judge))
        chunk, place_in_chunk = builder.add(document, assessments)
        entry = PageEntry(
            system=document.system,
            mode=document.mode,
            direction=document.direction,
            doc=document.doc,
            file=Path(document.file).name,
            source_lang=document.source_lang,
            target_lang=document.target_lang,
            fingerprint=_fingerprint(document),
            chunk=chunk,
            place_in_chunk=place_in_chunk,
            scores=[scores[each.judge, document.id] for each in assessments],
        )
        entries.append(entry)
    return entries


def _by_source(documents: Sequence[Document]) -> list[Document]:
    """With all translations of a source together, so that they mostly share a chunk, which holds the source once."""
    groups = grouped(documents, lambda each: (each.direction, each.doc))
    return [document for group in groups.values() for document in group]


def _fingerprint(document: Document) -> str:
    """Not from the weights or the verdicts: decisions should outlive a new report and a resumed run."""
    texts = to_json([document.source, document.translation])
    return hashlib.blake2s(texts, digest_size=_FINGERPRINT_BYTES).hexdigest()


def _decisions_in_force(run: Run) -> list[Decision]:
    """Without those that wait for an error which this run does not have."""
    in_force = []
    for assessment in run.assessments:
        if decisions := run.decisions_on(assessment):
            in_force += [decisions[each.id] for each in reviewed_errors(assessment, decisions) if each.action]
    return in_force


def _as_json(decisions: Iterable[Decision]) -> list[dict[str, Any]]:
    return [decision.model_dump(mode="json", exclude_none=True) for decision in decisions]


def _change(change: Change) -> PageChange:
    error = change.error
    return PageChange(
        change=change.change,
        judge=change.judge,
        document=change.document,
        id=change.id,
        where=change.where,
        severity=error.severity,
        type=error.type,
        span=error.span,
        explanation=error.explanation,
        rejected=change.rejected,
        source=change.source,
        translation=change.translation,
        now=change.now,
    )


def _right_to_left_languages(documents: Sequence[Document]) -> list[str]:
    tags = {each.source_lang for each in documents} | {each.target_lang for each in documents}
    return sorted(tag for tag in tags if languages.script(tag) in _RIGHT_TO_LEFT_SCRIPTS)
