import json
from pathlib import Path

import pytest

from judge import Signature

RELEASED = json.loads((Path(__file__).parent / "released/1/run/run.json").read_text())["judges"]


@pytest.mark.parametrize(
    "text",
    [
        *(record["method"] for record in RELEASED.values()),
        'judge:openai:x(stop="a,b=c",thinking={"a": 1, "b": 2})|refused:json_schema,temperature|window:3',
        "judge:local:models/llama(1).gguf(temperature=0)|gaps:no|instructions:a:b.md#12345678",
    ],
)
def test_a_signature_is_printed_as_it_was_read(text):
    assert str(Signature.parse(text)) == text


def test_its_parts_are_typed_fields():
    assert Signature.parse("judge:openai:x(seed=7,temperature=0)|window:3|gaps:no") == Signature(
        judge="openai:x", parameters=("seed=7", "temperature=0"), window=3, gaps=False
    )


def test_a_refused_field_makes_no_other_method():
    asked = Signature(judge="openai:x", parameters=("temperature=0",))
    assert asked.is_same_method(asked.without(["temperature"]))


def test_another_parameter_makes_another_method():
    assert not Signature(judge="x", parameters=("seed=1",)).is_same_method(Signature(judge="x", parameters=("seed=2",)))
