import json
import re
from pathlib import Path

import pytest
import recorded_judges
from oracle_agreement import oracle_run

import judge
from judge.stats.spans import MarkedSpan, span_counts
from tests.agreement.rated import RATINGS, rated_file, rows_by_judge
from tests.reviews.deliveries import spotter
from tests.samples import CLEAN, error, json_lines, reply, write


@pytest.fixture
def rows():
    ratings = write("mqm_ende.tsv", RATINGS)
    return rows_by_judge(judge.evaluate(judge.read(ratings)), human=ratings)


@pytest.fixture
def run():
    return judge.evaluate(judge.read(rated_file()), spotter)


def scores(sign=-1, separator="\t"):
    """Those of `rated_file`, as rows of a table."""
    every = {"a": 6, "b": 3, "c": 2}
    rows = [(system, id, sign * 5 * (id % every[system] == 0)) for system in every for id in range(1, 13)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def score_lines():
    return "".join(f"{line.split()[0]}\t{line.split()[2]}\n" for line in scores().splitlines())


def test_systems_left_out_as_references_are_named_once_under_a_caption_of_one_segment(cli):
    ratings = write("mqm_ende.tsv", RATINGS + RATINGS.splitlines(keepends=True)[-1].replace("ref", "Human-Loop"))
    judge.evaluate(judge.read(ratings)).save("run")
    printed = " ".join(cli("meta", "run", "--human", "mqm_ende.tsv").out.split())
    assert printed.count("human references, going by their names: Human-Loop, ref.") == 1
    assert "2 systems, 1 segment." in printed


def test_the_human_reference_is_no_system(rows):
    assert rows["rules"]["systems"] == 2


@pytest.mark.parametrize("measure", ["pairwise_accuracy", "soft_pairwise_accuracy", "acc_eq", "span_f1", "mpp_f1"])
def test_a_judge_that_marks_what_people_marked_agrees_fully(rows, measure):
    assert rows["rules"][measure] == pytest.approx(1)


def test_the_constant_judge_finds_nothing_and_has_no_correlation(rows):
    assert [rows["constant"][name] for name in ("pairwise_accuracy", "span_f1", "segment_pearson")] == [0, 0, None]


def test_one_segment_shows_no_judge_to_beat_the_baselines(rows):
    assert (rows["rules"]["beats_baselines"], rows["rules"]["acc_eq_low"]) == (False, None)


def test_meta_prints_the_baselines_last(cli, run):
    run.save("run")
    rows = json.loads(cli("meta", "run", "--human", "rated_ende.tsv", "--json").out)
    assert [row["judge"] for row in rows] == ["spotter", "constant", "random", "length"]


def test_variants_are_named_by_their_setting_beside_what_they_cost_even_from_the_cache(provider):
    documents = judge.read(rated_file())
    paid = judge.evaluate(documents, "gpt-5.4").cost
    variants = [judge.evaluate(documents, "gpt-5.4", **each) for each in ({}, {"window": 2}, {"method": "segment"})]
    rows = rows_by_judge(*variants, human="rated_ende.tsv")
    assert list(rows)[:3] == [
        f"gpt-5.4 (method:{each})" for each in ("fsp, window:3", "fsp, window:2", "segment, window:1")
    ]
    assert variants[0].cost == 0 < paid == pytest.approx(rows["gpt-5.4 (method:fsp, window:3)"]["cost"])


def test_each_judge_has_its_own_cost_among_variants_of_another(provider):
    documents = judge.read(rated_file())
    runs = [judge.evaluate(documents, ["gpt-5.4", "rules"]), judge.evaluate(documents, "gpt-5.4", window=2)]
    rows = rows_by_judge(*runs, human="rated_ende.tsv")
    assert (rows["rules"]["cost"], rows["gpt-5.4 (window:2)"]["cost"]) == (0, runs[1].cost)


def test_an_esa_judge_is_measured_by_its_score_and_not_by_its_spans(provider):
    provider.answer = lambda call: (
        CLEAN | {"quality_score": 40}
        if "FALSCH" in call.tag("target_segment")
        else reply(error("Pumpe")) | {"quality_score": 90}
    )
    run = judge.evaluate(judge.read(rated_file()), "gpt-4o", method="esa", window=1)
    assert rows_by_judge(run, human="rated_ende.tsv")["gpt-4o"]["segment_pearson"] == pytest.approx(1)


def test_out_gets_the_tables_and_the_plot_and_can_get_them_again(run):
    write("comet.seg.score", score_lines())
    for _ in range(2):
        judge.meta([run, judge.evaluate(run.documents)], human="rated_ende.tsv", outside="comet.seg.score", out="meta")
    assert {"meta.tex", "meta_tests.csv", "meta_spans.md", "agreement_by_cost.pdf"} <= {
        each.name for each in Path("meta").iterdir()
    }


SCORE_FILES = {
    "lines": ("m.seg.score", score_lines()),
    "lines, in capitals": ("m.SEG.SCORE", score_lines()),
    "ids as pandas writes them": ("m.csv", "system,seg_id,score\n" + re.sub(r"(\d),", r"\1.0,", scores(separator=","))),
    "negated, as WMT publishes them": ("m.tsv", "system seg_id mqm_avg_score\n" + scores(separator=" ")),
    "penalties": ("m.csv", "\ufeffExport\r\n\r\nSystem;Seg_ID;Penalty\r\n" + scores(1, ";")),
    "higher is better": (
        "m.csv",
        "system,segment,comet\n" + scores(separator=",").replace(",0\n", ",0.9\n").replace("-5", "0.2"),
    ),
}


@pytest.mark.parametrize("kind", SCORE_FILES)
def test_a_file_of_scores_serves_as_a_rival_without_a_run(kind):
    row = rows_by_judge(human=rated_file(), outside=write(*SCORE_FILES[kind]))["m"]
    assert (row["segment_pearson"], row["span_f1"]) == (pytest.approx(1), None)


@pytest.mark.parametrize("kind", SCORE_FILES)
def test_a_file_of_scores_serves_as_the_ratings(run, kind):
    rows = rows_by_judge(run, human=write(*SCORE_FILES[kind]))
    assert (rows["spotter"]["acc_eq"], rows["spotter"]["mpp_f1"], rows["length"]["segments"]) == (1, None, 12)


def test_a_runs_export_serves_as_a_rival_with_its_spans(run):
    (exported,) = judge.export(run, out="theirs.tsv")
    assert rows_by_judge(human="rated_ende.tsv", outside=exported)["theirs"]["mpp_f1"] == 1


def test_a_segment_that_a_rival_lacks_for_one_system_is_left_out_for_all(run, caplog):
    write("m.seg.score", score_lines().replace("a\t0", "a\tNone", 1))
    assert rows_by_judge(run, human="rated_ende.tsv", outside="m.seg.score")["spotter"]["segments"] == 11
    assert "3 of 36 rated translations are left out" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.seg.score", "a\t1\na\t2\nb\t1\n", "a has 2 lines and b 1"),
        ("m.seg.score", "a\t1\nb\thigh\n", "line 2: 'high' is not a number"),
        ("m.seg.score", "a\t1\nb\t1\n", "has 1 lines for a"),
        ("m.sys.score", "a\t1\n", "not a score for each segment"),
        ("m.csv", "system,score\na,1\n", "seg_id"),
        ("m.csv", "system,seg_id,bleu,chrf\na,1,2,3\n", "just one column of scores"),
        ("m.csv", "system,seg_id,score\na,1,2\na,1,3\n", "line 3: a second score"),
        ("m.csv", "system,seg_id,score\nx,1,2\n", "scores no segment of the ratings"),
        ("m.csv", "system,seg_id,score\n" + "".join(f"a,{id},1\n" for id in range(12)), "0 to 11, and .* 1 to 12"),
        ("m.seg.rating", "a\t{}\n", "line 1: not a rating"),
    ],
)
def test_a_faulty_rival_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(judge.InputError, match=cause):
        judge.meta(human=rated_file(), outside=write(name, content))


