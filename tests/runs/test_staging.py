"""A run folder is wholly old or wholly new, whenever its writer is killed or the disk fills."""

import errno
import itertools
import json
import multiprocessing
import os
import shutil
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from judge import staging
from judge.runs.decisions import Decision
from judge.runs.folder import put_run, stored_run
from judge.runs.review_log import Review
from tests.samples import errors_of, segmented, write

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*use of fork"),
]

FOLDER = Path("run")
NEED_SPACE = {"open", "os.mkdir", "os.rename"}


def paid(document, window):
    return [judge.MqmError(span=document.translation[:4], type="mistranslation", severity="major")]


def reporter(*tables):
    """A report of few files, as each file adds steps."""

    def write_report(run, folder):
        for name in ("report.html", *(f"tables/{table}.md" for table in tables)):
            write(folder / name, run.documents[0].translation)

    return write_report


def save(run, report):
    with staging.locked(FOLDER):
        put_run(run, FOLDER, stored_run(judge.Run, FOLDER), report)


def contents(folder=FOLDER):
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(name): (folder / name).read_bytes() for name in files if not name.parts[0].startswith(".")}


class Redelivery:
    """Replaces a run with one that changes, adds and removes files, and keeps the old run in `earlier/1`."""

    def __init__(self):
        first = judge.evaluate([segmented(("Save it.", "Alte Fassung."))], paid)
        decision = Decision(
            judge=next(iter(first.judges)), document=first.documents[0].id, error="a", action="add", severity="minor"
        )
        save(replace(first, review=Review(decisions=(decision,))), reporter("summary", "review"))
        write(FOLDER / "notes.txt", "mine")
        shutil.copytree(FOLDER, "old")
        self.old = contents()
        self.run = judge.evaluate([segmented(("Save it.", "Neue Fassung."))], paid)
        self.write()
        self.new = contents()
        assert "earlier/1/tables/review.md" in self.new
        assert "tables/review.md" not in self.new

    def write(self):
        save(self.run, reporter("summary", "cost"))

    def after_kills(self, stride=1):
        """Leaves the folder as a kill at each step would: as it was on the disk at that moment."""
        steps, copies = itertools.count(), []

        def copy_the_folder(event, path):
            if (step := next(steps)) % stride == 0:
                copies.append(shutil.copytree(FOLDER, Path(f"killed-{step}")))

        restore("old")
        with before_each_change(copy_the_folder):
            self.write()
        assert next(steps) > 20
        for copy in copies:
            shutil.rmtree(FOLDER)
            yield copy.rename(FOLDER)

    def after_full_disks(self):
        """Yields each time that a full disk has struck a fresh copy of the old folder, one step later than before."""
        for step in itertools.count():
            restore("old")
            try:
                with before_each_change(full_disk(step)):
                    self.write()
                break
            except judge.StorageError:
                yield
        assert step > 20


@pytest.fixture
def redelivery():
    return Redelivery()


def restore(copy):
    shutil.rmtree(FOLDER)
    shutil.copytree(copy, FOLDER)


def is_change(event, arguments):
    if event == "open":
        return bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if event == "os.mkdir":
        return not Path(arguments[0]).exists()
    return event in ("os.remove", "os.rename", "os.rmdir")


faults = []


@contextmanager
def before_each_change(fault):
    """To a file or folder, other than by `fault` itself. It works only `in_child`."""
    faults.append(fault)
    try:
        yield
    finally:
        faults.clear()


def strike(event, arguments):
    if faults and is_change(event, arguments):
        fault = faults.pop()
        try:
            fault(event, arguments[0])
        finally:
            faults.append(fault)


def in_child(test):
    """An audit hook cannot be removed, so the test gets a process of its own."""

    def hooked(redelivery):
        sys.addaudithook(strike)
        test(redelivery)

    def forking(redelivery):
        child = multiprocessing.get_context("fork").Process(target=hooked, args=[redelivery])
        child.start()
        child.join()
        assert child.exitcode == 0

    return forking


def full_disk(step):
    steps = itertools.count()

    def fault(event, path):
        if event in NEED_SPACE and next(steps) >= step:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return fault


def read_only(event, path):
    if Path(str(path)).absolute().is_relative_to(FOLDER.absolute()):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))


def read_without_rights():
    before = sorted(FOLDER.rglob("*"))
    with before_each_change(read_only):
        run = judge.Run.open(FOLDER)
    assert sorted(FOLDER.rglob("*")) == before
    return run.documents[0].translation.strip(), errors_of(run)[0].span, len(run.decisions)


@in_child
def test_after_a_kill_at_any_step_the_folder_opens_wholly_old_or_wholly_new(redelivery):
    seen = []
    for _ in redelivery.after_kills():
        if (FOLDER / ".committed").exists():
            assert read_without_rights() == ("Neue Fassung.", "Neue", 0)
        judge.Run.open(FOLDER)
        found = contents()
        assert found in (redelivery.old, redelivery.new)
        seen.append(found == redelivery.new)
    assert seen == sorted(seen)
    assert set(seen) == {False, True}


@in_child
def test_a_writer_after_a_kill_finishes_the_step_and_keeps_the_old_run_once(redelivery):
    for _ in redelivery.after_kills(stride=7):
        redelivery.write()
        assert contents() == redelivery.new
        assert sorted(path.name for path in FOLDER.glob(".*")) == [".judge-manifest.json", ".lock"]


@in_child
def test_a_full_disk_at_any_step_leaves_the_old_folder_with_its_page_unless_the_new_one_is_saved(redelivery):
    for _ in redelivery.after_full_disks():
        if (FOLDER / ".committed").exists():
            judge.Run.open(FOLDER)
            assert contents() == redelivery.new
        else:
            assert contents() == redelivery.old
            assert not (FOLDER / ".staged").exists()


def test_an_unfinished_step_removes_nothing_outside_its_folder(redelivery):
    (FOLDER / ".committed/files").mkdir(parents=True)
    outside = write("mine.txt", "mine")
    removed = dict.fromkeys(["../mine.txt", str(outside.absolute())], staging.sha256(outside))
    write(FOLDER / ".committed/old.json", json.dumps({"removed": removed, "replaced": {}}))
    judge.Run.open(FOLDER)
    assert outside.exists()


@in_child
def test_a_file_that_is_edited_between_a_kill_and_the_next_command_is_kept(redelivery):
    for _ in redelivery.after_kills(stride=3):
        if (FOLDER / ".committed/files/report.html").exists():
            write(FOLDER / "report.html", "mine")
            judge.Run.open(FOLDER)
            assert b"mine" in [text for name, text in contents().items() if name.endswith("report.html")]
            return
    pytest.fail("no kill came after the commit")
