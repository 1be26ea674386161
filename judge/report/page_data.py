"""What the page's script knows of a run, as `page/run.js` reads it.

It is lines of JSON, of which the last is the index. A line refers to another by its offset in bytes, so the page parses
a document only when it is opened, and a source or a term that many share is there once.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from pydantic_core import to_json

from judge import ceiling, languages
from judge.assessments import Assessment, Judgement
from judge.audits.sample import audit_progress
from judge.documents import Document, Term
from judge.grouping import grouped
from judge.mqm import OTHER, PAPER_WEIGHTS, SEVERITIES, Failed, Judged, Pending
from judge.results.account_tables import locale_table
from judge.results.results import Results
from judge.results.scores import DocumentScore
from judge.runs.changes import Change, Changes
from judge.runs.decisions import Decision, ReviewedError, fits, reviewed_errors, unreviewed_errors
from judge.runs.run import Run
from judge.runs.scorecard import card_key
from judge.runs.term_scores import pooled
from judge.tables.labels import direction_name, mode_name
from judge.terminology.term_tables import TermFindings

Record = dict[str, Any]

_RIGHT_TO_LEFT_SCRIPTS = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}
# A browser keeps decisions under a document's fingerprint: another length would set them aside.
_FINGERPRINT_BYTES = 8


class PageData:
    """`content` has no `<`, so that no text can end its script element or open a comment."""

    def __init__(self, results: Results, is_blind: bool) -> None:
        self._is_blind = is_blind
        self._results = results
        self._run = run = results.run
        self.content = bytearray()
        self._offsets: dict[bytes, int] = {}
        # By identity: windows share their terms, and writing each term again would be slow.
        self._term_offsets: dict[int, int] = {}
        self._kinds: dict[tuple[str, str, str, bool], int] = {}
        self._cards = {(card.judge, card.system, card.mode, card.pair): n for n, card in enumerate(run.scorecards)}
        changes = run.changes.errors if run.changes else ()
        self._changes = {(each.judge, each.document, each.id): each for each in changes if each.change != "fixed"}
        self.files = _file_names(run.documents)
        self._documents_by_file = grouped(run.documents, lambda each: each.file)
        self.index = self._index(self._entries())
        self._store(self.index)

    def _store(self, value: object) -> int:
        line = to_json(value).replace(b"<", b"\\u003c")
        digest = hashlib.blake2b(line).digest()
        if digest not in self._offsets:
            self._offsets[digest] = len(self.content)
            self.content += line + b"\n"
        return self._offsets[digest]

    def _index(self, entries: list[Record]) -> Record:
        run = self._run
        settings = run.settings_record
        kinds = [dict(zip(("category", "type", "severity", "waived"), kind, strict=True)) for kind in self._kinds]
        # A reviewer can add an error to any category, even to one that came with no types.
        typology = [(category, types or (OTHER,)) for category, types in run.typology.types.items()]
        types = {type for _, type, _, _ in self._kinds} | {decision.type for decision in run.decisions}
        types.update(type for _, offered in typology for type in offered)
        tags = {tag for each in run.documents for tag in (each.source_lang, each.target_lang)}
        card_fields = ("judge", "system", "mode", "pair", "unit", "length", "unjudged")
        is_by_locale = locale_table(run) is not None
        return {
            "folder_id": run.folder_id,
            "judges": list(run.judges),
            "names": {
                "system": list(run.names.systems.items()),
                "judge": list(run.names.judges.items()),
                "mode": [(mode, mode_name(mode)) for mode in self._results.modes],
            },
            "shard": settings.shard,
            "is_by_locale": is_by_locale,
            "is_one_delivery": is_by_locale or len({(card.system, card.mode) for card in run.scorecards}) == 1,
            "directions": {each.direction: direction_name(each.direction) for each in run.documents},
            "right_to_left": sorted(tag for tag in tags if languages.script(tag) in _RIGHT_TO_LEFT_SCRIPTS),
            "typology": typology,
            "kinds": kinds,
            "points": [
                (type, [run.scoring.weights.points(each, type) for each in SEVERITIES]) for type in sorted(types)
            ],
            "ceiling": {"points": {each: PAPER_WEIGHTS.points(each) for each in SEVERITIES}, "notice": ceiling.WAIVED},
            "gate": {
                "fail_above": settings.fail_above,
                "fail_on": settings.fail_on,
                "is_set": run.gate.is_set,
                "judges": run.gated_judges,
                "shards_missing": bool(run.missing_shards),
                "rows_skipped": run.rows_skipped,
            },
            "cards": [{name: getattr(card, name) for name in card_fields} for card in run.scorecards],
            "digits": self._results.digits,
            "entries": entries,
            "log": _decisions(_log_in_force(run)),
            "lapsed": _decisions(run.lapsed),
            "changes": run.changes and _changes(run.changes),
            "audit": _audit(run) | {"hides_judge": self._is_blind},
            "terms": self._store(list(self._terms())) if run.has_terms and not self._is_blind else None,
        }

    def _terms(self) -> Iterator[Record]:
        """One for each direction and term. Its scores are lists, as they are many, and its places are stored apart."""
        doubts = {(total.direction, total.term): reason for total, reason in TermFindings(self._run).doubtful()}
        names = ("judge", "system", "mode", "occurrences", "approved", "errors", "penalty", "written")
        for key, scores in grouped(self._run.scored_terms, lambda each: (each.direction, each.term)).items():
            total = pooled(scores)
            yield {
                "direction": total.direction,
                "term": total.term,
                "doubt": doubts.get(key),
                "renderings": total.renderings,
                "scores": [[getattr(each, name) for name in names] for each in scores],
                "places": self._store(total.faults),
            }

    def _entries(self) -> list[Record]:
        """All translations of a source stand together, and a document's judges are in the order of the tables."""
        run, results = self._run, self._results
        judged = sorted(
            zip(run.assessments, results.documents, strict=True), key=lambda pair: results.judges.index(pair[0].judge)
        )
        by_document = grouped(judged, lambda pair: pair[0].document.id)
        by_source = grouped(run.documents, lambda each: (each.direction, each.doc))
        return [
            self._entry(each, by_document[each.id]) | {"name": self._name(each, has_rivals=len(group) > 1)}
            for group in by_source.values()
            for each in group
        ]

    def _name(self, document: Document, has_rivals: bool) -> str:
        """A whole file goes by its own name. `doc` is the source's, and so ties rival translations together."""
        is_whole_file = document.file and len(self._documents_by_file[document.file]) == 1
        return self.files[document.file] if is_whole_file and not has_rivals else document.doc

    def _entry(self, document: Document, judged: Sequence[tuple[Assessment, DocumentScore]]) -> Record:
        in_full = {
            "source": self._store(document.source),
            "translation": document.translation,
            "segments": [
                _given(id=each.id, source=each.source, target=each.target, line=each.line) for each in document.segments
            ],
            "assessments": [self._assessment(assessment) for assessment, _ in judged],
        }
        # Not from the weights or the verdicts: decisions should outlive a new report and a resumed run.
        texts = to_json([document.source, document.translation])
        names = ("id", "system", "mode", "direction", "doc", "source_lang", "target_lang")
        return {name: getattr(document, name) for name in names} | {
            "file": self.files.get(document.file),
            "fingerprint": hashlib.blake2s(texts, digest_size=_FINGERPRINT_BYTES).hexdigest(),
            "at": self._store(in_full),
            "scores": [self._score(*pair) for pair in judged],
        }

    def _score(self, assessment: Assessment, scored: DocumentScore) -> Record:
        """Before review. With `compared`, it is part of its system's mean."""
        return {
            "card": self._cards[card_key(assessment)],
            "mqm": None if math.isnan(scored.scores.mqm) else scored.scores.mqm,
            "unjudged": assessment.unjudged,
            "errors": sum(len(each.errors) for each in assessment.judgements) + len(self._confirmed(assessment)),
            "tally": self._tally(assessment.judgements),
            "compared": scored.task in self._results.compared_tasks,
        }

    def _tally(self, judgements: Iterable[Judgement]) -> list[tuple[int, float]]:
        """Kinds of error, as places in the index's list, each with how much of it counts."""
        counts: dict[int, float] = {}
        for judgement in judgements:
            for error, share in self._run.scoring.counted(judgement):
                kind = (error.category, error.type, error.severity, error.waived)
                place = self._kinds.setdefault(kind, len(self._kinds))
                counts[place] = counts.get(place, 0) + share
        return list(counts.items())

    def _assessment(self, assessment: Assessment) -> Record:
        sentences = () if assessment.document.segments else assessment.passages().links
        about = (assessment.judge, assessment.document.id)
        confirmed = self._confirmed(assessment)
        return {
            "windows": self._store([self._window(judgement) for judgement in assessment.judgements]),
            "passages": self._store([{"source": each.source, "target": each.target} for each in sentences]),
            "errors": [_error(each, self._changes.get((*about, each.id))) for each in unreviewed_errors(assessment)]
            + [_error(each, self._changes.get((*about, each.id))) | {"carried": True} for each in confirmed],
        }

    def _confirmed(self, assessment: Assessment) -> list[ReviewedError]:
        """The judge's errors of an earlier run that stand by a person's word alone."""
        decisions = self._run.decisions_on(assessment)
        own = reviewed_errors(assessment, decisions)[len(assessment.error_ids) :] if decisions else []
        return [each for each in own if each.action != "add"]

    def _window(self, judgement: Judgement) -> Record:
        """With repeats, `sample_tally` counts until one of the window's merged errors is decided."""
        window, verdict = judgement.window, judgement.verdict
        return _given(
            source=window.source,
            target=window.target,
            terms=[self._term(term) for term in window.terms],
            gap=window.gap,
            excerpt=judgement.context is not None,
            kept=judgement.kept,
            why_unjudged=isinstance(verdict, Failed | Pending) and f"{type(verdict).__name__}: {verdict.reason}",
            sample_tally=isinstance(verdict, Judged) and bool(verdict.samples) and self._tally([judgement]),
        )

    def _term(self, term: Term) -> int:
        if id(term) not in self._term_offsets:
            avoided = term.forbidden + term.deprecated
            record = {"source": term.source, "approved": term.approved, "avoided": avoided, "note": term.note}
            self._term_offsets[id(term)] = self._store(record)
        return self._term_offsets[id(term)]