def test_ratings_of_another_text_are_refused(run):
    write("rated_ende.tsv", Path("rated_ende.tsv").read_text().replace("Pumpe 7", "Pumpe 70"))
    with pytest.raises(judge.InputError, match="Segment 7 of a in talk has another text"):
        judge.meta(run, human="rated_ende.tsv")


def wmt24_esa(doc="test-en-speech"):
    """Those of `rated_file`. `line_id` counts from 0, and nobody rates that line: in WMT24 it is the canary."""
    rows = []
    for each in (each for each in judge.read_ratings(rated_file()) if each.id != "1"):
        start = each.target.find("FALSCH")
        spans = [{"start_i": start, "end_i": start + 5, "severity": "major"}] if start >= 0 else []
        names = {"langs": "en-de", "line_id": int(each.id) - 1, "doc_id": doc, "system": each.system}
        rows.append(
            names | {"src": each.source, "tgt": each.target, "esa_score": "40" if spans else "95", "esa_spans": spans}
        )
    return write("esa.jsonl", json_lines(rows))


@pytest.mark.parametrize("doc", ["test-en-speech", "talk"])
def test_wmt24s_esa_ratings_are_matched_by_their_text(run, doc):
    row = rows_by_judge(run, human=wmt24_esa(doc))["spotter"]
    assert (row["segment_pearson"], row["span_f1"]) == (pytest.approx(1), 1)


def test_wmt24s_line_0_is_the_first_line_of_a_file_of_scores():
    esa, lines = wmt24_esa(), write("m.seg.score", score_lines())
    assert rows_by_judge(human=esa, outside=lines)["m"]["segment_pearson"] == pytest.approx(1)
    assert rows_by_judge(human=lines, outside=esa)["esa"]["segment_pearson"] == pytest.approx(1)


def test_a_system_that_a_rival_lacks_is_named_under_the_written_table():
    write("m.seg.score", score_lines().replace("c\t", "C\t"))
    judge.meta(human=rated_file(), outside="m.seg.score", out="meta")
    written = Path("meta/meta.md").read_text()
    assert "12 of 36 rated translations are left out" in written and "all of: c." in written


