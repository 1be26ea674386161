import pytest

import judge
from tests.audits.audits import faulty_delivery, judged, notes, stored_sample
from tests.report.pages import download_review, press, reload
from tests.reviews.deliveries import SHAPES, spotter

pytestmark = pytest.mark.usefixtures("no_plots")
EVERYWHERE = range(4)


def audited(*documents, judges=spotter, **options):
    judged(*documents, judges=judges)
    judge.audit("run", **options)


def handed_in(page):
    return judge.review("run", download_review(page))


def progress(page):
    return page.inner_text("#audit-progress")


def mark_first_letters(page):
    press(page, ["m", "Shift+ArrowRight", "Shift+ArrowRight", "Enter"])


@pytest.mark.parametrize("shape", SHAPES)
def test_an_audit_by_keyboard_gives_her_score_and_her_decisions(visit, shape):
    audited(faulty_delivery(length=4, faults=EVERYWHERE, shape=shape))
    page = visit("run", "#audit")
    press(page, "ax" + "rx" + "1x" + "a")
    mark_first_letters(page)
    press(page, "3x")
    assert progress(page) == "4 of 4 windows checked"
    run = handed_in(page)
    (row,) = judge.audit(run).json_rows
    assert row["estimate"] == run.scores["mqm_reviewed"][0] == 5 + 0 + 1 + 5 + 10
    assert (row["precision"], row["recall"]) == (3 / 4, 3 / 4)
    reload(page)
    assert page.is_hidden("#next-step") and progress(page) == "4 of 4 windows checked"
    page.click("#to-overview")
    assert "21.00 [21.00, 21.00]" in page.inner_text("#audit-estimates")


def test_the_page_shows_the_sample_in_its_order_and_lets_none_be_skipped(visit):
    audited(faulty_delivery(faults=()), faulty_delivery("other", faults=()), windows=2)
    page = visit("run", "#audit?window=4")
    seen = []
    for _ in range(4):
        press(page, "n")
        seen.append(page.inner_text("#audit-rows .segment"))
        press(page, "x")
    first, second = (str(each["index"] + 1) for each in stored_sample()[:2])
    assert seen == [first, first, second, second]


def test_a_window_with_an_undecided_mark_cannot_be_checked(visit):
    audited(faulty_delivery(length=4, faults=EVERYWHERE))
    page = visit("run", "#audit")
    press(page, "x")
    assert progress(page) == "0 of 4 windows checked"
    assert "Accept or reject" in page.inner_text("#audit-announcement")


def test_a_check_follows_a_later_decision_in_any_view(visit):
    audited(faulty_delivery(length=1, faults=[0]))
    page = visit("run", "#audit")
    press(page, "ax")
    page.click("#to-documents")
    press(page, "j3")
    assert judge.audit(handed_in(page))["estimate"][0] == 10
    reload(page)
    page.click("#to-audit")
    page.click("#audit-rows [name=accept]")
    page.click("#audit-rows [name=accept]")
    page.click("#audit-rows [name=reject]")
    assert judge.audit(handed_in(page))["estimate"][0] == 0


def test_taking_a_decision_back_opens_its_window_again(visit):
    audited(faulty_delivery(length=1, faults=[0]))
    page = visit("run", "#audit")
    press(page, "axu")
    assert progress(page) == "0 of 1 window checked"


def test_a_blind_audit_shows_nothing_of_the_judge_and_counts_no_error_twice(visit):
    audited(faulty_delivery(length=2, faults=[0, 1]), blind=True)
    page = visit("run", "#documents")
    for medium in ("print", "screen"):
        page.emulate_media(media=medium)
        assert not any(word in page.inner_text("body") for word in ("spotter", "Penalty", "mistranslation", "decided"))
    assert page.locator("mark:visible").count() == 0
    mark_first_letters(page)
    reload(page)
    press(page, "j1x")
    mark_first_letters(page)
    press(page, "rx")
    run = handed_in(page)
    frame = judge.audit(run)
    assert frame["estimate"][0] == 1 and run.decisions == () and "did not see" in notes(frame)
    reload(page)
    assert page.is_visible("#answer") or page.is_visible("#to-overview")


def test_a_reopened_window_keeps_her_marks_and_leaves_the_estimate(visit):
    audited(faulty_delivery(length=2, faults=()), blind=True)
    page = visit("run")
    mark_first_letters(page)
    press(page, "x")
    handed_in(page)
    reload(page)
    press(page, "po")
    assert page.locator("#audit-rows .error").count() == 1
    assert judge.audit(handed_in(page))["checked"][0] == 0


def test_of_two_judges_she_sees_only_the_audited_one(visit):
    def twin(document, window):
        return spotter(document, window)

    audited(faulty_delivery(length=1, faults=[0]), judges=[spotter, twin], judge="twin")
    page = visit("run", "#audit")
    press(page, "ax")
    run = handed_in(page)
    assert judge.audit(run)["estimate"][0] == 5 and [each.judge for each in run.decisions] == ["twin"]
