"""What the tools that read the exports demand of them."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

import judge
from judge.mqm import Failed, Judged
from judge.readers.ratings.any_ratings import read_ratings
from judge.readers.wmt.mtme import MtmeFolder
from judge.runs.decisions import unreviewed_errors
from tests.exports.test_export import SCORES, csv_errors, exported, its_issues, only_value, pearmut_items, sheet_errors
from tests.report.samples import assessment_of, first_word, run_from, run_of, run_with_a_waived_error
from tests.samples import prose

SCREEN = prose("A screen.", "Uma tela.", target_lang="pt")


def scores_in(path):
    """As mt-metrics-eval reads them: by system, in the order of the lines."""
    scores = {}
    for line in path.read_text().splitlines():
        *names, score = line.split()
        scores.setdefault(" ".join(names), []).append(float(score))
    return scores


def tsv_rows(folder):
    with (folder / "mqm.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def run_with_gaps():
    """`bad` has ten critical errors, `refused` no verdict, and `elsewhere` only another judge's."""
    verdicts = [
        ("mine", "bad", Judged((first_word("critical"),) * 10)),
        ("mine", "refused", Failed("refused")),
        ("other", "elsewhere", Judged(())),
    ]
    return run_from([assessment_of(name, replace(SCREEN, system=system), each) for name, system, each in verdicts])


@pytest.mark.parametrize("level", ["seg", "doc", "sys"])
@pytest.mark.parametrize("system", ["refused", "elsewhere"])
def test_what_is_unjudged_scores_below_all_that_is_judged(level, system):
    scores = scores_in(exported(run_with_gaps()) / SCORES / f"en-pt/judge_mine_incomplete-src.{level}.score")
    assert scores[system] < scores["bad"] == [-100]


def test_the_export_says_what_stands_in_for_unjudged_segments(caplog):
    exported(run_with_gaps())
    assert "(2 in all) scores -125" in caplog.text


def test_score_files_have_the_lines_of_a_published_metrics(data):
    def nothing(document, window):
        return []

    run = judge.evaluate(judge.read(data / "wmt23", systems=["AIRC"]), nothing, terms=False)
    judge.export(run, format="mtme", out="out")
    ours, published = MtmeFolder(Path("out/mt-metrics-eval")), MtmeFolder(data / "wmt23")
    lengths = {
        level: len(scores_in(only_value(ours.files("metric-scores/en-de", "", f".{level}.score")))["AIRC"])
        for level in ("seg", "sys")
    }
    domains = scores_in(only_value(ours.files("metric-scores/en-de", "", ".domain.score")))
    assert lengths == {"seg": len(published.segments("en-de")), "sys": 1}
    assert set(domains) == {f"{each.domain} AIRC" for each in published.segments("en-de")}


def test_marot_gets_each_judge_as_a_metric_of_its_own():
    rows = tsv_rows(exported(run_of([SCREEN], [[]], judges=("mine", "other"))))
    assert [row["rater"] for row in rows] == ["AutoMQM-mine", "AutoMQM-other"]


@pytest.mark.parametrize(
    ("weights", "errors", "advice"),
    [
        ("paper", [first_word("critical")], "set Critical to 10 (it has 5)."),
        ("paper", [first_word("minor", "fluency", "punctuation")], "set Trivial to 1 (it has 0.1)."),
        ("paper", [first_word("major", "source text", "typo")], "set Source to 5 (it has 0)."),
        ("wmt", [first_word(), first_word(type="wrong language")], "row for Major:Accuracy/Wrong language with 25."),
    ],
)
def test_the_export_says_which_of_marots_weights_to_change(caplog, weights, errors, advice):
    exported(run_of([SCREEN], [errors]).rescored(weights=weights))
    assert advice in caplog.text


def test_the_export_is_silent_where_marots_weights_are_the_runs(caplog):
    errors = [first_word("critical"), first_word("minor", "fluency", "punctuation")]
    exported(run_of([SCREEN], [errors]).rescored(weights="wmt"))
    assert "Marot" not in caplog.text


def test_a_waived_error_costs_nothing_in_the_tsv():
    (segment,) = read_ratings(exported(run_with_a_waived_error()) / "mqm.tsv")
    assert segment.score == 5


def test_marot_gets_the_translation_with_the_suggestion_in_place():
    (row,) = tsv_rows(exported(run_of([SCREEN], [[first_word(suggestion="A")]])))
    assert json.loads(row["metadata"])["corrected_translation"] == "A tela."


@pytest.mark.parametrize(
    "errors_in",
    [
        csv_errors,
        sheet_errors,
        lambda folder: [json.loads(row["metadata"]) for row in tsv_rows(folder)],
        lambda folder: only_value(pearmut_items(folder)[0]["error_spans"]),
    ],
)
def test_an_error_has_its_id_and_suggestion(errors_in):
    run = run_of([SCREEN], [[first_word(suggestion="A")]])
    (found,) = unreviewed_errors(run.assessments[0])
    assert [(each["id"], each["suggestion"]) for each in errors_in(exported(run))] == [(found.id, "A")]


def test_an_its_issue_has_the_errors_id_after_that_of_its_file():
    run = run_of([SCREEN, replace(SCREEN, doc="copy")], [[first_word()]] * 2)
    (found,) = unreviewed_errors(run.assessments[0])
    assert etree.parse(exported(run) / "issues.xlf").xpath("//@xml:id") == [f"f1.{found.id}", f"f2.{found.id}"]


def test_an_its_comment_has_the_suggestion():
    path = exported(run_of([SCREEN], [[first_word(suggestion="A")]])) / "issues.xlf"
    assert its_issues(path, "locQualityIssueComment") == ['Major mistranslation: Wrong. Suggestion: "A"']


def test_a_category_of_the_runs_own_is_the_its_type_only_if_its_has_it():
    errors = [first_word(category="legal", type="clause"), first_word(category="lore", type="voice")]
    assert its_issues(exported(run_of([SCREEN], [errors])) / "issues.xlf", "locQualityIssueType") == ["legal", "other"]
