"""The pacer against simulated providers, on a simulated clock. The first minute's burst is not counted as use."""

import pytest

from judge import Usage
from judge.engine.pacing import Pacer
from judge.providers.calls import Rejection, RejectionKind
from tests.engine.simulated_limits import COUNTINGS, OUTPUT_LIMIT, Bucket, Busy, Provider, Window, best_possible, run

LOW = 30_000
RUN_SECONDS = 1200
GIVES_UP_AFTER = 10


def pacer_for(counting, tpm=None):
    return Pacer(tpm, COUNTINGS[counting])


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize(("kind", "seconds"), [(Bucket, 1), (Bucket, 60), (Window, 1), (Window, 60)])
def test_a_limit_on_requests_is_found_and_mostly_used(kind, seconds, headers):
    rpm = 600
    record = run(pacer_for("openai"), Provider({"requests": kind(rpm, seconds)}, headers=headers), 240)
    assert record.per_minute("requests", 60, 240) >= 0.9 * rpm
    assert record.share_refused < 0.02


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("seconds", [1, 60])
@pytest.mark.parametrize(
    ("counting", "expected_counting"),
    [*((name, name) for name in COUNTINGS), ("azure", "openai"), ("anthropic", "openai"), ("openai", "anthropic")],
)
def test_a_low_limit_on_tokens_is_mostly_used_however_they_are_counted(counting, expected_counting, seconds, headers):
    provider = Provider({"tokens": Bucket(LOW, seconds)}, counting, headers)
    record = run(pacer_for(expected_counting), provider, RUN_SECONDS)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= 0.9 * LOW
    assert record.share_refused < (0.06 if headers else 0.15)


@pytest.mark.parametrize("counting", COUNTINGS)
def test_a_low_limit_is_mostly_used_without_word_of_the_next_call(counting):
    provider = Provider({"tokens": Bucket(LOW, 1)}, counting)
    record = run(pacer_for(counting), provider, RUN_SECONDS, describes_next=False)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= 0.9 * LOW


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("counting", ["openai", "azure"])
def test_a_window_that_holds_few_calls_is_used_nearly_as_well_as_it_can_be(counting, headers):
    record = run(pacer_for(counting), Provider({"tokens": Window(LOW, 60)}, counting, headers), RUN_SECONDS)
    best = best_possible(Provider({"tokens": Window(LOW, 60)}, counting), RUN_SECONDS)
    assert record.per_minute("tokens", 60, RUN_SECONDS) >= 0.9 * best.per_minute("tokens", 60, RUN_SECONDS)


@pytest.mark.parametrize("headers", [True, False])
def test_a_limit_on_output_is_mostly_used_beside_a_wider_one_on_input(headers):
    provider = Provider({"tokens": Bucket(450_000, 60), "output_tokens": Bucket(8000, 60)}, "anthropic", headers)
    record = run(pacer_for("anthropic"), provider, 600)
    assert record.per_minute("output_tokens", 60, 600) >= 0.9 * 8000
    assert record.share_refused < 0.06


@pytest.mark.parametrize("counting", COUNTINGS)
@pytest.mark.parametrize(("kind", "seconds"), [(Bucket, 1), (Bucket, 60), (Window, 60)])
def test_no_job_is_given_up_where_the_provider_names_no_wait(kind, seconds, counting):
    record = run(pacer_for(counting), Provider({"tokens": kind(LOW, seconds)}, counting, retry_after=False), 600)
    assert 0 < record.most_refused_in_a_row < GIVES_UP_AFTER


@pytest.mark.parametrize("describes_next", [True, False])
@pytest.mark.parametrize("counting", COUNTINGS)
def test_a_stated_limit_is_kept_and_used_as_the_provider_counts(counting, describes_next):
    record = run(pacer_for(counting, tpm=LOW), Provider({}, counting), RUN_SECONDS, describes_next=describes_next)
    assert 0.9 * LOW <= record.per_minute("tokens", 60, RUN_SECONDS) <= LOW


def test_a_stated_limit_is_kept_under_a_higher_one_in_the_headers():
    record = run(pacer_for("openai", tpm=LOW), Provider({"tokens": Bucket(10 * LOW, 60)}, headers=True), RUN_SECONDS)
    assert record.per_minute("tokens", 60, RUN_SECONDS) <= LOW


def test_a_limit_under_a_rule_that_is_not_listed_is_roughly_found():
    record = run(pacer_for("openai"), Provider({"requests": Bucket(600, 5)}), 240)
    assert record.per_minute("requests", 60, 240) >= 0.8 * 600
    assert record.share_refused < 0.03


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
    record = run(pacer_for("openai"), Provider({"requests": Changing(300, later)}), 420)
    assert record.per_minute("requests", 300, 420) >= 0.8 * later
    assert record.share_refused < 0.05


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
    assert run(pacer_for("openai"), provider, 30).per_minute("requests", 0, 30) >= released


def test_stray_429s_do_not_wear_down_a_limit_that_was_found():
    record = run(pacer_for("openai"), Busy({"requests": Bucket(600, 1)}, 0.05, wait=1), 120)
    assert record.per_minute("requests", 0, 120) >= 0.25 * 600


def test_a_429_before_any_call_has_passed_sets_no_limit():
    pacer = pacer_for("openai")
    refused = pacer.send(0, Usage(5000), OUTPUT_LIMIT)
    pacer.refused(refused, 0.1, Rejection(RejectionKind.RATE_LIMIT, "", 429, retry_after=2), retried=False)
    pacer.answered(pacer.send(2.1, Usage(5000), OUTPUT_LIMIT), Usage(5000), {})
    assert pacer.wait(2.2) == 0


def test_everything_waits_as_long_as_a_429_asks():
    pacer = pacer_for("openai")
    refused = pacer.send(0, Usage(5000), OUTPUT_LIMIT)
    pacer.refused(refused, 1, Rejection(RejectionKind.RATE_LIMIT, "", 429, retry_after=7), retried=False)
    assert pacer.wait(1) == 7
