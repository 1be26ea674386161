"""What a person confirmed stands until its own text changes, and unchanged text is never fixed."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from tests.audits.audits import faulty_delivery
from tests.reviews.deliveries import SHAPES, as_prose, as_segments, decided, pairs_with_faults, review_file, spotter
from tests.samples import CLEAN, error, reply, sentence_pairs

each_shape = pytest.mark.parametrize("shape", SHAPES)


def judged(provider, document, answer, since=None):
    provider.answer = lambda call: answer
    # Without a cache, as if each prompt were new.
    cache = f"cache{len(provider.calls)}"
    return judge.evaluate([document], "gpt-4o", since=since, fail_on="critical", cache=cache)


def regraded(provider, shape, severity="critical"):
    run = judged(provider, shape(pairs_with_faults(3, 0)), reply(error("FALSCH", "minor")))
    return decided(run, {"error": run.errors["id"][0], "action": "regrade", "severity": severity})


def with_edited_neighbour(word="abends", faults=(0,)):
    pairs = pairs_with_faults(3, *faults)
    return [*pairs[:2], (pairs[2][0], pairs[2][1].replace("nachts", word))]


@each_shape
def test_a_confirmed_error_stands_through_redeliveries_whose_judge_is_silent(provider, shape):
    run = regraded(provider, shape)
    for word in ("abends", "morgens"):
        run = judged(provider, shape([*sentence_pairs(len(word), 900), *with_edited_neighbour(word)]), CLEAN, since=run)
        assert (run.gate.status, run.scores["mqm_reviewed"][0], run.scores["mqm"][0]) == ("fail", 10, 0)
        assert [(each.change, each.error.severity) for each in run.changes.errors] == [("open", "critical")]


@each_shape
def test_it_counts_once_when_the_judge_reports_it_again(provider, shape):
    silent = judged(provider, shape(with_edited_neighbour()), CLEAN, since=regraded(provider, shape))
    again = judged(provider, shape(with_edited_neighbour("spät")), reply(error("FALSCH", "minor")), since=silent)
    assert again.scores["mqm_reviewed"].tolist() == [10]


@each_shape
def test_it_goes_with_its_own_text_and_comes_back_with_it(provider, shape):
    fixed = judged(provider, shape(pairs_with_faults(3)), CLEAN, since=regraded(provider, shape))
    back = judged(provider, shape(pairs_with_faults(3, 0)), CLEAN, since=fixed)
    assert (fixed.gate.status, [each.change for each in fixed.changes.errors]) == ("pass", ["fixed"])
    assert back.gate.status == "fail"


def after_edit(provider, old, new, found, answer=CLEAN):
    run = judged(provider, old, reply(found))
    run = decided(run, {"error": run.errors["id"][0], "action": "regrade", "severity": "critical"})
    return judged(provider, new, answer, since=run)


MANUAL = [("Open the lid.", "Deckel öffnen."), ("Keep the valve shut now.", "Das Ventil jetzt offen halten.")]


def edited(old, new):
    return [(source, target.replace(old, new)) for source, target in MANUAL]


@pytest.mark.parametrize(
    ("shape", "old", "new"),
    [
        *((as_prose, "öffnen.", new) for new in ("öffnen bzw.", "öffnen:", "öffnen")),
        (as_prose, "Das", "\n- Das"),
        *((shape, "jetzt offen", new) for shape in SHAPES for new in ("jetzt\noffen", "jetzt  offen")),
    ],
)
@pytest.mark.parametrize("answer", [CLEAN, reply(error("offen", "minor"))])
def test_it_stands_once_when_only_its_neighbour_or_white_space_is_edited(provider, shape, old, new, answer):
    run = after_edit(provider, shape(MANUAL), shape(edited(old, new)), error("offen"), answer)
    assert (run.scores["mqm_reviewed"][0], [each.change for each in run.changes.errors]) == (10, ["open"])


@each_shape
@pytest.mark.parametrize(
    ("found", "old", "new"),
    [
        (error("offen halten", type="spelling"), "offen halten", "offenhalten"),
        (error("halten", type="punctuation", category="fluency"), "halten.", "halten ."),
        (error("offen"), "jetzt", "nicht"),
    ],
)
def test_it_goes_where_the_edit_can_be_its_fix(provider, shape, found, old, new):
    assert after_edit(provider, shape(MANUAL), shape(edited(old, new)), found).gate.status == "pass"


@pytest.mark.parametrize(("kind", "status"), [("mistranslation", "fail"), ("markup", "pass")])
def test_a_tag_is_the_fix_only_of_an_error_of_form(provider, kind, status):
    old = as_segments(MANUAL)
    new = replace(old, segments=(old.segments[0], replace(old.segments[1], target_tags=("<g>", "</g>"))))
    assert after_edit(provider, old, new, error("offen", type=kind, category="")).gate.status == status


@pytest.mark.parametrize("answer", [CLEAN, reply(error("FALSCH", "minor"))])
def test_it_outlasts_its_judge_and_counts_once_under_the_next(provider, answer):
    run = regraded(provider, as_segments)
    provider.answer = lambda call: answer
    run = judge.evaluate(run.documents, "gpt-4o-mini", since=run, fail_on="critical")
    assert (run.gate.status, run.scores["mqm_reviewed"][0]) == ("fail", 10)


@pytest.mark.parametrize("reviewers", ["AB", "BA"])
def test_decisions_of_one_moment_give_one_result_in_any_order(provider, reviewers):
    run = judged(provider, as_segments(MANUAL), reply(error("offen")))
    moment = {"error": run.errors["id"][0], "at": "2026-01-01T00:00:00Z"}
    for name in reviewers:
        run = decided(run, moment | {"reviewer": name, "action": {"A": "accept", "B": "reject"}[name]})
    assert run.scores["mqm_reviewed"][0] == 0


def test_it_can_be_rejected_though_the_judge_no_longer_has_it(provider):
    run = judged(provider, as_segments(with_edited_neighbour()), CLEAN, since=regraded(provider, as_segments))
    assert decided(run, {"error": run.decisions[0].error, "action": "reject"}).gate.status == "pass"


def test_an_accepted_error_keeps_its_severity_when_the_judge_grades_it_lower(provider):
    run = judged(provider, as_segments(pairs_with_faults(3, 0)), reply(error("FALSCH", "critical")))
    later = judged(
        provider, as_segments(with_edited_neighbour()), reply(error("FALSCH", "minor")), decided(run, (0, "accept"))
    )
    assert later.gate.status == "fail"


def test_a_segment_that_only_changes_its_state_keeps_its_confirmed_error(provider):
    document = as_segments(pairs_with_faults(3, 0))
    flagged = replace(document, segments=tuple(replace(each, state="review") for each in document.segments))
    assert judged(provider, flagged, CLEAN, since=regraded(provider, as_segments)).gate.status == "fail"


@each_shape
def test_an_undecided_error_on_unchanged_text_is_not_called_fixed(provider, shape):
    run = judged(provider, shape(pairs_with_faults(3, 0)), reply(error("FALSCH")))
    changes = judged(provider, shape(with_edited_neighbour()), CLEAN, since=run).changes
    assert (changes.errors, changes.unknown) == ((), 1)


def test_the_changes_follow_a_later_review_as_a_diff_would(cli, no_figures):
    judge.evaluate([as_segments(pairs_with_faults(4, 0))], spotter, out="old", report=False)
    run = judge.evaluate([as_segments(pairs_with_faults(4, 0, 1, 2))], spotter, since="old", out="new", report=False)
    text = run.documents[0].translation
    added = [
        {
            "error": word,
            "action": "add",
            "severity": "minor",
            "span": word,
            "start": text.index(word),
            "end": text.index(word) + 3,
        }
        for word in ("101", "103")
    ]
    regrade = {"error": run.errors["id"][2], "action": "regrade", "severity": "critical"}
    result = cli("review", "new", review_file(run, (1, "reject"), regrade, *added))
    stored = json.loads(Path("new/changes.json").read_text(encoding="utf-8"))["errors"]
    expected = [
        ("open", "major", False),
        ("new", "major", True),
        ("new", "critical", False),
        ("new", "minor", False),
        ("open", "minor", False),
    ]
    assert [(each["change"], each["error"]["severity"], each["rejected"]) for each in stored] == expected
    assert judge.diff("old", "new", report=False)[["change", "severity", "rejected"]].values.tolist() == list(
        map(list, expected)
    )
    assert "Rejected errors are not counted: 1" in result.out


def test_a_blind_audit_keeps_the_judges_marks_out_of_the_page_and_the_diff(cli, no_figures):
    def teller(document, window):
        return [replace(each, explanation="GIVEAWAY") for each in spotter(document, window)]

    judge.evaluate([faulty_delivery(faults=(1,))], teller, out="old", report=False)
    judge.evaluate([faulty_delivery()], teller, out="new", since="old", report=False)
    judge.audit("new", blind=True)
    shown = [cli("diff", "old", "new", "--fail-on", "major", *flags) for flags in ([], ["--json"])]
    assert "GIVEAWAY" not in Path("new/report.html").read_text(encoding="utf-8")
    assert [(each.status, "FALSCH" in each.out + each.err) for each in shown] == [(4, False)] * 2
    judge.audit("new", blind=False)
    assert "GIVEAWAY" in Path("new/report.html").read_text(encoding="utf-8")


def test_each_error_in_a_long_stretch_without_a_translation_quotes_only_its_own_sentence():
    pairs = sentence_pairs(200)
    old = judge.evaluate([as_prose(pairs)])
    run = judge.evaluate([as_prose([*pairs[:100], *((source, "") for source, _ in pairs[100:])])], since=old)
    assert [each.source for each in run.changes.errors] == [source for source, _ in pairs[100:]]


def test_a_confirmed_error_stands_where_the_same_text_is_only_aligned_otherwise():
    source, translation = (
        "Open the small door of the\nOven at 20 degrees.",
        "Öffnen Sie die kleine Tür vom\nOfen bei Wärme.",
    )
    plain = judge.Document(source=source, translation=translation, source_lang="en", target_lang="de")
    run = judge.evaluate([plain], "rules")
    run = decided(run, {"error": run.errors["id"][0], "action": "accept"})
    later = judge.evaluate([replace(plain, markdown=True)], "rules", since=run)
    assert [each.action for each in later.decisions] == ["accept"]
