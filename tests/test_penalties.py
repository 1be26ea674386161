import asyncio
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import judge
from tests.reviews.deliveries import spotter
from tests.samples import CLEAN, error, reply

LANGUAGES = {"source_lang": "en", "target_lang": "de"}
SOURCE = "The door is red."


def test_each_translation_gets_its_penalty_in_order_and_only_the_cache_is_written(provider):
    provider.answer = lambda call: reply(error("blau")) if "blau" in call.tag("target_segment") else CLEAN
    scores = judge.penalties(
        [SOURCE] * 3, ["Die Tür ist blau.", "Die Tür ist rot.", "Die Tür ist blau."], "gpt-4o", **LANGUAGES
    )
    assert isinstance(scores, np.ndarray) and scores.tolist() == [5, 0, 5]
    assert len(provider.calls) == 2
    assert [path.name for path in Path().iterdir()] == ["cache"]


def test_one_source_stands_for_all_and_a_series_is_a_list():
    assert judge.penalties(SOURCE, pd.Series(["FALSCH FALSCH", "Gut."], [7, 3]), spotter, **LANGUAGES).tolist() == [
        10,
        0,
    ]


def test_an_unjudged_translation_is_nan_and_a_notice_says_why(provider, caplog):
    provider.answer = lambda call: "Sorry." if "blau" in call.tag("target_segment") else CLEAN
    unjudged, judged = judge.penalties(SOURCE, ["Die Tür ist blau.", "Die Tür ist rot."], "gpt-4o", **LANGUAGES)
    assert math.isnan(unjudged) and judged == 0
    assert "penalty is NaN" in caplog.text


def test_an_empty_translation_is_not_the_best():
    empty, right = judge.penalties(SOURCE, ["", "Die Tür ist rot."], **LANGUAGES)
    assert empty > right


def test_a_glossary_can_be_a_dictionary():
    wrong, right = judge.penalties(
        SOURCE, ["Das Tor ist rot.", "Die Tür ist rot."], glossary={"door": "Tür"}, **LANGUAGES
    )
    assert wrong > right == 0


def test_a_glossary_can_be_a_file():
    Path("terms.csv").write_text("en,de\ndoor,Tür\n", encoding="utf-8")
    candidates = ["Das Tor ist rot.", "Die Tür ist rot."]
    wrong, right = judge.penalties(SOURCE, candidates, glossary="terms.csv", source_lang="English", target_lang="de")
    assert wrong > right == 0


def test_under_esa_the_penalty_is_what_the_score_lacks(provider):
    provider.answer = lambda call: CLEAN | {"quality_score": 85}
    assert judge.penalties(SOURCE, "Die Tür ist rot.", "gpt-4o", method="esa", **LANGUAGES).tolist() == [15]


def test_no_translations_give_an_empty_array():
    assert judge.penalties([], [], **LANGUAGES).shape == (0,)


@pytest.mark.parametrize(
    ("sources", "translations", "cause"),
    [([SOURCE], ["a", "b"], "1 sources and 2 translations"), (SOURCE, ["a", None], r"translations\[1\] is None")],
)
def test_input_that_does_not_pair_up_is_refused(sources, translations, cause):
    with pytest.raises(judge.InputError, match=cause):
        judge.penalties(sources, translations, **LANGUAGES)


def test_a_notice_about_the_judge_is_not_repeated_at_every_step(provider, caplog):
    for step in range(3):
        judge.penalties(SOURCE, f"Tür {step}.", "openai:unpriced-reward-model", **LANGUAGES)
    assert caplog.text.count("has no known price") == 1


def test_after_the_first_step_the_candidates_are_sent_together(provider, monkeypatch):
    monkeypatch.setattr("judge.engine.pacing._FIRST_OPENING_GAP", 2.0)
    judge.penalties(SOURCE, ["Die Tür ist rot."], "gpt-4o", **LANGUAGES)
    provider.latency = 0.5
    judge.penalties(SOURCE, [f"Tür {number} ist rot." for number in range(8)], "gpt-4o", **LANGUAGES)
    assert provider.figures["most_in_flight"] == 8


def test_steps_can_be_awaited_side_by_side(provider):
    provider.answer = lambda call: reply(error("Tür"))

    async def steps():
        return await asyncio.gather(
            *(judge.penalties_async(SOURCE, f"Tür {n}.", "gpt-4o", **LANGUAGES) for n in range(3))
        )

    assert np.concatenate(asyncio.run(steps())).tolist() == [5, 5, 5]
