import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import sacrebleu
import wmt25_metrics
from hypothesis import given
from hypothesis import strategies as st

import judge
from judge.metrics.corpus import corpora
from judge.metrics.quality import quality_for
from judge.metrics.tagged import weighted_ter, window_overlaps
from judge.readers.wmt21 import TaggedTerm
from tests.samples import prose, segmented, write

BITS = [
    "the ",
    "bank",
    " 1.5",
    ",",
    ".",
    "-\n",
    "3-",
    "\n",
    "貨幣",
    "。",
    "&amp;",
    "(a)",
    " ",
    "😀",
    "\u3000",
    "<skipped>",
    "—",
    "the bank rose today " * 8,
]
TEXT = st.lists(st.sampled_from(BITS) | st.text(max_size=4), max_size=25).map("".join)
MANY_CHARACTERS = "".join(map(chr, range(0x4E00, 0x5400)))


@given(
    TEXT, TEXT, st.sampled_from(["", "the bank rose today " * 8, MANY_CHARACTERS]), TEXT, st.sampled_from(["en", "zh"])
)
def test_bleu_and_chrf_are_sacrebleus(output, start, middle, end, language):
    output, reference = start[:9] + output + end, start + middle + end
    counts = quality_for(language).statistics(output, reference)
    bleu = sacrebleu.BLEU(tokenize="zh" if language == "zh" else "13a")._extract_corpus_statistics(
        [output], [[reference]]
    )
    assert counts == bleu[0] + sacrebleu.CHRF(word_order=2)._extract_corpus_statistics([output], [[reference]])[0]


def test_document_accuracy_is_capped_and_needs_the_term_in_the_reference():
    terms = {"fund": ["Fonds", "Kasse"], "bank": ["Bank"], "art": ["Kunst"], "absent": ["fehlt"]}
    document = prose(
        "Fund fund fund fund. Bank. Party.",
        "Fonds Kasse fonds Topf. Bank Bank.",
        terms=terms,
        reference="Fonds. Bank. Feier.",
    )
    assert corpora([document])[0].row["proper_term_accuracy"] == (3 / 4 + 1) / 2


def test_sentence_accuracy_matches_the_surface_or_the_lemma():
    document = segmented(("Two houses.", "Zwei Häuser."), ("A house.", "Ein Heim."), ("A tree.", "Ein Baum."))
    assert (
        corpora([replace(document, glossary=judge.Glossary.of({"house": "Haus"}))])[0].row["proper_term_accuracy"]
        == 0.5
    )


def test_window_overlap_and_weighted_ter_follow_worked_examples():
    reference, term = "a b , TERM c d".split(), TaggedTerm(3, 4, "", (), False)
    assert window_overlaps("x b TERM , c d".split(), reference, [term], 2) == [0.75]
    assert weighted_ter("a b , other c".split(), reference, [term]) == (2 + 1) / 6
    shifted = "c d a b , TERM x"
    assert weighted_ter(shifted.split(), reference, []) == pytest.approx(
        sacrebleu.TER(case_sensitive=True).sentence_score(shifted, [" ".join(reference)]).score / 100
    )


@pytest.fixture
def arguments():
    write("terms.json", '{"fund": ["Fonds", "Kasse"], "bank": "Bank"}')
    write("news.en", "The fund.\nA fund.\nOur fund.\nMy fund.\nThe bank is open today.\n")
    write("ref.de", "Der Fonds.\nEin Fonds.\nUnser Fonds.\nMein Fonds.\nDie Bank ist heute offen.\n")
    write("a.de", "Der Topf.\nEine Kasse.\nUnsere Kasse.\nMein Pott.\nDie Bank ist heute offen.\n")
    return ["score", "a.de", "ref.de", "--source", "news.en", "--reference", "ref.de", "--glossary", "terms.json"]


