"""Ask a provider directly, with no engine in between."""

import asyncio

import judge
from judge.options import CallOptions
from judge.providers.calls import Call, Prefix, Prompt, ReplySchema
from judge.providers.entries import ModelEntry, build_model

SCHEMA = ReplySchema(
    name="reply",
    json={"type": "object", "properties": {}, "required": [], "additionalProperties": False},
    typical_tokens=100,
    max_items=10,
)
DOCUMENT = Prefix(f"<translation>{'The pump moves water. ' * 300}</translation>")


def model(spec, parameters=None, sampling=False, context=None, **flags) -> judge.Model:
    entry = ModelEntry.from_name(spec).model_copy(update={"parameters": parameters or {}, "context": context})
    return build_model(spec, entry, CallOptions(**flags), sampling=sampling)


def call(window="One.", max_output_tokens=2048):
    prompt = Prompt(DOCUMENT, f"<target_segment>{window}</target_segment>")
    return Call(prompt, SCHEMA, max_output_tokens, cache_prefix=True)


def ask_in_turn(model, calls):
    async def ask_all():
        provider = await model.connect()
        try:
            return [await provider.send(each) for each in calls]
        finally:
            await provider.close()

    return asyncio.run(ask_all())


def ask(spec, **flags):
    return ask_in_turn(model(spec, **flags), [call()])[0]


def raising(error):
    def answer(call):
        raise error

    return answer
