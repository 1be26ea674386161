import csv
import json
import os
import subprocess
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

import judge
from judge.readers.ratings import read_ratings
from judge.runs.export import export
from tests.samples import error, reply, segmented

FORMULA = '=HYPERLINK("x") 😀 <b>fett</b> Hund'


@pytest.fixture
def exports(provider):
    def answer(call):
        if "Ende" in call.tag("target_segment"):
            return "No."
        return reply(
            error("Hund", explanation="=1+1"),
            error("</b> Hu", "minor", "grammar", "fluency"),
            error("", "critical", "omission", explanation='"big" is gone\x0b'),
        )

    provider.answer = answer
    document = segmented(
        ("=A cat.", FORMULA), ("A big house.", "Ein Haus."), ("Good.", "Gut."), ("The end.", "Ende."), system="=mt"
    )
    export(judge.evaluate([document], "gpt-4o", out="run", report=False), Path("out"))
    return Path("out")


def test_the_workbook_keeps_formulas_as_text_and_colours_the_span(exports):
    book = openpyxl.load_workbook(exports / "scorecard.xlsx", rich_text=True)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.iter_rows() for cell in row)
    head, *rows = (list(row) for row in book["Errors"].values)
    translation = rows[0][head.index("translation")]
    assert (str(translation), translation[-1].text, translation[-1].font.b) == (FORMULA, "Hund", True)
    assert [row[head.index("segment")] for row in rows] == ["1", "1", "2", "4"]
    assert rows[-1][head.index("type")] == "NOT JUDGED"
    assert ("Result", "incomplete") in [row[:2] for row in book["Scorecard"].values]


@pytest.mark.parametrize(
    ("name", "separator"),
    [
        ("out/errors.csv", ","),
        ("out/mqm.tsv", "\t"),
        ("run/scores.csv", ","),
        ("out/mt-metrics-eval/metric-scores/en-de/judge_gpt_4o-src.sys.score", "\t"),
    ],
)
def test_no_cell_of_a_text_export_starts_a_formula(exports, name, separator):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert any("=mt" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_the_tsv_reads_back_as_ratings_without_the_unjudged_segment(exports):
    segments = read_ratings(exports / "mqm.tsv")
    assert [each.score for each in segments] == [6, 5, 0]
    assert segments[0].target[slice(*segments[0].raters["gpt-4o"][0].span)] == "Hund"


def test_score_files_are_negated_and_say_none_for_what_is_incomplete(exports):
    assert (
        exports / "mt-metrics-eval/metric-scores/en-de/judge_gpt_4o-src.seg.score"
    ).read_text() == "_=mt\tNone\n" * 4
    export(judge.evaluate([segmented(("It is 12.", "Es ist 13."), ("Good.", "Gut."))]), Path("rules"), ["mtme"])
    files = {path.name.split(".")[1]: path.read_text() for path in Path("rules").rglob("*.score")}
    assert files == {"seg": "mt\t-5.000000\nmt\t0.000000\n", "doc": "mt\t-2.500000\n", "sys": "mt\t-2.500000\n"}


def test_the_xliff_has_an_its_issue_for_each_error_and_the_same_text(exports):
    assert judge.read(exports / "issues.xlf")[0].translation == f"{FORMULA}\nEin Haus.\nGut.\nEnde."
    root = etree.parse(exports / "issues.xlf")
    assert [issue.get("locQualityIssueType") for issue in root.iter("{*}locQualityIssue")] == [
        "mistranslation",
        "grammar",
        "omission",
    ]
    assert {value[1:] for value in root.xpath("//@*[local-name() = 'locQualityIssuesRef']")} == set(
        root.xpath("//@xml:id")
    )
    assert [mark.text for mark in root.iter("{*}mrk")] == ["big"]


def test_pearmut_spans_count_utf16_units_with_the_end_included(exports):
    first, second, *_ = json.loads((exports / "pearmut.json").read_text())["data"][0][0]
    ((model, text),), span = first["tgt"].items(), next(iter(first["error_spans"].values()))[0]
    assert text.encode("utf-16-le")[2 * span["start_i"] : 2 * span["end_i"] + 2].decode("utf-16-le") == "Hund"
    assert "<b>" not in text and second["error_spans"][model][0]["start_i"] == len("Ein Haus.")


def test_pearmuts_own_loader_takes_the_campaign(exports, program):
    result = subprocess.run(
        [program("pearmut"), "add", exports / "pearmut.json"],
        env=os.environ | {"PEARMUT_ROOT": "."},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert any("start_i" in path.read_text() for path in Path("data").rglob("*.json"))