def test_a_folder_with_two_pairs_gives_both_or_the_one_that_is_chosen():
    for pair, metric in ("en-de", "a\t9\nb\t1\n"), ("en-cs", "a\t1\nb\t9\n"):
        for name, content in {
            f"sources/{pair}.txt": "One.\n",
            f"documents/{pair}.docs": "news d1\n",
            f"system-outputs/{pair}/a.txt": "Eins.\n",
            f"system-outputs/{pair}/b.txt": "Zwei.\n",
            f"human-scores/{pair}.esa.seg.score": "a\t90\nb\t10\n",
            f"metric-scores/{pair}/M-src.seg.score": metric,
        }.items():
            write(f"wmt/{name}", content)
    accuracies = [
        rows_by_judge(human="wmt", outside="wmt", target_lang=tag)["M-src"]["pairwise_accuracy"]
        for tag in (None, "German", "cs")
    ]
    assert accuracies == [0.5, 1, 0]


def test_gemba_mqm_has_its_published_figures_on_wmt23(data):
    rows = rows_by_judge(human=data / "wmt23", outside=data / "wmt23/metric-scores/en-de/GEMBA-MQM-src.seg.score")
    names = ("systems", "segments", "system_pearson", "pairwise_accuracy", "segment_pearson", "acc_eq")
    assert [round(rows["GEMBA-MQM-src"][name], 3) for name in names] == [12, 460, 0.993, 1, 0.502, 0.572]
    assert round(rows["constant"]["acc_eq"], 3) == 0.231


def test_an_oracle_gets_the_human_spans_and_ranking_through_the_whole_pipeline(data, provider):
    path = data / "mqm/mqm_ted_ende.tsv"
    oracle, constant, *_ = judge.meta(oracle_run(path, provider, Path("cache")), human=path).json_rows
    assert oracle["span_f1"] >= 0.95 and oracle["pairwise_accuracy"] == 1
    assert constant["acc_eq"] == pytest.approx(0.480, abs=0.0005)


def test_the_published_ted_scores_agree_fully_with_the_ted_ratings(data):
    rows = rows_by_judge(human=data / "mqm/mqm_ted_ende.tsv", outside=data / "mqm/mqm_ted_ende.avg_seg_scores.tsv")
    assert rows["mqm_ted_ende.avg_seg_scores"]["segment_pearson"] == pytest.approx(1)


def test_one_rater_against_another_has_the_published_span_f1(data):
    path = next(data.glob("mqm/*.tar.gz"))
    assert rows_by_judge(human=path, outside=path)["rater against rater"]["span_f1"] == pytest.approx(0.28, abs=0.015)


def test_the_recorded_judges_have_their_known_tau_and_their_consensus_marks_best(data):
    result, taus = recorded_judges.measure(data)
    assert [round(taus[name], 3) for name in (*recorded_judges.VOTERS, "length")] == [0.222, 0.220, 0.220, 0.141, 0.095]
    assert result.set_index("judge")[["span_f1", "mpp_f1"]].idxmax().tolist() == ["consensus"] * 2


@pytest.mark.parametrize(
    ("model", "known"),
    list(zip(recorded_judges.VOTERS, [(0.131, 0.176), (0.131, 0.163), (0.116, 0.146), (0.099, 0.127)], strict=True)),
)
def test_the_recorded_judges_have_their_known_span_figures_on_all_translations(data, model, known):
    def marks(spans):
        return [
            MarkedSpan((each["start"], each["start"] + len(each["text"])), ("major", "minor")[each["type"]])
            for each in spans
        ]

    folder = data / "llm-spans"
    people, judged = (
        recorded_judges.read_spans(folder, name) for name in (recorded_judges.PEOPLE, recorded_judges.MODELS[model])
    )
    counts = [span_counts(marks(people[key]), marks(judged[key])) for key in recorded_judges.read_translations(folder)]
    total = counts[0]._make(map(sum, zip(*counts, strict=True)))
    span_f1 = 2 * total.credit / (total.people_characters + total.judge_characters)
    mpp_f1 = 2 / (total.judge_spans / total.precision_credit + total.people_spans / total.recall_credit)
    assert (span_f1, mpp_f1) == pytest.approx(known, abs=0.0055)


def test_a_rival_with_one_score_for_all_is_said_to_have_no_rank(run):
    flat = write("flat.seg.score", score_lines().replace("-5", "0"))
    result = judge.meta(run, human="rated_ende.tsv", outside=flat, rank_by="segment_pearson")
    assert any(note.endswith("have no rank: flat.") for note in result.tables[0].notes)


def test_a_rival_of_several_judges_is_said_to_be_their_mean(run):
    (exported,) = judge.export([run, judge.evaluate(run.documents)], out="theirs.tsv")
    notes = judge.meta(human="rated_ende.tsv", outside=exported).tables[0].notes
    assert any(note.startswith("theirs has several raters") for note in notes)
