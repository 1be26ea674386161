import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from judge.results import account_tables, mqm_tables
from judge.results.comparison import comparison_of
from judge.results.comparison_tables import comparison_tables
from judge.results.results import Results
from judge.stats.interval import Interval
from judge.tables.latex import PACKAGES, beyond_pdflatex
from judge.tables.table import Table, number, text
from tests.report.samples import run_of
from tests.report.stand_ins import JUDGES, run_by_stand_ins
from tests.samples import prose, write

AWKWARD = r"[a_b] & 5% $x^$ \input{y} #~ \fi"
# LaTeX's own narrow page, and the text block of an ACL paper.
PAPERS = {
    "article": r"\documentclass{article}",
    "two columns": r"\documentclass[11pt,a4paper,twocolumn]{article}\usepackage[margin=2.5cm]{geometry}",
}


@pytest.fixture(scope="module")
def compiled(program):
    pdflatex = program("pdflatex")

    def log_of(path):
        command = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", path.name]
        result = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
        assert result.returncode == 0, result.stdout[-1500:]
        return path.with_suffix(".log").read_text(errors="replace")

    return log_of


def overflows(log):
    return re.findall(r"Overfull .*|Float too large .*", log)


@pytest.mark.plots
def test_the_appendix_of_all_seven_track_2_systems_has_all_its_parts_on_the_page(data, compiled):
    """A system whose outputs are not in the data gets another's."""
    published = json.loads((data / "wmt25/published/track2_score_dict.json").read_text())
    systems = list(published["enzh"]["proper"])
    track = data / "wmt25/track2"
    outputs = judge.read(track / "systems", testset=track / "testset")
    chosen = {each.doc for each in [each for each in outputs if (each.system, each.mode) == ("stitch", "proper")][::9]}
    documents = [each for each in outputs if each.doc in chosen]
    for system in sorted(set(systems) - {each.system for each in outputs}):
        documents += [replace(each, system=system) for each in documents if each.system == "stitch"]
    judge.write_report(run_by_stand_ins(documents, most_errors=60), "run")

    log = compiled(Path("run/appendix.tex"))
    parts = [*Path("run/tables").glob("*.tex"), *Path("run/plots").glob("*.pdf")]
    assert len({each.system for each in documents}) == 7
    assert overflows(log) == []
    left_out = {path.stem for path in parts if path.name not in log.replace("\n", "")}
    assert left_out == {"summary", "scorecard", "coverage", "cost", "rankings", "system_tests", "mode_tests"}
    assert {"agreement.tex", "scatter.pdf"} < {path.name for path in parts}


@pytest.fixture(scope="module")
def large_tables():
    """Of long and awkward names, many systems, and many directions."""
    systems = [AWKWARD, "W" * 70, "organizers_gpt-4.1-nano-2025-04-14_with-a-glossary", *map(str, range(7))]
    documents = [
        prose(
            "A screen. " * 9, "Uma tela. " * 9, system=system, mode=mode, target_lang=language, doc=f"{language}{doc}"
        )
        for system in systems
        for mode in ("proper", "noterm")
        for language in ("de", "nl", "fr", "es", "it")
        for doc in range(2)
    ]
    run = run_by_stand_ins(documents, (*JUDGES, AWKWARD), most_errors=12)
    results = Results(run)
    tables = [mqm_tables.summary_table(results), mqm_tables.weighted_table(results), mqm_tables.severity_table(results)]
    tables += [*mqm_tables.paired_tables(results), *comparison_tables(comparison_of(run))]
    return [*tables, account_tables.scorecard_table(run), account_tables.cost_table(run.accounts)]


@pytest.mark.parametrize("paper", PAPERS)
def test_no_table_leaves_the_page_of_a_paper(compiled, large_tables, paper):
    for table in large_tables:
        write(f"{table.name}.tex", table.latex())
    body = "".join(rf"\input{{{table.name}}}" for table in large_tables)
    write("paper.tex", PAPERS[paper] + rf"{PACKAGES}\begin{{document}}Text.{body}\end{{document}}")
    assert overflows(compiled(Path("paper.tex"))) == []


def test_a_table_in_parts_has_each_value_once():
    values = [[1000 * row + column for column in range(1, 31)] for row in range(1, 91)]
    columns = [text("System"), *(number(f"Judge {each // 3}", "Avg", digits=0) for each in range(30))]
    latex = Table("t", "T.", columns, [["a", *row] for row in values]).latex()
    expected = sorted(f"{value:,}" for row in values for value in row)
    assert sorted(re.findall(r"\d+,\d{3}", latex)) == expected
    assert "Continued (2 of" in latex


def test_a_mean_has_a_column_apart_from_its_interval():
    rows = [["a", Interval(9.5, 8, 11)], ["b", Interval(100, 90, 110)]]
    latex = Table("t", "T.", [text("System"), number("Avg")], rows, bold=frozenset({(0, 1)})).latex()
    assert "a & \\textbf{9.5} & [8.0, 11.0] \\\\\nb & 100.0 & [90.0, 110.0] \\\\" in latex


@pytest.mark.plots
def test_an_appendix_with_chinese_names_compiles_and_says_which_engine_shows_them(compiled, caplog):
    documents = [prose("Good.", "Gut.", system=system) for system in ("通義千問", AWKWARD)]
    judge.write_report(run_of(documents, [[], []], judges=("裁判 & co",)), "run")
    log = compiled(Path("run/appendix.tex")).replace("\n", "")
    assert "Compile with LuaLaTeX" in log
    assert "Compile with LuaLaTeX" in caplog.text


def test_pdflatex_sets_each_character_for_which_no_other_engine_is_asked(compiled):
    letters = [chr(code) for code in range(0xA0, 0x2100) if not beyond_pdflatex(chr(code))]
    write("paper.tex", rf"\documentclass{{article}}\begin{{document}}{' '.join(letters)}\end{{document}}")
    assert set("üñčő") < set(letters)
    assert "Missing character" not in compiled(Path("paper.tex"))


def test_a_users_own_appendix_is_not_overwritten():
    Path("run").mkdir()
    write("run/appendix.tex", r"\section{Mine}")
    with pytest.raises(judge.InputError, match=r"appendix\.tex would be overwritten"):
        judge.write_report(run_of([prose("Good.", "Gut.")], [[]]), "run")
