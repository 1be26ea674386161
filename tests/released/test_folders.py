"""Each run folder here was written by a release. None may ever be edited."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.migrations.runs import FORMAT

HERE = Path(__file__).parent
FOLDERS = sorted(HERE.glob("*/run"))
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)

pytestmark = pytest.mark.usefixtures("no_plots")


def contents(folder):
    files = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in files if name.parts[0] not in (".lock", "earlier")}


def assert_has_the_scores_of(folder, run):
    written = pd.read_csv(folder / "scores.csv").drop(columns="domain", errors="ignore")
    pd.testing.assert_frame_equal(run.scores[list(written)], written, check_dtype=False)


def test_every_format_has_a_folder():
    formats = {json.loads((folder / "run.json").read_text(encoding="utf-8"))["format"] for folder in FOLDERS}
    assert formats == set(range(1, FORMAT + 1))


@each_folder
def test_a_folder_opens_with_its_scores_and_is_not_written_to(folder):
    before = sorted(folder.rglob("*"))
    assert_has_the_scores_of(folder, judge.Run.open(folder))
    assert sorted(folder.rglob("*")) == before


@each_folder
def test_a_folder_that_is_reported_again_is_whole_in_the_newest_format(folder):
    shutil.copytree(folder, "run")
    judge.write_report("run")
    old, new = judge.Run.open(folder), judge.Run.open("run")
    assert json.loads(Path("run/run.json").read_text(encoding="utf-8"))["format"] == FORMAT
    assert_has_the_scores_of(folder, new)
    for name in ("assessments", "judges", "review", "audit", "changes", "date", "signature"):
        assert getattr(new, name) == getattr(old, name)


@pytest.mark.parametrize("name", ["1", "2", "3"])
@pytest.mark.parametrize("save", [judge.Run.save, judge.write_report])
def test_a_folder_without_a_manifest_is_copied_before_it_is_written_to(name, save):
    shutil.copytree(HERE / name / "run", "run")
    save(judge.Run.open("run").rescored(weights="council"), "run")
    assert contents("run/earlier/1") == contents(HERE / name / "run")


def test_an_old_export_goes_when_its_run_changes():
    shutil.copytree(HERE / "3/run", "run")
    judge.write_report("run", fail_on="minor")
    assert not Path("run/exports/junit.xml").exists()


def test_the_review_the_audit_and_the_changes_are_read_whole():
    run = judge.Run.open(HERE / "3/run")
    review, audit, changes = (
        json.loads((HERE / "3/run" / name).read_text(encoding="utf-8"))
        for name in ("review.json", "audit_sample.json", "changes.json")
    )
    assert [each.error for each in run.decisions] == [each["error"] for each in review["decisions"]]
    assert len(run.audit.checks) == len(audit["checks"]) > 0
    assert [each.id for each in run.changes.errors] == [each["id"] for each in changes["errors"]]


def test_a_review_file_with_the_first_ids_is_taken():
    shutil.copytree(HERE / "1-prose/run", "run")
    shutil.move("run/review.json", "decisions.json")
    assert judge.review("run", "decisions.json").score_rows[0]["mqm_reviewed"] == 21


def test_decisions_with_the_first_ids_follow_their_sentences_into_a_redelivery():
    (old,) = judge.Run.open(HERE / "1-prose/run").documents
    texts = {"source": f"Hello there.\n\n{old.source}", "translation": f"Guten Tag.\n\n{old.translation}"}
    new = judge.Document(**texts, source_lang="en", target_lang="de", system=old.system, doc=old.doc)
    run = judge.evaluate([new], since=HERE / "1-prose/run")
    assert sorted(each.action for each in run.decisions) == ["accept", "reject"]
    assert not run.lapsed
