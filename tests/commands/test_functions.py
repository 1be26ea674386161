"""Each command's function gives what the command prints."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import judge
from tests.samples import EXAMPLES, report, write

RATINGS = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n" + (
    "a\td\t1\tr\tIt is 12.\tEs ist 12.\tNo-error\tNo-error\n"
    "b\td\t1\tr\tIt is 12.\tEs ist <v>13</v>.\tAccuracy/Mistranslation\tMajor\n"
)


def nothing(document, window):
    return []


@pytest.fixture
def folder():
    judge.evaluate(judge.read(write("rated_ende.tsv", RATINGS)), ["rules", nothing], out="run", report=False)
    return "run"


def test_meta_gives_a_data_frame_of_the_commands_rows(cli, folder):
    frame = judge.meta(judge.Run.open(folder), human="rated_ende.tsv")
    printed = pd.DataFrame(json.loads(cli("meta", folder, "--human", "rated_ende.tsv", "--json").out))
    pd.testing.assert_frame_equal(pd.DataFrame(frame), printed)
    assert frame.set_index("judge").loc["rules", "span_f1"] == 1


def test_compare_gives_a_row_for_each_pair_and_writes_nothing_unasked(folder):
    assert judge.compare(folder)[["judge", "other"]].to_numpy().tolist() == [["rules", "nothing"]]
    assert not Path(folder, "compare").exists()


def test_export_writes_into_the_runs_folder(folder):
    assert judge.export(folder, format="csv") == [Path("run/exports/errors.csv")]


def test_a_run_without_a_folder_needs_a_place_for_its_export():
    with pytest.raises(judge.InputError, match="out="):
        judge.export(judge.evaluate([report(3)]))


def test_write_report_remakes_a_folder_under_other_weights(folder):
    judge.write_report(folder, weights="1,7,10")
    assert pd.read_csv("run/scores.csv")["mqm"].max() == 7


def test_review_of_a_run_in_memory_changes_its_gate():
    shutil.copytree(EXAMPLES, "examples")
    run = judge.evaluate(judge.read("examples/app.de.xlf", glossary="examples/terms.csv"), fail_above=150)
    assert not run.gate.passed
    assert judge.review(run, "examples/review.json").gate.passed


def test_score_gives_a_row_for_each_system():
    documents = [report(3, system=name, reference=report(3).translation) for name in "ab"]
    assert judge.score(documents).set_index("system")["bleu"].round().to_dict() == {"a": 100, "b": 100}


def test_files_in_the_place_of_documents_are_refused():
    with pytest.raises(judge.InputError, match=r"judge\.read"):
        judge.score(["system.de"])


def test_the_cache_is_shown_as_a_data_frame(provider):
    judge.evaluate([report()], "gpt-4o")
    assert judge.show_cache().set_index("model")["replies"].to_dict() == {"openai:gpt-4o": 3}
