from pathlib import Path

import audit_coverage
import pytest

import judge
from tests.audits.audits import faulty_delivery, judged
from tests.reviews.deliveries import spotter
from tests.samples import write


def scores(penalties):
    rows = (f"mt\t{number}\t{-penalty}" for number, penalty in penalties.items())
    return write("scores.tsv", "\n".join(["system\tseg_id\tscore", *rows]))


@pytest.mark.parametrize("window", [1, 3])
def test_a_simulation_of_everything_gives_the_mean_of_the_rated_segments(window):
    run = judge.evaluate([faulty_delivery()], spotter, window=window)
    (row,) = judge.audit(run, human=scores({1: 2, 2: 10, 3: 0, 7: 4})).json_rows
    assert (row["estimate"], row["low"], row["high"], row["per_document"]) == pytest.approx((4, 4, 4, 16))
    # Of the judge's three major errors, one is in a rated segment.
    assert row["judge_score"] == 5 / 4


def test_a_simulation_stores_nothing_and_reads_ratings_that_have_changed():
    run = judged()
    assert judge.audit("run", human=scores({1: 2}))["estimate"][0] == 2
    assert [judge.audit(run, human=scores({1: each}))["estimate"][0] for each in (3, 40)] == [3, 40]
    assert not Path("run/audit_sample.json").exists()


def test_a_simulation_compares_the_judges_spans_with_the_raters():
    lines = ["system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"]
    targets = ["Das ist <v>FALSCH</v>.", "Auch FALSCH und <v>schief</v>.", "Ein <v>Fehler</v>."]
    for number, target in enumerate(targets, 1):
        lines.append(f"mt\td\t{number}\t{number}\tr\tSource {number}.\t{target}\tAccuracy/Mistranslation\tMajor")
    path = write("ratings.tsv", "\n".join(lines))
    run = judge.evaluate(judge.read(path, source_lang="en", target_lang="de"), spotter)
    (row,) = judge.audit(run, human=path).json_rows
    assert (row["precision"], row["recall"]) == pytest.approx((1 / 2, 1 / 3))


def test_ratings_of_other_systems_are_refused():
    with pytest.raises(judge.InputError, match="rates no segment of this run"):
        judge.audit(judged(faulty_delivery("other")), human=scores({1: 2}))


@pytest.fixture(scope="module")
def three_systems(data):
    documents = audit_coverage.translations(data / "wmt23")
    return [each for each in documents if each.system in ("AIRC", "ONLINE-B", "ONLINE-M")]


@pytest.mark.parametrize("is_real", [True, False])
def test_audits_of_wmt23_cover_the_human_score_and_gain_from_a_real_judge(data, three_systems, is_real):
    folder = data / "wmt23"
    function = audit_coverage.recorded_gemba(folder) if is_real else audit_coverage.random_judge
    outcome = audit_coverage.simulate(judge.evaluate(three_systems, function, window=1), folder, 100, range(150))
    assert 0.93 <= outcome.coverage <= 0.97
    assert outcome.error_ratio <= (0.6 if is_real else 1)
