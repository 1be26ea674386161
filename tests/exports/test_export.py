import csv
import json
import os
import subprocess
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, strategies as st
from lxml import etree

import judge
from judge import export
from judge.readers.ratings.any_ratings import read_ratings
from tests.report.samples import run_of, run_of_variants, run_with_a_waived_error, run_with_own_categories
from tests.samples import error, prose, reply, segmented

FORMULA = '=HYPERLINK("x") 😀 <b>fett</b> Hund'
SCORES = "mt-metrics-eval/metric-scores"


def exported(run):
    export(run, out="out")
    return Path("out")


@pytest.fixture
def exports(provider):
    """Four segments: two errors that overlap, an omission, no error, and no verdict."""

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
    return exported(judge.evaluate([document], "gpt-4o", out="run", report=False))


def workbook(folder):
    return openpyxl.load_workbook(folder / "scorecard.xlsx", rich_text=True)


def sheet_errors(folder):
    header, *rows = workbook(folder)["Errors"].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def scorecard_lines(folder):
    return {label: values for label, *values in workbook(folder)["Scorecard"].values}


def csv_errors(folder):
    with (folder / "errors.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def its_issues(path, attribute):
    return [issue.get(attribute) for issue in etree.parse(path).iter("{*}locQualityIssue")]


def campaign(folder):
    return json.loads((folder / "pearmut.json").read_text())


def pearmut_items(folder):
    (task,) = campaign(folder)["data"]
    return [item for document in task for item in document]


def only_value(mapping):
    (value,) = mapping.values()
    return value


def test_no_cell_of_the_workbook_is_a_formula(exports):
    cells = [cell for sheet in workbook(exports) for row in sheet.iter_rows() for cell in row]
    assert "f" not in {cell.data_type for cell in cells}


def test_the_workbook_keeps_a_translation_that_looks_like_a_formula(exports):
    assert str(sheet_errors(exports)[0]["translation"]) == FORMULA


def test_the_workbook_sets_the_span_in_bold(exports):
    parts = sheet_errors(exports)[0]["translation"]
    assert [part.text for part in parts if not isinstance(part, str) and part.font.b] == ["Hund"]


def test_the_workbook_lists_each_error_at_its_segment(exports):
    assert [row["segment"] for row in sheet_errors(exports) if row["severity"]] == ["1", "1", "2"]


def test_the_workbook_lists_an_unjudged_segment(exports):
    assert [row["segment"] for row in sheet_errors(exports) if row["type"] == "NOT JUDGED"] == ["4"]


def test_the_scorecard_of_an_incomplete_run_says_so(exports):
    assert scorecard_lines(exports)["Result"][0] == "incomplete"


def test_the_scorecard_says_why_a_delivery_fails():
    lines = scorecard_lines(exported(run_with_own_categories().rescored(fail_on="major")))
    assert lines["Result"][0] == "fail: 1 major"


@pytest.mark.parametrize(
    ("name", "separator"),
    [
        ("out/errors.csv", ","),
        ("out/mqm.tsv", "\t"),
        ("run/scores.csv", ","),
        (f"out/{SCORES}/en-de/judge_gpt_4o_incomplete-src.sys.score", "\t"),
    ],
)
def test_a_name_that_looks_like_a_formula_is_guarded_in_a_text_export(exports, name, separator):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    first_characters = {cell[0] for cell in cells if "=" in cell}
    assert first_characters
    assert "=" not in first_characters


def test_the_tsv_reads_back_as_ratings_without_the_unjudged_segment(exports):
    assert [each.score for each in read_ratings(exports / "mqm.tsv")] == [6, 5, 0]


def test_a_span_reads_back_from_the_tsv(exports):
    segment = read_ratings(exports / "mqm.tsv")[0]
    assert segment.target[slice(*segment.raters["AutoMQM-gpt-4o"][0].span)] == "Hund"


@pytest.mark.parametrize(
    ("level", "expected"),
    [("seg", "mt\t-5.000000\nmt\t0.000000\n"), ("doc", "mt\t-2.500000\n"), ("sys", "mt\t-2.500000\n")],
)
def test_score_files_hold_the_negated_mean_penalty_of_segments(level, expected):
    folder = exported(judge.evaluate([segmented(("It is 12.", "Es ist 13."), ("Good.", "Gut."))]))
    assert (folder / SCORES / f"en-de/judge_rules-src.{level}.score").read_text() == expected


def test_the_xliff_reads_back_with_the_same_text(exports):
    assert judge.read(exports / "issues.xlf")[0].translation == f"{FORMULA}\nEin Haus.\nGut.\nEnde."


def test_the_xliff_has_an_its_issue_for_each_error(exports):
    assert its_issues(exports / "issues.xlf", "locQualityIssueType") == ["mistranslation", "grammar", "omission"]


def test_each_its_issue_is_referred_to_from_the_text(exports):
    """In the form that its.sch of XLIFF 2.1 demands."""
    root = etree.parse(exports / "issues.xlf")
    references = root.xpath("//@*[local-name() = 'locQualityIssuesRef']")
    assert sorted(references) == sorted(f"#its={id}" for id in root.xpath("//@xml:id"))


def test_an_omission_marks_the_source_in_xliff(exports):
    marks = etree.parse(exports / "issues.xlf").iterfind(".//{*}source/{*}mrk")
    assert [mark.text for mark in marks] == ["big"]


@given(st.lists(st.lists(st.integers(0, 9), min_size=2, max_size=2, unique=True).map(sorted), max_size=4))
def test_no_spans_change_the_text_of_the_xliff(spans):
    errors = [judge.MqmError(span="", start=start, end=end, severity="minor", category="other") for start, end in spans]
    export(run_of([prose("A screen.", "Uma tela.")], [errors]), out="issues.xlf")
    assert "".join(etree.parse("issues.xlf").find(".//{*}target").itertext()) == "Uma tela."


def test_pearmut_spans_count_utf16_units_with_the_end_included(exports):
    item = pearmut_items(exports)[0]
    span = only_value(item["error_spans"])[0]
    units = only_value(item["tgt"]).encode("utf-16-le")
    assert units[2 * span["start_i"] : 2 * (span["end_i"] + 1)].decode("utf-16-le") == "Hund"


def test_pearmut_gets_no_tag_that_it_would_show_as_html(exports):
    assert "<b>" not in only_value(pearmut_items(exports)[0]["tgt"])


def test_an_omission_is_at_pearmuts_missing_token(exports):
    (span,) = only_value(pearmut_items(exports)[1]["error_spans"])
    assert span["start_i"] == len("Ein Haus.")


def test_pearmuts_own_loader_takes_the_campaign(exports, program):
    command = [program("pearmut"), "add", exports / "pearmut.json"]
    subprocess.run(command, env=os.environ | {"PEARMUT_ROOT": "."}, check=True)
    assert any("start_i" in path.read_text() for path in Path("data").rglob("*.json"))


def test_a_file_cannot_hold_a_format_that_its_suffix_does_not_name():
    with pytest.raises(judge.InputError, match=r"errors\.csv cannot hold xlsx"):
        export(run_of_variants(), out="errors.csv", format="xlsx")


def test_each_variant_has_its_own_folder_of_score_files():
    files = (exported(run_of_variants()) / SCORES).glob("*/*.sys.score")
    scores = {path.parent.name: path.read_text() for path in files}
    assert scores == {"en-pt_BR": "translation\t-5.000000\n", "en-pt_PT": "translation\t-1.000000\n"}


def test_each_variant_has_its_own_xliff_file():
    files = exported(run_of_variants()).glob("*.xlf")
    severities = {
        etree.parse(path).getroot().get("trgLang"): its_issues(path, "locQualityIssueSeverity") for path in files
    }
    assert severities == {"pt-BR": ["50"], "pt-PT": ["10"]}


@pytest.mark.parametrize("errors_in", [csv_errors, sheet_errors])
def test_the_list_of_errors_says_which_variant_each_is_in(errors_in):
    rows = errors_in(exported(run_of_variants()))
    assert {row["direction"]: row["severity"] for row in rows} == {"en_pt-BR": "major", "en_pt-PT": "minor"}


def test_variants_read_back_from_the_tsv_as_two_documents():
    segments = read_ratings(exported(run_of_variants()) / "mqm.tsv")
    assert {each.doc: each.score for each in segments} == {"manual.en_pt-BR": 5, "manual.en_pt-PT": 1}


def test_variants_are_two_items_in_pearmut():
    items = pearmut_items(exported(run_of_variants()))
    assert [item["item_id"] for item in items] == ["manual.en_pt-BR#1", "manual.en_pt-PT#1"]


@pytest.mark.parametrize(("category", "counts"), [("lore & legend", [0, 1, 0]), ("legal/tax", [1, 0, 0])])
def test_the_workbooks_scorecard_has_the_runs_own_categories(category, counts):
    assert scorecard_lines(exported(run_with_own_categories()))[category][:3] == counts


def test_pearmut_offers_each_category_and_type_that_its_spans_have():
    folder = exported(run_with_own_categories())
    menu = campaign(folder)["info"]["mqm_categories"]
    offered = {f"{category}/{type}" for category, types in menu.items() for type in types}
    used = {span["category"] for span in only_value(pearmut_items(folder)[0]["error_spans"])}
    assert offered & used == {"Lore  Legend/Voice", "Legal Tax/Clause"}


def test_an_its_comment_names_a_category_of_the_runs_own():
    comments = its_issues(exported(run_with_own_categories()) / "issues.xlf", "locQualityIssueComment")
    assert comments[0] == "Major lore & legend/voice: Wrong."


def test_a_waived_error_is_listed_with_no_penalty():
    assert [row["penalty"] for row in csv_errors(exported(run_with_a_waived_error()))] == ["10", "0"]


@pytest.mark.parametrize("name", ["errors.csv", "mqm.tsv", "issues.xlf"])
def test_a_waived_error_says_that_it_costs_nothing(name):
    content = (exported(run_with_a_waived_error()) / name).read_text(encoding="utf-8")
    assert content.count("Waived: it costs nothing") == 1


def test_the_workbooks_scorecard_says_how_many_errors_are_waived():
    assert scorecard_lines(exported(run_with_a_waived_error()))["Note"][0].startswith("Waived errors: 1.")
