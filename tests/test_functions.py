"""Each command's function gives what the command prints."""

import asyncio
import copy
import json
import pickle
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


def test_write_report_remakes_a_folder_under_other_weights(no_plots, folder):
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


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda documents: judge.evaluate(documents, 3), "3 is not a judge"),
        (lambda documents: judge.evaluate(documents, method=3), "3 is not a method"),
        (lambda documents: judge.evaluate(3), "not a list of judge.Document"),
        (lambda documents: judge.score("de.md"), "not a list of judge.Document"),
        (lambda documents: judge.terms(documents, 3), "a language model's name"),
        (lambda documents: judge.compare(documents), "not Document"),
        (lambda documents: judge.export(documents), "not Document"),
        (lambda documents: judge.write_report(None), "not NoneType"),
        (lambda documents: judge.review(["run"], "review.json"), "of one run"),
        (lambda documents: judge.evaluate(documents, windows=3), "no setting windows. The closest is window"),
        (lambda documents: asyncio.run(judge.evaluate_async(documents, windows=3)), "no setting windows"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_bad_input(call, message):
    with pytest.raises(judge.InputError, match=message):
        call([report(1)])


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda frame: frame.copy(), lambda frame: pickle.loads(pickle.dumps(frame))]
)
def test_a_result_keeps_its_tables_when_it_is_copied(folder, duplicate):
    frame = judge.compare(folder)
    frame.complete = False
    twin = duplicate(frame)
    pd.testing.assert_frame_equal(twin, frame)
    assert [table.markdown() for table in twin.tables] == [table.markdown() for table in frame.tables]
    assert twin.complete is False


def test_meta_says_that_its_run_is_a_sample():
    second_document = RATINGS.partition("\n")[2].replace("\td\t1", "\te\t2")
    ratings = write("rated_ende.tsv", RATINGS + second_document)
    table, *_ = judge.meta(judge.evaluate(judge.read(ratings), sample=1), human=ratings).tables
    assert "This is a sample: 1 of 2 source documents (seed 0)." in table.notes
