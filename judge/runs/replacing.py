"""Put a run into a folder: wholly or not at all, over none of a user's files, and keeping a run that would be lost."""

import filecmp
import logging
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from judge.problems import InputError
from judge.runs import layout, staging
from judge.runs.audit_records import lost_checks, stored_audit
from judge.runs.authorship import refuse_to_overwrite
from judge.runs.decisions import REVIEW_FILE, stored_review
from judge.runs.losses import lost_decisions, lost_verdicts
from judge.runs.run_files import write_run
from judge.runs.storage import read_description
from judge.runs.writing import check_writable

if TYPE_CHECKING:
    from judge.runs.run import Run

log = logging.getLogger(__name__)

Reporter = Callable[["Run", Path], object]
"""Writes a run's tables, plots and page to a folder."""


def check_destination(folder: Path, judges: Iterable[str], report: bool) -> None:
    """Raise now what would stop a run of these judges from being saved after it is paid for."""
    check_writable(folder)
    with staging.readable(folder) as whole:
        reviewed = any([stored_review(whole), stored_audit(whole)])
        files = layout.run_files(folder)
        if report:
            files |= layout.report_files(folder, judges, reviewed)
        if layout.holds_run(folder):
            files[layout.next_earlier(folder) / "run.json"] = lambda _: False
        refuse_to_overwrite(files)


@dataclass(frozen=True, slots=True)
class HeldFolder:
    """A locked folder, and the run in it. `earlier` is None if there is none, or if it does not open."""

    path: Path
    earlier: "Run | None"

    def holds(self, run: "Run") -> bool:
        """Whether saving the run would change none of the folder's files."""
        if self.earlier is None or (self.earlier.date, self.earlier.signature) != (run.date, run.signature):
            return False
        with staging.staging(self.path) as stage:
            write_run(replace(run, folder_id=self._folder_id(run)), stage, verdicts=True, has_review=self._has_review)
            names = staging.files_below(stage)
            equal, _, _ = filecmp.cmpfiles(stage, self.path, names, shallow=False)
        return len(equal) == len(names)

    def replace(
        self, run: "Run", reporter: Reporter | None = None, *, verdicts: bool = True, has_its_review: bool = False
    ) -> "Run":
        """Returns the run with the folder's id. With `verdicts` off, those in the folder are left as they are.

        `has_its_review` says that the folder's decisions were carried over, which may have given them other ids.
        """
        return self._write(run, reporter, verdicts, self._loss(run, verdicts, has_its_review))

    def update(self, run: "Run", reporter: Reporter | None) -> "Run":
        """The same for the folder's own run after a review or under other weights, which is meant to replace it."""
        return self._write(run, reporter, verdicts=False, loss=None)

    def _write(self, run: "Run", reporter: Reporter | None, verdicts: bool, loss: str | None) -> "Run":
        folder = self.path
        run = replace(run, folder_id=self._folder_id(run))
        old_files = layout.written_files(folder)
        kept = layout.next_earlier(folder) if loss else None
        with staging.staging(folder) as stage:
            write_run(run, stage, verdicts, has_review=self._has_review)
            if reporter:
                reporter(run, stage)
            if kept:
                _copy(old_files, folder, stage / kept.relative_to(folder))
            known = layout.run_files(folder) | layout.report_files(folder, run.judges)
            targets = [folder / name for name in staging.files_below(stage)]
            refuse_to_overwrite({path: known.get(path, lambda _: False) for path in targets})
            staging.commit(folder, [path for path in old_files if verdicts or path.name not in layout.VERDICT_FILES])
        if kept:
            log.warning("The run that was in %s %s. It is kept whole in %s.", folder, loss, kept)
        return run

    @property
    def _has_review(self) -> bool:
        return (self.path / REVIEW_FILE).exists()

    def _loss(self, run: "Run", verdicts: bool, has_its_review: bool) -> str | None:
        """Why the earlier run must be kept, if it must."""
        if self.earlier is None and layout.holds_run(self.path):
            return "does not open"
        review = self.earlier.review if self.earlier else stored_review(self.path)
        counts = {
            "verdict": lost_verdicts(self.earlier, run) if self.earlier and verdicts else 0,
            "decision": 0 if has_its_review else lost_decisions(review, run.review),
            "audit check": lost_checks(self.earlier.audit, run.audit) if self.earlier else 0,
        }
        lost = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        return f"has {' and '.join(lost)} that this one lacks" if lost else None

    def _folder_id(self, run: "Run") -> str:
        if self.earlier and self.earlier.folder_id and _inputs(self.earlier) & _inputs(run):
            return self.earlier.folder_id
        return uuid.uuid4().hex


@contextmanager
def holding(folder: Path, open_run: Callable[[Path], "Run"]) -> Iterator[HeldFolder]:
    with staging.locked(folder):
        try:
            earlier = open_run(folder)
        except InputError:
            earlier = None
        yield HeldFolder(folder, earlier)


@contextmanager
def holding_run(folder: Path, open_run: Callable[[Path], "Run"]) -> Iterator[tuple[HeldFolder, "Run"]]:
    """The same for a folder that must hold a run. Any other is refused as it is."""
    with staging.readable(folder) as whole:
        read_description(whole)
    with staging.locked(folder):
        run = open_run(folder)
        yield HeldFolder(folder, run), run


def _inputs(run: "Run") -> set[tuple[str, str]]:
    """A redelivery has the name or the source of the first delivery, in the same language."""
    return {(each.target_lang, mark) for each in run.documents for mark in (each.doc, each.source)}


def _copy(files: Iterable[Path], folder: Path, destination: Path) -> None:
    for path in files:
        copy = destination / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
