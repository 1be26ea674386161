"""A run folder loses no paid verdict and no decision, whatever is written to it next."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

import judge
from judge.runs.decisions import unreviewed_errors
from tests.samples import report, segmented, write

MODEL = "openai:gpt-4o"
DOCUMENTS = [report(4, 0), report(4, 1)]

pytestmark = pytest.mark.usefixtures("no_figures")


def run_into(folder="run", documents=DOCUMENTS, judges=MODEL, report=False, **keywords):
    return judge.evaluate(documents, judges, out=folder, report=report, **keywords)


def contents(folder):
    files = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in files if name.parts[0] not in (".lock", "earlier")}


def faulty(doc="0"):
    return segmented(("Wait {days} days.", "Warte {Tage} Tage."), ("Add 12 cups.", "Gib 21 Tassen dazu."), doc=doc)


def rejection(run, number=0, name="decisions.json"):
    """A review that rejects one error of the first document."""
    assessment = run.assessments[0]
    error = list(unreviewed_errors(assessment))[number]
    decision = {"judge": assessment.judge, "document": assessment.document.id, "error": error.id, "action": "reject"}
    return write(name, json.dumps({"format": 1, "decisions": [decision]}))


@pytest.mark.parametrize(
    "change",
    [
        {"judges": "openai:gpt-4o-mini"},
        {"judges": "rules"},
        {"documents": DOCUMENTS[:1]},
        {"window": 2},
        {"documents": [replace(DOCUMENTS[0], translation="Ganz anders."), DOCUMENTS[1]]},
        {"offline": True, "cache": "empty"},
    ],
    ids=["another model", "no model", "fewer documents", "another method", "changed text", "no verdicts"],
)
def test_a_run_with_paid_verdicts_that_the_next_lacks_is_kept(provider, caplog, change):
    run_into()
    before = contents("run")
    run_into(**change)
    assert contents("run/earlier/1") == before
    assert "run/earlier/1" in caplog.text


def test_a_kept_run_has_its_review_tables_and_page_and_opens(provider):
    judge.review("run", rejection(run_into(documents=[faulty()], judges=["rules", MODEL])))
    before = contents("run")
    write("run/notes.txt", "mine")
    run_into(documents=[faulty()], judges="rules")
    assert {Path("report.html"), Path("tables/review.md"), Path("review.json")} < before.keys()
    assert contents("run/earlier/1") == before
    assert list(judge.Run.open("run/earlier/1").judges) == ["rules", MODEL]
    assert list(judge.write_report("run").judges) == ["rules"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"documents": DOCUMENTS[:1]}, {}),
        ({"dry_run": True}, {}),
        ({}, {"judges": [MODEL, "rules"], "weights": "wmt"}),
        ({"judges": "rules"}, {}),
    ],
    ids=["the same", "more documents", "after a dry run", "more judges", "after the rules"],
)
def test_a_run_that_holds_all_paid_verdicts_keeps_no_copy(provider, first, second):
    run_into(**first)
    assert run_into(**second).complete
    assert not Path("run/earlier").exists()


def test_each_kept_run_gets_the_next_number(provider):
    for window in (1, 2, 3):
        run_into(window=window)
    assert [judge.Run.open(f"run/earlier/{number}").settings["window"] for number in (1, 2)] == [1, 2]


def test_a_run_that_does_not_open_is_kept(provider):
    run_into()
    write("run/run.json", "{")
    run_into(judges="rules")
    assert MODEL in Path("run/earlier/1/windows.jsonl").read_text()


def test_saving_a_run_without_the_folders_decisions_keeps_them():
    run = run_into(documents=[faulty()], judges="rules")
    judge.review("run", rejection(run))
    run.save("run")
    assert len(judge.Run.open("run/earlier/1").decisions) == 1


def test_joining_the_parts_again_keeps_the_review_of_the_whole():
    parts = [f"part-{doc}" for doc in "01"]
    for part in parts:
        run_into(part, [faulty(part)], "rules")
    judge.review("whole", rejection(judge.write_report(parts, "whole")))
    judge.review(parts[1], rejection(judge.Run.open(parts[1])))
    judge.write_report(parts, "whole")
    assert [row["mqm"] - row["mqm_reviewed"] for row in judge.Run.open("whole").score_rows] == [5, 5]
    assert not Path("whole/earlier").exists()


def test_a_decision_that_follows_its_text_to_another_name_is_not_lost():
    judge.review("run", rejection(run_into(documents=[faulty()], judges="rules")))
    assert len(run_into(documents=[faulty("renamed")], judges="rules").decisions) == 1
    assert not Path("run/earlier").exists()


def test_saving_other_scores_removes_the_page_and_saving_the_same_does_not():
    run = run_into(documents=[faulty()], judges="rules", report=True)
    run.save("run")
    assert Path("run/report.html").exists()
    run.rescored(weights="1,2,3").save("run")
    assert not Path("run/report.html").exists()


def test_a_run_folder_among_the_input_is_not_read(provider):
    write("texts/app.csv", "source,translation\nSave it.,Speichern.\n")
    for window in (1, 2, 3):
        documents = judge.read("texts", source_lang="en", target_lang="de")
        assert len(run_into("texts/run", documents, window=window).documents) == 1


def test_two_runs_at_once_keep_both_runs_and_the_whole_cost(provider):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda model: run_into(judges=model, cache=model[7:]), [MODEL, "openai:gpt-4o-mini"]))
    last, kept = judge.Run.open("run"), judge.Run.open("run/earlier/1")
    assert {*last.judges, *kept.judges} == {MODEL, "openai:gpt-4o-mini"}
    assert last.total_cost == pytest.approx(sum(run.cost for run in runs))


def test_two_reviews_at_once_both_count():
    run = run_into(documents=[faulty()], judges="rules")
    files = [rejection(run, number, f"{number}.json") for number in (0, 1)]
    together = threading.Barrier(2)

    def review(file):
        together.wait()
        judge.review("run", file)

    with ThreadPoolExecutor() as pool:
        list(pool.map(review, files))
    assert len(judge.Run.open("run").decisions) == 2


def test_a_review_and_a_report_keep_the_date_and_the_folders_id():
    run = run_into(documents=[faulty()], judges="rules")
    assert datetime.fromisoformat(run.date).tzinfo
    replace(run, date="2020-02-02T10:00:00+01:00").save("run")
    judge.review("run", rejection(run))
    judge.write_report("run", weights="wmt")
    stored = judge.Run.open("run")
    assert (stored.date, stored.folder_id) == ("2020-02-02T10:00:00+01:00", run.folder_id)


def test_a_folder_keeps_its_id_for_a_redelivery_and_not_for_another_input():
    first = run_into(documents=[faulty()], judges="rules").folder_id
    assert run_into(documents=[segmented(("Wait.", "Warte."))], judges="rules").folder_id == first
    assert run_into("other", [faulty()], "rules").folder_id != first
    assert run_into(documents=[segmented(("Go.", "Geh."), doc="other")], judges="rules").folder_id != first


def deliver(cli, path, language, text="Speichern."):
    write(path, f"source,translation\nSave it.,{text}\n")
    err = cli("run", path, "--source-lang", "en", "--target-lang", language, "--no-report").err
    return err.split()[-1]


def test_inputs_of_one_name_get_a_folder_each_and_the_same_again(cli):
    inputs = [("de/app.csv", "de"), ("fr/app.csv", "fr"), ("v2/fr/app.csv", "fr")]
    folders = [deliver(cli, *each) for each in inputs]
    assert folders[:2] == ["runs/app", "runs/fr-app"]
    assert len(set(folders)) == 3
    shutil.rmtree("runs/app")
    assert [deliver(cli, *each, text="Neu.") for each in reversed(inputs)] == folders[::-1]


def test_a_folder_that_names_no_input_stays_with_the_input_whose_run_it_holds(cli):
    deliver(cli, "de/app.csv", "de")
    Path("runs/app/.input").unlink()
    assert deliver(cli, "fr/app.csv", "fr", "Enregistrer.") == "runs/fr-app"
    assert deliver(cli, Path("de/app.csv").absolute(), "de", "Sichern.") == "runs/app"
