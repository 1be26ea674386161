"""Take a reviewer's file into a run, which may be of a later delivery than she saw."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from judge.audits.intake import with_checks
from judge.error_ids import TextId, passage_digest, text_digest
from judge.grouping import grouped
from judge.migrations.runs import rename_errors
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text
from judge.reviews import notices
from judge.reviews.run_diff import with_changes_reviewed
from judge.reviews.versions import Fate, Version, placed_like, versions_of
from judge.runs.audit_records import WindowCheck
from judge.runs.decisions import Decision
from judge.runs.review_log import Review
from judge.runs.run import Run

log = logging.getLogger(__name__)

_SUFFIX_BYTES = 3
_WAY_OUT = "Is it another run's review? Then store it with that run, and carry it over with --since."


class _ReviewFile(BaseModel):
    format: Literal[1]
    decisions: list[Decision]
    checks: list[WindowCheck] = []


def apply_review(run: Run, path: Path) -> Run:
    """The run with the file's decisions and checks merged in. A file that is about another run is refused whole."""
    file = _read(path, run)
    run = with_checks(run, file.checks, path)
    fates = _fates(run, file, path)
    known = {each.identity for each in run.review.entries}
    incoming = [fate.decision for fate in fates if fate.state != "lapsed"]
    lapsing = [fate.decision for fate in fates if fate.state == "lapsed"]
    # The run's own record of a lapsed decision is the fuller one, as it quotes the text.
    records = {each.key: each for each in run.lapsed}
    lapsing = [placed_like(each, records[each.key]) if each.key in records else each for each in lapsing]
    review = Review.of(
        [*run.review.log, *(each for each in incoming if each.identity not in known)],
        [*run.review.lapsed_log, *(each for each in lapsing if each.identity not in known)],
    )
    stored = {each.key for each in run.decisions}
    waiting = [fate.decision for fate in fates if fate.state == "waits" and fate.decision.key not in stored]
    notices.say_lapsed([each for each in lapsing if each.action != "withdraw"])
    notices.say_waiting(waiting, path)
    notices.say_conflicts(run.review, review, incoming, path)
    return with_changes_reviewed(replace(run, review=review))


def _read(path: Path, run: Run) -> _ReviewFile:
    text = read_text(path)
    try:
        content = from_json(text)
        rename_errors(content, run.assessments)
        return _ReviewFile.model_validate(content)
    except ValueError as error:
        cause = validation_cause(error) if isinstance(error, ValidationError) else error
        raise InputError(f"{path}: not a review as the report page saves it ({cause}).") from None


def _fates(run: Run, file: _ReviewFile, path: Path) -> list[Fate]:
    # A decision that does not say when it was made counts from when its file was saved.
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    intake = _Intake(run, path)
    fates = []
    for (judge, document), on_document in grouped(file.decisions, lambda each: (each.judge, each.document)).items():
        timed = [each.changed(at=each.at or saved) for each in on_document]
        fates += intake.fates(timed, judge, document)
    fits = file.checks or any(fate.state == "holds" for fate in fates) or any(map(intake.is_stored, file.decisions))
    if fates and not fits:
        raise InputError(f"{path}: none of its decisions fits this run's text. {_WAY_OUT}")
    return _with_additions_apart(fates, run.review.log)


