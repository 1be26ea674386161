"""A run that stops early, by `--sample` or `--max-cost`, is a fair sample."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, strategies as st
from matplotlib.figure import Figure

import judge
from judge.selection import source_ranks
from tests.samples import prose, report, report_files

SYSTEMS = ("a", "b", "c", "d")


def translations(sources, sentences=9):
    originals = [report(sentences, doc) for doc in range(sources)]
    return [
        replace(each, system=system, translation=each.translation.replace("Wasser", f"Wasser {system}"))
        for system in SYSTEMS
        for each in originals
    ]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=4), st.integers(0, 1000))
def test_every_start_of_the_order_is_spread_over_directions_and_the_test_set(sizes, seed):
    size_of = dict(zip(("de", "es", "ru", "fr"), sizes, strict=False))
    documents = [
        prose("A.", "B.", "en", target, doc=f"{n:02}") for target, size in size_of.items() for n in range(size)
    ]
    order = list(source_ranks(documents, seed))
    assert order == list(source_ranks(reversed(documents), seed))
    for count in range(1, len(order) + 1):
        for target, size in size_of.items():
            taken = [int(source.doc) for source in order[:count] if source.direction.endswith(target)]
            assert len(taken) == pytest.approx(count * size / len(order), abs=2.5)
            assert sum(number < size // 2 for number in taken) == pytest.approx(len(taken) / 2, abs=1.5)


def test_another_seed_draws_another_sample():
    drawn = [{each.doc for each in judge.evaluate(translations(12, 1), sample=4, seed=s).documents} for s in (0, 1)]
    assert len(drawn[0]) == len(drawn[1]) == 4
    assert drawn[0] != drawn[1]


def test_a_larger_sample_pays_only_for_the_rest(provider):
    small = judge.evaluate(translations(8), "gpt-5.4", sample=2)
    large = judge.evaluate(translations(8), "gpt-5.4", sample=5)
    assert small.complete
    assert Counter(each.system for each in large.documents) == dict.fromkeys(SYSTEMS, 5)
    assert large.accounts["gpt-5.4"].calls == 3 * len(SYSTEMS) * 3


def test_a_cap_finishes_the_start_of_the_same_order_for_every_system_and_judge(provider):
    provider.latency = 0.01
    documents, judges = translations(12), ["gpt-5.4", "claude-haiku-4-5"]
    scores = judge.evaluate(documents, judges, max_cost=0.4).scores
    complete = scores.dropna(subset="mqm").groupby("doc").size()
    whole = set(complete[complete == len(SYSTEMS) * len(judges)].index)
    assert 0.8 * 0.4 <= provider.bill <= 0.4
    assert len(whole) * len(SYSTEMS) * len(judges) * 3 >= 0.8 * len(provider.calls)
    sampled = judge.evaluate(documents, judges, sample=len(whole), offline=True)
    assert sampled.complete
    assert {each.doc for each in sampled.documents} == whole


def test_every_table_says_that_it_is_of_a_sample(no_plots, cli):
    shown = cli("run", *report_files(6, 3), "--sample", "2", "--out", "run").out
    note = "This is a sample: 2 of 6 source documents (seed 0)."
    tables = [path for path in Path("run/tables").iterdir() if path.suffix in (".md", ".tex")]
    assert note in shown
    assert "sample:2/6(seed=0)" in shown
    assert note in Path("run/report.html").read_text()
    assert tables
    assert [path.name for path in tables if note not in path.read_text()] == []


def test_a_sample_of_everything_is_no_sample():
    assert "sample" not in judge.evaluate(translations(2, 1), sample=2).signature


NOTE = "This is a sample: 2 of 6 source documents (seed 0)."


def nothing(document, window):
    return []


def sampled(out, judges="rules", sample=2, **settings):
    return judge.evaluate(translations(6, 1), judges, sample=sample, out=out, report=False, **settings)


@pytest.fixture
def plot_texts(monkeypatch):
    """For each plot that is saved, the texts that stand outside its panels."""
    texts = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: texts.append([t.get_text() for t in figure.texts]))
    return texts


@pytest.mark.plots
def test_every_plot_says_that_it_is_of_a_sample(plot_texts):
    run = sampled("run", ["rules", nothing])
    judge.write_report(run, "run")
    judge.compare(run, out="compare")
    assert len(plot_texts) == 2 * len(["ranking", "rules", "nothing", "scatter", "scatter of compare"])
    assert all(NOTE in texts for texts in plot_texts)


def test_a_comparison_of_one_sample_says_so_under_every_table(no_plots, cli):
    sampled("one")
    sampled("other", nothing)
    assert cli("compare", "one", "other").out.count(NOTE) == 4


def test_the_workbook_says_that_it_is_of_a_sample():
    (path,) = judge.export(sampled("run"), out="card.xlsx")
    assert openpyxl.load_workbook(path)["Scorecard"]["B3"].value == NOTE


def test_an_export_with_no_place_for_the_note_prints_it(cli):
    sampled("run")
    assert NOTE in cli("export", "run", "--format", "mtme").err


def test_mqm_beside_other_metrics_says_that_it_is_of_a_sample():
    documents = [replace(each, reference=each.translation) for each in translations(6, 1)]
    assert NOTE in judge.score(documents, run=sampled("run")).tables[0].notes[0]


def test_the_shards_of_a_sample_are_that_sample():
    assert judge.open_runs([sampled(None, shard="1/2"), sampled(None, shard="2/2")]).sample_notes == [NOTE]


def test_joined_runs_name_each_of_their_different_samples():
    sampled("small")
    sampled("large", nothing, sample=4, seed=1)
    judge.open_runs(["small", "large"]).save("joined")
    assert judge.open_runs(["joined", "small"]).sample_notes == [
        "This includes a sample: small has 2 of 6 source documents (seed 0).",
        "This includes a sample: large has 4 of 6 source documents (seed 1).",
    ]


def test_a_sample_joined_with_a_whole_run_is_not_called_the_sample():
    joined = judge.open_runs([sampled(None), sampled(None, nothing, sample=None)])
    assert joined.sample_notes == ["This includes a sample: run 1 has 2 of 6 source documents (seed 0)."]


def test_equal_samples_of_other_inputs_are_not_one_sample():
    others = judge.evaluate([report(1, doc) for doc in range(10, 16)], sample=2)
    assert len(judge.open_runs([sampled(None), others]).sample_notes) == 2
