"""The pacer against simulated providers, on a simulated clock. The first minute's burst is not counted as use."""

import asyncio

import pytest

from judge.engine.pacing import Pacer, Ticket
from tests.engine.simulated_limits import (
    COUNTINGS,
    Bucket,
    Busy,
    Provider,
    Window,
    best_possible,
    on_a_simulated_clock,
    run,
)

LOW = 30_000
RUN_SECONDS = 1200
CALL = {"requests": 1, "tokens": 5000}


def least_share(headers):
    return 0.9 if headers else 0.8


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize(("kind", "seconds"), [(Bucket, 1), (Bucket, 5), (Bucket, 60), (Window, 60)])
def test_a_limit_on_requests_is_mostly_used(kind, seconds, headers):
    record = run(Provider({"requests": kind(600, seconds)}, headers=headers), 120)
    assert record.per_minute("requests", 60, 120) >= least_share(headers) * 600
    assert record.share_refused < (0.02 if headers else 0.2)


def test_calls_after_a_pause_do_not_overfill_a_window_of_one_second():
    record = run(Provider({"requests": Window(600, 1)}, headers=True), 90)
    assert record.per_minute("requests", 60, 90) >= 0.9 * 600


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("seconds", [1, 60])
@pytest.mark.parametrize("counting", COUNTINGS)
def test_a_low_limit_on_tokens_is_mostly_used(counting, seconds, headers):
    record = run(Provider({"tokens": Bucket(LOW, seconds)}, counting, headers), RUN_SECONDS, counting)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= least_share(headers) * LOW
    assert record.share_refused < (0.1 if headers else 0.5)


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize(("counting", "expected_counting"), [("azure", "openai"), ("openai", "anthropic")])
def test_a_limit_is_mostly_used_where_a_call_counts_more_than_expected(counting, expected_counting, headers):
    record = run(Provider({"tokens": Bucket(LOW, 1)}, counting, headers), RUN_SECONDS, expected_counting)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= least_share(headers) * LOW


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("counting", ["openai", "azure"])
def test_a_window_that_holds_few_calls_is_used_nearly_as_well_as_it_can_be(counting, headers):
    record = run(Provider({"tokens": Window(LOW, 60)}, counting, headers), RUN_SECONDS, counting)
    best = best_possible(Provider({"tokens": Window(LOW, 60)}, counting), RUN_SECONDS)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= 0.9 * best.per_minute("tokens", 60, RUN_SECONDS)


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("seconds", [1, 60])
def test_a_limit_on_output_is_mostly_used_beside_a_wider_one_on_input(seconds, headers):
    provider = Provider({"tokens": Bucket(450_000, 60), "output_tokens": Bucket(8000, seconds)}, "anthropic", headers)
    assert run(provider, 600, "anthropic").per_minute("output_tokens", 60, 600) >= least_share(headers) * 8000


@pytest.mark.parametrize("counting", COUNTINGS)
@pytest.mark.parametrize(("kind", "seconds"), [(Bucket, 1), (Bucket, 60), (Window, 60)])
def test_no_job_is_given_up_where_the_provider_names_no_wait(kind, seconds, counting):
    record = run(Provider({"tokens": kind(LOW, seconds)}, counting, retry_after=False), 600, counting)
    assert record.refused
    assert not record.given_up


@pytest.mark.parametrize("counting", COUNTINGS)
def test_a_stated_limit_is_kept_and_used_as_the_provider_counts(counting):
    record = run(Provider({}, counting), RUN_SECONDS, counting, tpm=LOW)
    assert 0.9 * LOW <= record.per_minute("tokens", 60, RUN_SECONDS) <= LOW


def test_a_stated_limit_is_kept_under_a_higher_one_in_the_headers():
    record = run(Provider({"tokens": Bucket(10 * LOW, 60)}, headers=True), RUN_SECONDS, tpm=LOW)
    assert record.per_minute("tokens", 60, RUN_SECONDS) <= LOW


class Changing(Bucket):
    """Its limit becomes `later` after a minute."""

    def __init__(self, limit, later):
        super().__init__(limit, 1)
        self._later = later

    def wait(self, now, amount):
        if now > 60 and self.limit != self._later:
            super().__init__(self._later, 1)
        return super().wait(now, amount)


@pytest.mark.parametrize("later", [150, 600])
def test_a_limit_that_changes_is_found_again(later):
    record = run(Provider({"requests": Changing(300, later)}), 180)
    assert record.per_minute("requests", 120, 180) >= 0.8 * later
    assert record.share_refused < 0.2


# The last number is the calls a minute that the pacer of 0.1.0 made against the same provider.
@pytest.mark.parametrize(
    ("rpm", "share", "wait", "released"),
    [
        (None, 0.005, None, 4340),
        (None, 0.005, 1, 2692),
        (None, 0.05, None, 1124),
        (None, 0.05, 1, 528),
        (3000, 0.05, None, 926),
        (3000, 0.05, 1, 492),
    ],
)
def test_stray_429s_cost_no_more_than_in_the_first_release(rpm, share, wait, released):
    provider = Busy({"requests": Bucket(rpm, 1)} if rpm else {}, share, wait, headers=True)
    assert run(provider, 30).per_minute("requests", 0, 30) >= released


def test_stray_429s_do_not_wear_down_a_limit_that_was_found():
    record = run(Busy({"requests": Bucket(600, 1)}, 0.05, wait=1), 120)
    assert record.per_minute("requests", 0, 120) >= 0.25 * 600


def times_of_calls_after_a_429(retry_after):
    """The very first call is refused at time 0, and all the others are answered at once."""
    times = []

    async def send():
        pacer = Pacer(None, None)
        refused = Ticket(0, CALL)
        await pacer.wait_for_turn(refused)
        pacer.refused(refused, retry_after)
        for _ in range(10):
            ticket = Ticket(0, CALL)
            await pacer.wait_for_turn(ticket)
            times.append(asyncio.get_running_loop().time())
            pacer.answered(ticket, CALL, {})

    on_a_simulated_clock(send())
    return times


def test_everything_waits_as_long_as_a_429_asks():
    assert times_of_calls_after_a_429(retry_after=7)[0] == pytest.approx(7, abs=0.05)


def test_a_429_before_any_call_has_passed_sets_no_limit():
    assert times_of_calls_after_a_429(retry_after=2)[-1] == pytest.approx(2, abs=0.1)
