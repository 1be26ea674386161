"""A run folder is wholly old or wholly new, whenever its writer is killed or the disk fills."""

import errno
import itertools
import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from judge import staging
from judge.runs.decisions import Decision
from judge.runs.folder import put_run, stored_run
from judge.runs.review_log import Review
from tests.samples import segmented, write

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*use of fork"),
]

FOLDER = Path("run")
DONE, KILLED, REFUSED, CRASHED = 0, 9, 2, 1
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

    def at_every_step(self, fault, stride=1):
        """Yields the writer's exit status each time that the fault has struck a fresh copy of the old folder."""
        for step in itertools.count(0, stride):
            restore("old")
            status = in_child(self.write, fault(step))
            if status == DONE:
                assert step > 20
                return
            yield status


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


def in_child(work, fault):
    """`fault` is called before each change to a file or folder."""

    def hook(event, arguments):
        if is_change(event, arguments):
            fault(event)

    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = CRASHED
    try:
        sys.addaudithook(hook)
        work()
        status = DONE
    except judge.StorageError:
        status = REFUSED
    finally:
        os._exit(status)


def kill(step):
    steps = itertools.count()
    return lambda event: next(steps) == step and os._exit(KILLED)


def full_disk(step):
    steps = itertools.count()

    def fault(event):
        if event in NEED_SPACE and next(steps) >= step:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return fault


def opened_read_only():
    """The translation and the number of decisions that are read by one who may change nothing in the folder."""
    before = sorted(FOLDER.rglob("*"))
    reading, writing = os.pipe()

    def refuse(event, arguments):
        if is_change(event, arguments) and Path(str(arguments[0])).absolute().is_relative_to(FOLDER.absolute()):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    def read():
        sys.addaudithook(refuse)
        run = judge.Run.open(FOLDER)
        span = run.assessments[0].judgements[0].errors[0].span
        os.write(writing, f"{run.documents[0].translation.strip()} {span} {len(run.decisions)}".encode())

    assert in_child(read, lambda event: None) == DONE
    assert sorted(FOLDER.rglob("*")) == before
    os.close(writing)
    with os.fdopen(reading) as pipe:
        return pipe.read()


def test_after_a_kill_at_any_step_the_folder_opens_wholly_old_or_wholly_new(redelivery):
    seen = []
    for status in redelivery.at_every_step(kill):
        assert status == KILLED
        read_only = opened_read_only() if (FOLDER / ".committed").exists() else None
        judge.Run.open(FOLDER)
        assert contents() in (redelivery.old, redelivery.new)
        assert read_only in (None, "Neue Fassung. Neue 0")
        seen.append(contents() == redelivery.new)
    assert seen == sorted(seen)
    assert set(seen) == {False, True}


def test_a_writer_after_a_kill_finishes_the_step_and_keeps_the_old_run_once(redelivery):
    for _ in redelivery.at_every_step(kill, stride=7):
        redelivery.write()
        assert contents() == redelivery.new
        assert sorted(path.name for path in FOLDER.glob(".*")) == [".judge-manifest.json", ".lock"]


def test_a_full_disk_at_any_step_leaves_the_old_folder_with_its_page_unless_the_new_one_is_saved(redelivery):
    for status in redelivery.at_every_step(full_disk):
        assert status == REFUSED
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


def test_a_file_that_is_edited_between_a_kill_and_the_next_command_is_kept(redelivery):
    for _ in redelivery.at_every_step(kill, stride=3):
        if (FOLDER / ".committed/files/report.html").exists():
            write(FOLDER / "report.html", "mine")
            judge.Run.open(FOLDER)
            assert b"mine" in [text for name, text in contents().items() if name.endswith("report.html")]
            return
    pytest.fail("no kill came after the commit")