def _file_names(documents: Iterable[Document]) -> dict[str, str]:
    """Without the folders that all files share, as reports are passed on."""
    paths = {each.file: PurePath(each.file) for each in documents if each.file}
    folders = [set(path.parents) for path in paths.values()]
    shared_depth = max((len(each.parts) for each in set.intersection(*folders)), default=0) if paths else 0
    return {file: "/".join(path.parts[shared_depth:]) for file, path in paths.items()}


def _given(**values: object) -> Record:
    """Without what is None or False: a large run has a hundred thousand records, in which most fields are."""
    return {name: value for name, value in values.items() if value is not None and value is not False}


def _error(found: ReviewedError, change: Change | None) -> Record:
    error = found.error
    return _given(
        id=found.id,
        window=found.window,
        target=error.place,
        source=error.source_place,
        span=None if error.place else error.span,
        segment=error.segment,
        severity=error.severity,
        category=error.category,
        type=error.type,
        explanation=error.explanation,
        suggestion=error.suggestion,
        doubt=error.doubt,
        share=None if error.share == 1 else error.share,
        waived=error.waived,
        change=change and change.change,
        raised_again=change and change.raised_again,
    )


def _log_in_force(run: Run) -> Iterator[Decision]:
    """Without the decisions that wait for an error which this run does not have."""
    by_document = grouped(run.review.log, lambda each: (each.judge, each.document))
    for assessment in run.assessments:
        entries = by_document.get((assessment.judge, assessment.document.id), [])
        ids = {each.id for each in reviewed_errors(assessment, run.decisions_on(assessment))} if entries else ()
        for entry in entries:
            if entry.action == "add":
                if fits(entry, assessment):
                    yield entry
            elif entry.action == "withdraw" or entry.error in ids:
                yield entry.changed(passage=None)


