import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.colors import to_rgb

import judge
from judge.report.figures import SEVERITY_COLOURS
from tests.samples import error, prose, reply, report

AWKWARD = r"[a_b] & 5% $x^$ \input{y} | <i>"


@pytest.fixture
def folder(provider):
    """Each window of system `one` has a major error, and each of the other's a minor and a critical one."""
    provider.answer = lambda call: reply(
        *([error("", "minor"), error("", "critical", "$a^$")] if "!" in call.tag("target_segment") else [error()])
    )
    documents = [
        report(3 * (1 + doc // 6), doc, system="one", mode=mode, target_lang="de" if doc < 6 else "nl")
        for doc in range(9)
        for mode in ("proper", "noterm")
    ]
    documents += [replace(each, system=AWKWARD, translation=each.translation.replace(".", "!")) for each in documents]
    judge.evaluate(documents, ["gpt-4o", "gpt-5"], out="run")
    return Path("run")


def test_the_papers_tables_have_the_means_by_mode_system_judge_and_direction(folder):
    scores = pd.read_csv(folder / "tables/mqm_scores.csv").set_index(["Mode", "System"])
    assert scores.loc[
        ("Proper", "one"), ["gpt-5 Avg", "gpt-5 EnDe", "gpt-5 EnNl", "gpt-5 Rank"]
    ].tolist() == pytest.approx([60 / 9, 5, 10, 1])
    assert scores.loc[("NoTerm", AWKWARD), ["gpt-4o EnDe", "gpt-4o Rank"]].tolist() == [11, 2]
    assert 5 <= scores["gpt-5 Avg low"].iloc[0] < 60 / 9 < scores["gpt-5 Avg high"].iloc[0] <= 10
    counts = pd.read_csv(folder / "tables/severity_counts.csv").set_index(["Mode", "System"])
    assert counts.loc[
        ("Proper", AWKWARD), ["gpt-4o Minor EnNl", "gpt-4o Major Avg", "gpt-4o Critical EnDe"]
    ].tolist() == [2, 0, 1]
    assert pd.read_csv(folder / "tables/system_tests.csv")["p"].iloc[0] == pytest.approx(2 / 2**9, abs=1e-6)
    assert r"\[a\_b\] \& 5% \$x^\$ \\input{y} \| \<i\>" in (folder / "tables/mqm_scores.md").read_text(encoding="utf-8")
    assert len(list(folder.glob("plots/*"))) == 6


def test_the_latex_compiles_with_booktabs_alone(program, folder):
    inputs = "".join(rf"\input{{{path}}}\clearpage" for path in folder.glob("tables/*.tex"))
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{inputs}\end{{document}}"
    )
    result = subprocess.run(
        [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-1500:]


def test_a_run_with_one_of_everything_and_no_error_gets_a_plain_table_and_leaves_nothing_stale():
    Path("run/plots").mkdir(parents=True)
    for name in ("error_types_old.png", "mine.png"):
        Path("run/plots", name).touch()
    judge.evaluate([prose("Good.", "Gut.")], out="run")
    assert Path("run/tables/mqm_scores.md").read_text().split("\n")[2:5:2] == [
        "| System | rules EnDe |",
        "| translation | 0.0 |",
    ]
    assert sorted(path.name for path in Path("run/plots").glob("*.png")) == [
        "error_types_rules.png",
        "mine.png",
        "ranking.png",
    ]


def test_the_severities_differ_in_greyscale():
    light, middle, dark = (
        sum(w * c for w, c in zip((0.3, 0.59, 0.11), to_rgb(colour), strict=True))
        for colour in SEVERITY_COLOURS.values()
    )
    assert light - middle > 0.2 and middle - dark > 0.2
