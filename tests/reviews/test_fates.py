"""Decisions from one delivery to the next."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from judge.readers.units import Unit, join
from judge.reviews.fates import with_review_of
from tests.reviews.deliveries import (
    SHAPES,
    actions,
    after_review,
    as_prose,
    as_segments,
    decided,
    faulty,
    pairs_with_faults,
    review_file,
    spotter,
)
from tests.samples import EXAMPLES, error, read_rows, reply, sentence_pairs

RELEASED = Path(__file__).parents[1] / "released/1/run"
NEW_PAIR = sentence_pairs(1, 900)[0]


def redelivered(run, document, judges=spotter):
    return with_review_of(judge.evaluate([document], judges), run)


@pytest.mark.parametrize("shape", SHAPES)
def test_an_error_keeps_its_id_when_other_text_is_inserted(shape):
    pairs = pairs_with_faults(6, 1, 4)
    before, after = (judge.evaluate([shape(each)], spotter).errors["id"] for each in (pairs, [NEW_PAIR, *pairs]))
    assert before.tolist() == after.tolist()


def test_each_error_has_its_id_in_the_folder():
    run = judge.evaluate([as_prose(pairs_with_faults(6, 1, 4))], spotter, out="run", report=False)
    stored = [error["id"] for row in read_rows("run/windows.jsonl") for error in row["errors"]]
    assert stored == run.errors["id"].tolist() == judge.Run.open("run").errors["id"].tolist()


def test_the_same_error_given_twice_has_two_ids():
    run = judge.evaluate([as_prose(pairs_with_faults(1, 0))], lambda *asked: spotter(*asked) * 2)
    assert run.errors["id"].nunique() == 2


@pytest.mark.parametrize("shape", SHAPES)
def test_a_new_run_in_the_folder_keeps_decisions_through_an_insertion_and_a_new_name(shape, no_figures):
    pairs = pairs_with_faults(6, 1, 4)
    run = judge.evaluate([shape(pairs)], spotter, out="run", report=False)
    judge.review("run", review_file(run, (1, "reject")))
    judge.evaluate([shape([NEW_PAIR, *pairs], doc="app-v2")], spotter, out="run", report=False)
    assert actions(judge.Run.open("run")) == [None, "reject"]


def test_a_decision_outlives_a_reworded_explanation_and_another_severity():
    def reworded(document, window):
        return [replace(each, explanation="Other words.", severity="minor") for each in spotter(document, window)]

    document = as_segments(pairs_with_faults(3, 1))
    run = decided(judge.evaluate([document], spotter), (0, "reject"))
    reworded.__name__ = "spotter"
    assert actions(redelivered(run, document, reworded)) == ["reject"]


def test_a_rejection_lapses_when_the_redelivery_really_lacks_the_placeholder(caplog):
    def lacks(document, window):
        return [judge.MqmError(span="", type="omission", severity="critical", explanation="Lacks %@.")]

    run = decided(judge.evaluate([as_segments([("Open %@", "%@ öffnen")])], lacks), (0, "reject"))
    later = with_review_of(judge.evaluate([as_segments([("Open %@", "Öffnen")])], lacks, fail_on="critical"), run)
    assert later.gate.status == "fail"
    assert [each.passage.translation for each in later.lapsed] == ["%@ öffnen"]
    assert "1 decision has lapsed" in caplog.text and "%@ öffnen" in caplog.text


def test_a_decision_lapses_when_only_the_source_changes():
    (source, translation), *others = pairs_with_faults(3, 0)
    run = decided(judge.evaluate([as_segments([(source, translation), *others])], spotter), (0, "reject"))
    assert actions(redelivered(run, as_segments([(source.replace("water", "oil"), translation), *others]))) == [None]


def test_a_decision_lapses_when_only_a_tag_changes():
    def tagged(*target_tags):
        return join([Unit("a", "Save water", "FALSCH sparen", ("<b>",), target_tags)], ("en", "de"), "app", "mt")

    judge.evaluate([tagged("<b>")], spotter, out="run", report=False)
    run = decided(judge.Run.open("run"), (0, "reject"))
    assert actions(redelivered(run, tagged("<b>"))) == ["reject"]
    assert actions(redelivered(run, tagged("<i>"))) == [None]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("between", [[], [NEW_PAIR]], ids=["neighbours", "apart"])
@pytest.mark.parametrize("inserted", [[], sentence_pairs(1, 800)], ids=["in place", "shifted"])
def test_fixing_the_first_of_two_equal_segments_does_not_move_its_rejection(shape, between, inserted):
    (right,) = sentence_pairs(1)
    run = decided(judge.evaluate([shape([faulty(right), *between, faulty(right)])], spotter), (0, "reject"))
    later = redelivered(run, shape([*inserted, right, *between, faulty(right)]))
    assert (actions(later), len(later.lapsed)) == ([None], 1)


def test_deleting_the_first_of_two_equal_strings_leaves_the_second_its_own_decision():
    pair = faulty(sentence_pairs(1)[0])
    run = judge.evaluate([as_segments([pair, pair], keys=["open", "save"])], spotter)
    run = decided(run, (0, "reject"), (1, "accept"))
    assert actions(redelivered(run, as_segments([pair], keys=["save"]))) == ["accept"]


def test_of_two_omissions_in_a_segment_a_rejection_stays_with_its_own():
    def omissions(*names):
        def lacks(document, window):
            return [judge.MqmError(span="", type="omission", severity="major", explanation=name) for name in names]

        return lacks

    document = as_segments([("Open %@ at %d", "Öffnen")])
    run = decided(judge.evaluate([document], omissions("%@", "%d")), (0, "reject"))
    assert actions(redelivered(run, document, omissions("%d", "%@"))) == [None, "reject"]
    assert actions(redelivered(run, document, omissions("%d"))) == [None]


def test_a_sentence_keeps_its_decision_when_the_aligner_joins_it_with_an_addition():
    pairs = pairs_with_faults(5, 2)
    run = decided(judge.evaluate([as_prose(pairs)], spotter), (0, "reject"))
    later = redelivered(run, as_prose([*pairs[:3], ("", "Ja, gut."), *pairs[3:]]))
    assert len(later.assessments[0].sentences) == 5
    assert actions(later) == ["reject"]


def test_a_sentence_that_gains_words_at_its_start_loses_its_decision():
    pairs = pairs_with_faults(3, 1)
    run = decided(judge.evaluate([as_prose(pairs)], spotter), (0, "reject"))
    pairs[1] = (pairs[1][0], f"Keine {pairs[1][1]}")
    assert actions(redelivered(run, as_prose(pairs))) == [None]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_lapsed_decision_holds_again_when_its_text_comes_back(shape):
    first = shape(pairs_with_faults(3, 1))
    run = decided(judge.evaluate([first], spotter), (0, "reject"))
    back = redelivered(redelivered(run, shape(pairs_with_faults(3))), first)
    assert (actions(back), back.lapsed) == (["reject"], ())


def test_decisions_wait_for_a_judge_that_a_run_left_out():
    pairs = pairs_with_faults(3, 1)
    run = decided(judge.evaluate([as_prose(pairs)], spotter), (0, "reject"))
    without = redelivered(run, as_prose([NEW_PAIR, *pairs], doc="renamed"), "rules")
    assert actions(redelivered(without, as_prose([*pairs, NEW_PAIR], doc="renamed"))) == ["reject"]


def test_decisions_wait_for_a_document_that_a_run_left_out():
    document = as_segments(pairs_with_faults(3, 1))
    run = decided(judge.evaluate([document], spotter), (0, "reject"))
    assert actions(redelivered(redelivered(run, as_segments([NEW_PAIR], doc="other")), document)) == ["reject"]


def test_a_decision_does_not_cross_to_another_system_of_the_run():
    ours = as_segments(pairs_with_faults(3, 1))
    run = decided(judge.evaluate([ours], spotter), (0, "reject"))
    fixed = as_segments(pairs_with_faults(3))
    assert actions(with_review_of(judge.evaluate([fixed, replace(ours, system="theirs")], spotter), run)) == [None]


@pytest.mark.parametrize("shape", SHAPES)
def test_an_omission_marked_in_the_source_stays_on_its_words(shape):
    pairs = sentence_pairs(4)
    run = judge.evaluate([shape(pairs)], spotter)
    start = run.documents[0].source.index("Pump 102")
    marked = {"error": "a", "action": "add", "severity": "major", "source_start": start, "source_end": start + 8}
    later = redelivered(decided(run, marked), shape([NEW_PAIR, *pairs]))
    (added,) = after_review(later)
    assert later.documents[0].source[slice(*added.error.source_place)] == "Pump 102"
    assert added.error.segment == ("4" if shape is as_segments else None)


def test_an_error_added_to_a_segment_lapses_when_that_segment_is_fixed():
    pairs = sentence_pairs(3)
    added = {"error": "a", "action": "add", "severity": "major", "segment": "2"}
    run = decided(judge.evaluate([as_segments(pairs)], spotter), added)
    assert actions(redelivered(run, as_segments([faulty(pairs[0], "Öl"), *pairs[1:]]))) == ["add"]
    assert actions(redelivered(run, as_segments([pairs[0], faulty(pairs[1], "Öl"), pairs[2]]))) == []


def test_the_first_releases_review_keeps_its_effect_on_a_redelivery():
    shutil.copytree(RELEASED, "run")
    (old,) = judge.Run.open("run").documents
    units = [
        Unit(each.id, old.source[slice(*each.source)], old.translation[slice(*each.target)]) for each in old.segments
    ]
    new = join([Unit("first", *NEW_PAIR), *units], ("en", "de"), "app.v2.xlf", "examples")
    (example,) = judge.read(EXAMPLES / "app.de.xlf", glossary=EXAMPLES / "terms.csv")
    new = replace(new, glossary=example.glossary)
    assert actions(judge.evaluate([new], out="run", report=False)) == ["accept", "regrade"]


def test_a_decision_stays_on_a_reply_that_is_grounded_anew(provider):
    provider.answer = lambda call: reply(error("Wasser", type="omission"))
    document = as_prose(sentence_pairs(1))
    run = judge.evaluate([document], "gpt-4o", out="run", report=False)
    (row,) = read_rows("run/windows.jsonl")
    row["errors"][0] |= {"type": "other", "span": "asser", "start": row["errors"][0]["start"] + 1}
    Path("run/windows.jsonl").write_text(json.dumps(row))
    assert actions(with_review_of(run, decided(judge.Run.open("run"), (0, "reject")))) == ["reject"]
