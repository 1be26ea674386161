import asyncio
import contextlib
import dataclasses
import functools

import pytest

import judge
from judge import MqmError
from tests.samples import error, errors_of, prose, reply, report, segmented, verdicts

HOUSE = prose("The red house and the red door.", "Das blaue Haus und die blaue Tür.", terms={"house": "Haus"})


def marking(*errors):
    return lambda document, window: list(errors)


def blue(document, window):
    return [MqmError(span="blaue", severity="major", type="mistranslation")]


async def blue_later(document, window):
    await asyncio.sleep(0)
    return blue(document, window)


def blue_one_by_one(document, window):
    yield from blue(document, window)


class Blue:
    async def __call__(self, document, window):
        return blue(document, window)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (blue, "blue"),
        (blue_later, "blue_later"),
        (blue_one_by_one, "blue_one_by_one"),
        (Blue(), "Blue"),
        (functools.partial(blue), "blue"),
        (lambda document, window: asyncio.run(blue_later(document, window)), "lambda"),
    ],
)
def test_anything_that_can_be_called_is_a_judge(function, name):
    assert judge.evaluate([HOUSE], [function]).scores.set_index("judge")["mqm"].to_dict() == {name: 5}


def test_its_errors_are_placed_and_doubted_like_a_models(provider):
    said = [
        ("BLAUE haus", "mistranslation"),
        ("Garten", "addition"),
        ("Haus", "terminology_mismatch"),
        ("Tür", "grammar"),
        ("Tür", "grammar"),
    ]
    provider.answer = lambda call: reply(*(error(span, type=type, category="") for span, type in said))
    mine = marking(*(MqmError(span=span, type=type, severity="major", explanation="Wrong.") for span, type in said))
    ours = errors_of(judge.evaluate([HOUSE], mine))
    assert ours == errors_of(judge.evaluate([HOUSE], "gpt-4o"))
    assert [each.doubt is not None for each in ours] == [False, True, True, False, True]


@pytest.mark.parametrize(
    ("given", "place"),
    [
        ({"span": "blaue", "start": 23, "end": 28}, (23, 28)),
        ({"span": "", "start": 10, "end": 14}, (10, 14)),
        ({"span": "Tür", "start": 0, "end": 3}, (29, 32)),
    ],
)
def test_its_own_offsets_are_kept_only_where_they_fit_the_text(given, place):
    assert errors_of(judge.evaluate([HOUSE], marking(MqmError(**given, severity="minor"))))[0].place == place


def test_an_error_names_its_segment():
    assert errors_of(judge.evaluate([segmented(("A.", "B."), ("Red.", "Das blaue."))], blue))[0].segment == "2"


def test_a_category_of_its_own_reaches_the_scorecard(no_plots, cli):
    judge.evaluate(
        [HOUSE],
        marking(MqmError(span="Haus", category="lore", type="place name", severity="minor")),
        out="run",
        report=False,
    )
    assert "lore" in cli("report", "run").out


@pytest.mark.parametrize("exception", [ValueError("no idea"), StopIteration(), judge.InputError("bad")])
def test_its_exception_fails_that_window_alone(exception):
    def fragile(document, window):
        if window.index == 1:
            raise exception
        return []

    run = judge.evaluate([report(9)], fragile)
    assert [type(verdict) for verdict in verdicts(run)] == [judge.Judged, judge.Failed, judge.Judged]
    assert run.scores["mqm"].isna().all()


@pytest.mark.parametrize(
    "returned",
    [
        None,
        "",
        {},
        0,
        [{"span": "Haus"}],
        [MqmError(span="Haus", severity="awful")],
        [MqmError(span=None, severity="minor")],
    ],
    ids=repr,
)
def test_what_is_not_a_list_of_errors_is_never_clean(returned):
    assert isinstance(verdicts(judge.evaluate([HOUSE], lambda document, window: returned))[0], judge.Failed)


def test_a_failure_is_not_hidden_by_the_folders_earlier_verdict():
    answers = iter([[]])

    def once(document, window):
        return next(answers)

    assert judge.evaluate([HOUSE], once, out="run", report=False).complete
    assert not judge.evaluate([HOUSE], once, out="run", report=False).complete


def test_two_functions_of_one_name_stay_apart():
    assert list(judge.evaluate([HOUSE], [marking(), marking()]).judges) == ["lambda", "lambda #2"]


def test_other_code_under_the_same_name_has_another_signature():
    def blue(document, window):
        return []

    assert judge.evaluate([HOUSE], blue).signature != judge.evaluate([HOUSE], globals()["blue"]).signature


def test_a_coroutine_function_is_called_for_as_many_windows_at_once_as_concurrency_says():
    running, seen = set(), []

    async def slow(document, window):
        running.add(window.index)
        await asyncio.sleep(0.05)
        seen.append(len(running))
        running.remove(window.index)
        return []

    judge.evaluate([report(30)], slow, concurrency=4)
    assert max(seen) == 4


@pytest.mark.parametrize("judges", [[], ["gpt-4o"]], ids=["a dry run", "another judge lacks its key"])
def test_it_is_not_called_when_nothing_may_be_spent(judges):
    calls = []
    with contextlib.suppress(judge.InputError):
        judge.evaluate([HOUSE], [lambda *arguments: calls.append(arguments), *judges], dry_run=not judges)
    assert not calls


def graded(document, window, severity):
    return [MqmError(span="blaue", severity=severity)]


def closure_for(severity):
    return lambda document, window: graded(document, window, severity)


class Grader:
    def __init__(self, severity):
        self.severity = severity
        self.seen = []

    def __call__(self, document, window):
        self.seen.append(window)
        return graded(document, window, self.severity)


BINDINGS = {
    "partial": lambda severity: functools.partial(graded, severity=severity),
    "closure": closure_for,
    "default": lambda given: lambda document, window, severity=given: graded(document, window, severity),
    "object": Grader,
    "method": lambda severity: Grader(severity).__call__,
}


@pytest.mark.parametrize("bind", BINDINGS.values(), ids=BINDINGS)
def test_runs_of_one_function_under_two_settings_stay_two_judges(bind):
    runs = [judge.evaluate([HOUSE], bind(severity)) for severity in ("minor", "critical")]
    assert judge.open_runs(runs).scores["mqm"].tolist() == [1, 10]


def test_what_a_judge_collects_does_not_change_its_signature():
    grader = Grader("minor")
    assert judge.evaluate([HOUSE], grader).signature == judge.evaluate([HOUSE], grader).signature


def test_a_cancelled_task_inside_the_function_fails_only_its_window():
    async def loses_a_task(document, window):
        if document.system == "first":
            task = asyncio.create_task(asyncio.sleep(60))
            task.cancel()
            await task
        return []

    documents = [dataclasses.replace(HOUSE, system=system) for system in ("first", "second")]
    run = judge.evaluate(documents, loses_a_task, concurrency=1)
    assert [type(each.judgements[0].verdict) for each in run.assessments] == [judge.Failed, judge.Judged]


@pytest.mark.parametrize("field", ["severity", "category", "type"])
def test_a_label_that_is_no_text_is_named_in_the_failure(field):
    run = judge.evaluate([HOUSE], marking(MqmError(**{"span": "blaue", "severity": "minor", field: None})))
    [(_, failure)] = run.failures()
    assert f"{field}: Input should be" in failure.reason


def test_a_function_cannot_give_an_error_a_share_of_repeats():
    run = judge.evaluate([HOUSE], marking(MqmError(span="blaue", severity="minor", share=0.2)))
    assert run.errors["share"].tolist() == [1]