def _decisions(decisions: Iterable[Decision]) -> list[Record]:
    return [decision.model_dump(mode="json", exclude_none=True, exclude={"lapsed"}) for decision in decisions]


def _changes(changes: Changes) -> Record:
    """Each names its error as a decision does."""
    errors = []
    for change in changes.errors:
        names = ("change", "judge", "document", "where", "rejected", "source", "translation", "now")
        about = {name: getattr(change, name) for name in names}
        described = {name: getattr(change.error, name) for name in ("severity", "type", "span", "explanation")}
        errors.append(_given(error=change.id, **about, **described))
    return {"since": changes.since, "unknown": changes.unknown, "errors": errors}


def _audit(run: Run) -> Record:
    """The sample has every system's first window, then every second one, so that she can stop anywhere."""
    if run.audit is None:
        return {"sample": [], "checks": []}
    progress = audit_progress(run.assessments, run.audit)
    placed = [pair for each in progress.values() for pair in enumerate(each.sample)]
    windows = [window for _, window in sorted(placed, key=lambda pair: pair[0])]
    sample = [
        {
            "document": each.key[0],
            "window": each.key[1],
            "judge": each.assessment.judge,
            "number": each.judgement.window.index,
            "source": each.extent.source,
            "target": each.extent.target,
        }
        for each in windows
    ]
    latest = run.audit.latest()
    checks = [latest[each.key].model_dump(mode="json") for each in windows if each.key in latest]
    return {"seed": run.audit.seed, "sample": sample, "checks": checks}
