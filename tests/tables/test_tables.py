import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.accounts import Account, Estimate
from judge.exports.log import error_table
from judge.metrics.board import Board
from judge.results import account_tables, mqm_tables
from judge.results.results import Results
from judge.stats.interval import Interval
from judge.tables.costs import estimate_table
from judge.tables.table import Table, number, text
from tests.conftest import save_unrendered
from tests.report.samples import first_word, run_of, run_of_variants, run_with_a_waived_error, run_with_own_categories
from tests.samples import prose, report

AWKWARD = r"[a_b] & 5% $x^$ \input{y} | <i>"


def records(table):
    """The rows as they are shown, by the columns' titles."""
    titles = [column.title for column in table.columns]
    return [dict(zip(titles, cells, strict=True)) for cells in table.cells()]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Six German and three Dutch documents in two modes, under two judges.

    System `one` has a major error in each German document, and the other a minor and a critical one. A Dutch
    document has twice as many.
    """
    documents = []
    errors = []
    for system, found in (
        ("one", [first_word()]),
        (AWKWARD, [first_word("minor"), first_word("critical", type="$a^$")]),
    ):
        for mode in ("proper", "noterm"):
            documents += [report(1, doc, system=system, mode=mode) for doc in range(6)]
            documents += [report(1, doc, system=system, mode=mode, target_lang="nl") for doc in range(6, 9)]
            errors += [found] * 6 + [found * 2] * 3
    run = run_of(documents, errors, judges=("mine", "other"))
    folder = tmp_path_factory.mktemp("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("judge.tables.figures.save", save_unrendered)
        judge.write_report(run, folder)
    return folder / "tables"


@pytest.mark.plots
def test_a_name_that_looks_like_mathematics_is_drawn_in_the_plots():
    judge.write_report(run_of([report(1, system=AWKWARD)], [[first_word(type="$a^$")]]), "run")
    assert Path("run/plots/ranking.png").read_bytes().startswith(b"\x89PNG")


def by_mode_and_system(path):
    return pd.read_csv(path).set_index(["Mode", "System"])


@pytest.mark.parametrize(
    ("mode", "system", "column", "expected"),
    [
        ("Proper", "one", "other Avg", 60 / 9),
        ("Proper", "one", "other EnDe", 5),
        ("Proper", "one", "other EnNl", 10),
        ("Proper", "one", "other Rank", 1),
        ("NoTerm", AWKWARD, "mine EnDe", 11),
        ("NoTerm", AWKWARD, "mine Rank", 2),
    ],
)
def test_the_score_table_is_by_mode_system_judge_and_direction(tables, mode, system, column, expected):
    assert by_mode_and_system(tables / "mqm_scores.csv").loc[(mode, system), column] == pytest.approx(expected)


def test_the_averages_interval_lies_around_it_and_within_the_scores(tables):
    row = by_mode_and_system(tables / "mqm_scores.csv").loc["Proper", "one"]
    assert 5 <= row["mine Avg low"] < 60 / 9 < row["mine Avg high"] <= 10


@pytest.mark.parametrize(
    ("column", "expected"), [("mine Minor EnNl", 2), ("mine Major Avg", 0), ("mine Critical EnDe", 1)]
)
def test_the_severity_table_has_the_mean_counts(tables, column, expected):
    assert by_mode_and_system(tables / "severity_counts.csv").loc[("Proper", AWKWARD), column] == expected


def test_a_system_that_wins_all_nine_documents_has_the_least_exact_p(tables):
    assert pd.read_csv(tables / "system_tests.csv")["p"].iloc[0] == pytest.approx(2 / 2**9, abs=1e-6)


def test_a_systems_name_stays_text_in_markdown(tables):
    assert r"\[a\_b\] \& 5% \$x^\$ \\input{y} \| \<i\>" in (tables / "mqm_scores.md").read_text(encoding="utf-8")


def test_there_is_a_ranking_plot_a_scatter_plot_and_one_of_error_types_for_each_judge(tables):
    plots = {path.name for path in (tables.parent / "plots").iterdir()}
    stems = ("ranking", "error_types_mine", "error_types_other", "scatter")
    assert plots == {f"{stem}.{suffix}" for stem in stems for suffix in ("pdf", "png")}


def test_the_latex_compiles_with_the_packages_that_the_docs_name(program, tables):
    pdflatex = program("pdflatex")
    judge.write_report(run_of_variants(), "variants")
    paths = [*tables.glob("*.tex"), *Path("variants/tables").glob("*.tex")]
    body = r"\clearpage".join(path.read_text(encoding="utf-8") for path in paths)
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,adjustbox,xltabular}}\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    result = subprocess.run(
        [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "paper.tex"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-1500:]


def test_a_run_with_one_of_everything_gets_a_plain_table():
    results = Results(run_of([prose("Good.", "Gut.")], [[]]))
    assert records(mqm_tables.weighted_table(results)) == [{"System": "translation", "mine EnDe": "0.0"}]


def test_a_new_report_removes_our_old_plots_and_no_others():
    judge.write_report(run_of([prose("Good.", "Gut.")], [[]], judges=("old", "older")), "run")
    Path("run/plots/error_types_own.png").write_bytes(b"a user's")
    judge.write_report(run_of([prose("Good.", "Gut.")], [[]]), "run")
    assert {path.stem for path in Path("run/plots").glob("*.png")} == {"error_types_mine", "error_types_own", "ranking"}


def test_the_bounds_of_an_interval_get_columns_of_their_own_in_csv():
    table = Table("t", "T.", [text("System"), number("MQM")], [["a", Interval(2.5, 1, 4)], ["b", None]])
    assert table.csv() == "System,MQM,MQM low,MQM high\na,2.5,1,4\nb,,,\n"


def test_each_variant_has_a_column_of_its_own():
    (row,) = records(mqm_tables.weighted_table(Results(run_of_variants())))
    assert row == {"System": "translation", "mine Avg": "3.0", "mine en→pt-BR": "5.0", "mine en→pt-PT": "1.0"}


def test_the_list_of_errors_says_which_variant_each_is_in():
    rows = records(error_table(run_of_variants()))
    assert [row["Document"].split()[0] for row in rows] == ["manual.en_pt-BR", "manual.en_pt-PT"]


@pytest.mark.parametrize("spelling", ["en_pt-PT", "en-pt_PT", "enptpt"])
def test_outside_scores_join_the_variant_that_they_name(spelling):
    board = Board(pd.DataFrame())
    board.join_mqm(run_of_variants())
    board.join([{"system": "translation", "direction": spelling, "comet": 0.8}], "comet.csv")
    assert {row["direction"]: row["comet"] for row in board.rows} == {"en_pt-BR": None, "en_pt-PT": 0.8}


def test_the_scorecard_has_the_runs_own_categories():
    rows = records(account_tables.scorecard_table(run_with_own_categories()))
    assert {row["Category"]: row["Penalty"] for row in rows} == {
        "lore & legend": "5.0",
        "legal/tax": "1.0",
        "total": "6.0",
    }


def test_the_scorecard_says_how_many_errors_are_waived():
    (note,) = account_tables.scorecard_table(run_with_a_waived_error()).notes
    assert note.startswith("Waived errors: 1.")


def test_the_list_of_errors_marks_a_waived_one():
    rows = records(error_table(run_with_a_waived_error()))
    assert [row["Severity"] for row in rows] == ["critical", "critical (waived)"]


def test_a_model_with_no_price_is_not_shown_as_free():
    (row,) = records(account_tables.cost_table({"local": Account(calls=3, cost=None)}))
    assert row["Cost"] == "no price"


def test_an_estimate_shows_the_uncached_tokens_apart():
    account = Account(estimate=Estimate("gpt-4o", prompt_tokens=5000, cached_tokens=3800))
    (row,) = records(estimate_table({"gpt-4o": account}))
    assert row["Uncached tokens"] == "1,200"


def test_the_terminal_summary_loads_no_slow_library():
    run_of_variants().save("run")
    script = """
import sys, judge
from judge.report import folder
from judge.results import account_tables, mqm_tables
from judge.exports.log import error_table
from judge.results.results import Results
run = judge.Run.open("run")
mqm_tables.summary_table(Results(run)), account_tables.scorecard_table(run), error_table(run)
print(sorted({"matplotlib", "pandas"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
