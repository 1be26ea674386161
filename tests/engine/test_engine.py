"""The engine alone, asked about something that is not MQM."""

import asyncio
from pathlib import Path

from judge.engine.engine import Engine
from judge.engine.requests import NotAsked, ReplyFormat, Request
from judge.options import CallOptions
from judge.providers.calls import NO_PREFIX, Prompt, ReplySchema
from judge.providers.entries import ModelEntry, build_model

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
NUMBER = ReplyFormat(ReplySchema(name="number", json=SCHEMA, typical_tokens=5, max_items=1), int)


def ask_in_turn(*prompts, **options):
    model = build_model("gpt-4o", ModelEntry(model="gpt-4o"), CallOptions())

    async def ask():
        async with Engine(CallOptions(cache=Path("cache"), **options)) as engine:
            works = (engine.prepare(model, [Request(Prompt(NO_PREFIX, text))], NUMBER) for text in prompts)
            return [await engine.send(work) or work.results()[0] for work in works]

    return asyncio.run(ask())


def test_one_engine_is_asked_many_times_over_one_cache(provider):
    provider.answer = lambda call: str(len(call.prompt))
    assert [result.value for result in ask_in_turn("one", "three", "one")] == [3, 5, 3]
    assert len(provider.calls) == 2


def test_one_budget_covers_every_ask(provider):
    # Each reply has 2,000 output tokens, which cost 2 cents.
    provider.answer = lambda call: "1" + " " * 7999
    results = ask_in_turn("one", "two", "three", max_cost=0.05)
    assert [isinstance(result, NotAsked) for result in results] == [False, False, True]
