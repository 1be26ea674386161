from dataclasses import replace

import pytest
from rules_quality import ACCIDENTS

import judge
from judge.ceiling import bounded
from tests.samples import errors_of, prose, report

SENTENCES = ["The pump runs all night.", "The valve stays open in winter.", "The filter needs warm water."]


@pytest.fixture
def untranslated():
    """Three sentences left as they are, but for one capital, so that the whole is no copy."""
    source = " ".join(SENTENCES)
    return judge.evaluate([prose(source, source.replace("filter", "Filter"))])


def test_every_untranslated_sentence_is_listed(untranslated):
    assert [error.span.lower() for error in errors_of(untranslated)] == [sentence.lower() for sentence in SENTENCES]


def test_the_errors_past_the_ceiling_are_waived(untranslated):
    assert [error.waived for error in errors_of(untranslated)] == [False, False, True]


def test_a_waived_error_costs_nothing(untranslated):
    assert untranslated.scores["mqm"].tolist() == [20]


def test_equal_errors_are_waived_one_by_one():
    error = judge.MqmError(span="again", type="addition", severity="critical")
    assert [each.waived for each in bounded([error] * 4, source_sentences=3)] == [False, False, True, True]


def test_an_omission_is_never_waived():
    omissions = [judge.MqmError(span="", type="omission", severity="critical")] * 4
    assert bounded(omissions, source_sentences=3) == omissions


@pytest.mark.parametrize("gaps", [True, False])
def test_nothing_and_a_copy_score_worse_than_a_flawed_translation(gaps):
    good = report(8)
    translations = {
        "good": good.translation,
        "loop": good.translation + " Die Pumpe läuft und läuft weiter im Kreis." * 200,
        "empty": "",
        "copy": good.source,
    }
    scores = judge.evaluate(
        [prose(good.source, text, system=name) for name, text in translations.items()], gaps=gaps
    ).scores
    good_score, loop, empty, copy = scores["mqm"]
    assert 0 == good_score < loop < min(empty, copy)


@pytest.fixture(scope="module")
def track2(data):
    return judge.read(data / "wmt25/track2/systems", testset=data / "wmt25/track2/testset")


@pytest.mark.parametrize(("system", "mode", "doc"), ACCIDENTS)
def test_a_real_accident_scores_worse_than_a_good_system(track2, system, mode, doc):
    both = [each for each in track2 if (each.mode, each.doc) == (mode, doc) and each.system in (system, "Erlendur")]
    mqm = judge.evaluate(both).scores.set_index("system")["mqm"]
    assert mqm[system] > mqm["Erlendur"]


@pytest.mark.parametrize("doc", [doc for _, _, doc in ACCIDENTS])
def test_nothing_and_a_copy_score_worse_than_any_real_translation(track2, doc):
    real = [each for each in track2 if each.doc == doc]
    empty = replace(real[0], system="empty", translation="")
    copy = replace(real[0], system="copy", translation=real[0].source)
    mqm = judge.evaluate([*real, empty, copy]).scores.set_index("system")["mqm"]
    assert mqm[["empty", "copy"]].min() > mqm.drop(["empty", "copy"]).max()
