from itertools import repeat

import pytest

import judge
from tests.report.samples import review_of, run_past_the_ceiling
from tests.samples import errors_of, prose


def reviewed(run, on_charged, on_waived):
    decisions = {False: iter(on_charged), True: iter(on_waived)}
    return judge.review(run, review_of(run, *(next(decisions[error.waived]) for error in errors_of(run))))


@pytest.mark.parametrize(
    ("on_charged", "on_waived", "score"),
    [
        (["accept"] * 3, ["accept"] * 3, 30),
        (["minor"] * 3, ["accept"] * 3, 33),
        (["major", None, None], [None] * 3, 35),
        (["reject"] * 3, [None] * 3, 30),
        (["reject", None, None], ["minor", "reject", "accept"], 30),
        (["reject", None, None], ["major", "major", "minor"], 30),
        (["minor"] * 3, ["minor"] * 3, 6),
        (["critical"] * 3, ["reject", None, None], 30),
    ],
)
def test_waived_errors_take_the_points_that_a_review_frees(on_charged, on_waived, score):
    assert reviewed(run_past_the_ceiling(), on_charged, on_waived).scores["mqm_reviewed"].tolist() == [score]


def test_accepted_critical_errors_fail_the_gate_after_the_others_are_regraded():
    source = "The pump runs all night. The valve stays open in winter. The filter needs warm water. The tank is full."
    run = judge.evaluate([prose(source, f"{source} {source}")], fail_above=500)
    assert reviewed(run, repeat("minor"), repeat("accept")).gate.status == "fail"