def test_consistency_has_three_pseudo_references_and_names_its_aligner(arguments, provider, cli):
    def shares(*more):
        row = json.loads(cli(*arguments, "--json", *more).out)[0]
        return [row["aligner"], *(row[f"consistency_{name}"] for name in ("frequent", "first", "dictionary"))]

    assert shares() == ["glossary-only", 0.75, 0.75, 0.75]
    provider.answer = lambda call: {
        "pairs": [
            {"source": json.loads(call.tag("terminology"))[0], "target": call.tag("translation").split()[1].strip(".")}
        ]
    }
    assert shares("--aligner", "gpt-4o", "--out", "out") == ["gpt-4o", 0.75, (1 / 4 + 1) / 2, 0.75]
    assert pd.read_csv("out/inconsistent_terms.csv")[["segment", "rendered_as", "usually"]].to_numpy().tolist() == [
        [1, "Topf", "Kasse"],
        [4, "Pott", "Kasse"],
    ]
    assert pd.read_csv("out/missed_terms.csv")["segment"].tolist() == [1, 4]
    assert Path("out/plots/trade_off.pdf").is_file()


def test_a_lost_aligner_reply_leaves_consistency_empty(arguments, provider, cli):
    provider.answer = lambda call: "No." if "Topf" in call.prompt else {"pairs": []}
    result = cli(*arguments, "--aligner", "gpt-4o", "--json")
    assert (result.status, json.loads(result.out)[0]["consistency_frequent"]) == (3, None)


def test_mqm_and_outside_scores_are_joined_and_ranked(arguments, cli):
    judge.evaluate(judge.read(["a.de", "ref.de"], source="news.en", glossary="terms.json"), out="run", report=False)
    write("outside.csv", "System;MetricX\na;4,5\nref;1,25\n")
    rows = json.loads(
        cli(
            *arguments,
            "--run",
            "run",
            "--scores",
            "outside.csv",
            "--lower-is-better",
            "MetricX",
            "--json",
            "--out",
            "out",
        ).out
    )
    assert [(row["system"], row["mqm"], row["metricx"], row["bleu"] > 99.9) for row in rows] == [
        ("a", 2, 4.5, False),
        ("ref", 0, 1.25, True),
    ]
    assert rows[0]["bleu_signature"].startswith("nrefs:1|case:mixed|eff:no|tok:13a")
    assert pd.read_csv("out/tables/metric_correlations.csv")["τ"].eq(1).all()


def test_outside_scores_alone_give_the_gold_first_ranking_and_the_change(cli):
    write(
        "s.csv",
        "system,condition,lp,comet,kiwi\na,raw,en-de,0.5,0.5\nb,raw,en-de,0.6,0.6\nb,raw,en-cs,0.6,0.6\na,clean,en-de,0.9,0.9\nb,clean,en-de,0.7,0.7\n",
    )
    assert cli("score", "--scores", "s.csv", "--conditions", "raw,clean", "--out", "out").status == 0
    assert pd.read_csv("out/tables/gold_first.csv")["System"].tolist() == ["a", "b"]
    change = pd.read_csv("out/tables/change.csv").set_index(["Metric", "System"])
    assert change.loc[("comet", "a"), ["Score Change", "Rank Places gained"]].tolist() == pytest.approx([0.4, 1])


@pytest.mark.parametrize(("track", "exact"), [("track2", 4), ("track1", 2)])
def test_the_published_wmt25_figures_are_reached(data, track, exact):
    ours = wmt25_metrics.points([each.row for each in corpora(wmt25_metrics.documents(data, track))])
    theirs = wmt25_metrics.published(data, track)
    assert (ours - theirs.loc[ours.index]).abs().iloc[:, :exact].to_numpy().max() < 0.01
    frontier = {"track2": ["CommandA_MT", "Erlendur"], "track1": ["laniqo", "o3-term-guide"]}[track]
    assert wmt25_metrics.pareto(ours)[1] == wmt25_metrics.pareto(theirs)[1] == frontier
    assert track == "track2" or list(wmt25_metrics.pareto(theirs).values())[1:] == [["duterm"], ["Erlendur", "MeGuMa"]]


def test_the_wmt21_sample_is_near_its_published_figures(data, cli):
    folder = data / "wmt21"
    (row,) = json.loads(
        cli(
            "score",
            folder / "en-fr.dev.txt.truecased.sgm",
            "--source",
            folder / "dev.en-fr.en.sgm",
            "--reference",
            folder / "dev.en-fr.fr.sgm",
            "--json",
        ).out
    )
    assert [row["bleu"], row["exact_match"], row["one_minus_term"]] == pytest.approx(
        [45.339, 0.8590, 0.5976], abs=0.001
    )
    assert [row["window_overlap_2"], row["window_overlap_3"]] == pytest.approx([0.2969, 0.2907], abs=0.015)