class _Intake:
    def __init__(self, run: Run, path: Path) -> None:
        self._run = run
        self._path = path
        self._versions = versions_of(run)
        self._stored = {each.key for each in run.review.entries}
        self._described = {each.key: each for each in run.review.log if each.passage and each.action != "add"}

    def is_stored(self, decision: Decision) -> bool:
        return decision.key in self._stored

    def fates(self, decisions: Sequence[Decision], judge: str, document: str) -> list[Fate]:
        version = self._versions(judge, document) or self._versions(judge, self._new_name(decisions))
        if version is None or not version.is_by_the_judge:
            if all(map(self.is_stored, decisions)):
                return [Fate(each, "waits") for each in decisions]
            if judge in self._run.judges and all(each.is_bound_to_text for each in decisions):
                return [Fate(each, "lapsed") for each in decisions]
            raise InputError(f"{self._path}: this run has no verdict of {judge} on {document}. {_WAY_OUT}")
        copies = Copies(version)
        return [self._fate(each, copies.id_now(each), version) for each in decisions]

    def _fate(self, decision: Decision, id_now: str | None, version: Version) -> Fate:
        here = decision.changed(document=version.document.id, error=id_now or decision.error, copies=None)
        if id_now is None:
            return Fate(here, "lapsed")
        if decision.action == "withdraw":
            return Fate(here, "holds")
        if here.key in self._described and here.action != "add":
            known = self._described[here.key]
            accepted = known.severity if here.action == "accept" else None
            here = placed_like(here, known).changed(severity=here.severity or accepted)
        fate = version.fate_by_id(here)
        if fate.state == "lapsed" and not decision.is_bound_to_text and not self.is_stored(decision):
            raise InputError(
                f"{self._path}: the decision {decision.error} on {decision.document} fits nothing here. {_WAY_OUT}"
            )
        return fate

    def _new_name(self, decisions: Sequence[Decision]) -> str:
        """The only document that the most of these decisions fit, if their own has been renamed. Or else nothing."""
        judge, old_name = decisions[0].judge, decisions[0].document
        bound = [each for each in decisions if each.is_bound_to_text]
        if not bound or all(map(self.is_stored, decisions)):
            return ""
        fitting = {}
        for document in self._run.documents:
            version = self._versions(judge, document.id)
            if version and f"/{document.direction}/" in old_name:
                fitting[document.id] = sum(version.fate_by_id(each).state == "holds" for each in bound)
        most = max(fitting.values(), default=0)
        best = [name for name, count in fitting.items() if count == most]
        if not most or len(best) > 1:
            return ""
        log.warning("%s: its decisions on %s are taken for %s, which has the same text.", self._path, old_name, best[0])
        return best[0]


def _with_additions_apart(fates: Sequence[Fate], stored: Sequence[Decision]) -> list[Fate]:
    """Two reviewers who write their own files can give one id to different errors."""
    places = {each.key: each.added_place for each in stored if each.action == "add"}
    apart = []
    for fate in fates:
        added = fate.decision
        if added.action == "add" and places.setdefault(added.key, added.added_place) != added.added_place:
            suffix = hashlib.blake2s(ascii(added.added_place).encode(), digest_size=_SUFFIX_BYTES).hexdigest()
            added = added.changed(error=f"{added.error}.{suffix}")
        apart.append(Fate(added, fate.state))
    return apart


class Copies:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._passages = version.passages
        self._counts = Counter(text.source for text in version.passages.texts)
        self._indexes = {segment.id: index for index, segment in enumerate(version.document.segments)}

    def id_now(self, decision: Decision) -> str | None:
        """The id of the decision's error here. None if its segment has changed, is gone or is lost among copies."""
        id = TextId.parse(decision.error)
        if id is None or decision.segment is None or decision.copies is None:
            return decision.error
        error = self._version.errors.get(decision.error)
        if error and error.error.segment == decision.segment:
            return decision.error

        count_holds = self._count_holds(id, decision.segment, decision.copies)
        own = self._own_segment(id, decision.segment, decision.copies)
        # A bare number can be a row's, which an insertion hands on to a neighbour.
        if own is None or (count_holds and decision.segment.isdigit()):
            return decision.error if count_holds else None
        return str(TextId(passage_digest(self._passages, own), id.error))

    def _count_holds(self, id: TextId, segment: str, copies: int) -> bool:
        """Whether the segment that the id names here is the reviewed one, under a new number or a new name."""
        index = self._version.passage_by_digest.get(id.passage)
        if index is None or self._counts[self._passages.texts[index].source] != copies:
            return False
        return copies == 1 or any(map(str.isdigit, segment))

    def _own_segment(self, id: TextId, segment: str, copies: int) -> int | None:
        """The one with this name, if it still has the reviewed text."""
        index = self._indexes.get(segment)
        if index is None:
            return None
        digests = (text_digest(self._passages.texts[index], ordinal) for ordinal in range(copies))
        return index if id.passage in digests else None
