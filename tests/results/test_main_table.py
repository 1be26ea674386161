"""The paper's table 4: its order, its bold values and its names."""

from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import judge
from judge.mqm import Judged
from judge.results.mqm_tables import weighted_table
from judge.results.results import Results, merged_order
from tests.report.samples import assessment_of, first_word, run_from
from tests.samples import prose, write

NAMES = '[names.systems]\n"sys_1.0" = "Shown"\nabsent = "Shown"\n[names.judges]\nrules = "Checks"\n'


def run_with(**errors_by_judge):
    """Each judge finds that many major errors in each system's one document."""
    return run_from(
        [
            assessment_of(name, prose("A screen.", "Uma tela.", system=system), Judged((first_word(),) * count))
            for name, errors in errors_by_judge.items()
            for system, count in errors.items()
        ]
    )


def bold_cells(run):
    rows = weighted_table(Results(run)).shown_rows()
    return {(row.cells[0].text, cell.column.title) for row in rows for cell in row.cells if cell.bold}


def test_each_judges_lowest_score_is_bold_and_so_is_a_tie():
    run = run_with(one={"a": 1, "b": 2, "c": 3}, two={"a": 3, "b": 2, "c": 2})
    assert bold_cells(run) == {("a", "one EnDe"), ("b", "two EnDe"), ("c", "two EnDe")}


def test_under_esa_the_highest_score_is_bold(provider):
    def answer(call):
        return '{"errors": [], "quality_score": %d}' % (90 if "Gut" in call.tag("target_segment") else 40)  # noqa: UP031

    provider.answer = answer
    documents = [prose("Good.", "Gut.", system="better"), prose("Good.", "Nein.", system="worse")]
    assert bold_cells(judge.evaluate(documents, "gpt-4o", method="esa")) == {("better", "gpt-4o EnDe")}


@pytest.mark.parametrize(("errors", "expected"), [(0, "xab"), (2, "axb"), (4, "abx")])
def test_a_system_that_lacks_the_last_judge_is_placed_by_the_other(errors, expected):
    run = run_with(one={"a": 1, "b": 3, "x": errors}, two={"a": 10, "b": 30})
    assert "".join(Results(run).systems) == expected


def test_a_document_that_one_system_lacks_is_counted_as_left_out():
    documents = [prose("A screen.", "Uma tela.", system=system, doc=doc) for system in "ab" for doc in "123"]
    run = run_from([assessment_of("mine", each, Judged(())) for each in documents[:-1]])
    assert Results(run).left_out_notes["mine"].startswith("mine: 1 of 3 documents are left out")


@given(st.lists(st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 5)), min_size=1, max_size=3))
def test_no_later_ranking_changes_the_order_of_the_first(rankings):
    order = merged_order("abcdef", rankings)
    assert sorted(order) == list("abcdef")
    assert [rankings[0][system] for system in order if system in rankings[0]] == sorted(rankings[0].values())


@pytest.fixture
def named_run(no_figures):
    write("judge.toml", NAMES)
    documents = [prose("Good.", "Gut.", system=system) for system in ("sys_1.0", "other")]
    judge.evaluate(documents, ["rules", lambda document, window: []], out="run")
    Path("judge.toml").unlink()


def all_tables():
    return "".join(path.read_text(encoding="utf-8") for path in Path("run/tables").glob("*.csv"))


def test_a_new_report_keeps_the_display_names_in_every_table(named_run):
    judge.write_report("run")
    assert [name for name in ("Shown", "Checks", "sys_1.0", "rules") if name in all_tables()] == ["Shown", "Checks"]


def test_the_scores_keep_the_systems_own_names(named_run):
    assert set(judge.Run.open("run").scores["system"]) == {"sys_1.0", "other"}


def test_judge_report_takes_new_display_names_and_keeps_the_rest(named_run, cli):
    write("paper.toml", '[names.systems]\n"sys_1.0" = "Renamed"')
    cli("report", "run", "--config", "paper.toml")
    assert [name for name in ("Shown", "Renamed", "Checks") if name in all_tables()] == ["Renamed", "Checks"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[names.systems]\na = "b"', "a and b would both be shown as b"),
        ('[names.systems]\ngpt-4.1 = "GPT"', "put a name that has a dot in quotes"),
        ("[names.judges]\nrules = 3", "as text in quotes"),
        ('[names]\na = "A"', r"names\.a: every setting .* belongs in"),
        ('[name.systems]\na = "A"', "name: every setting .* belongs in"),
    ],
)
def test_bad_display_names_are_refused_before_anything_is_judged(provider, content, cause):
    write("judge.toml", content)
    with pytest.raises(judge.InputError, match=cause):
        judge.evaluate([prose("Good.", "Gut.", system=system) for system in "ab"], "gpt-4o")
    assert not provider.calls
