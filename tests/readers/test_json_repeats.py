import json

import pytest
from hypothesis import given, strategies as st

import judge
from judge.readers.json_files import parse_values
from judge.readers.wmt.wmt25 import RepeatSharingDecoder

KEYS = st.sampled_from(["a", "b", "a b", '"'])
VALUES = st.recursive(
    st.sampled_from([1, 12, "x", None]), lambda inner: st.dictionaries(KEYS, inner) | st.lists(inner), max_leaves=4
)


def parsed(text):
    return [value.content for value in parse_values(text, "a.jsonl", RepeatSharingDecoder())]


@given(st.lists(VALUES, max_size=4), st.sampled_from([None, 1]), st.sampled_from([":", ": ", " :\n"]))
def test_rows_are_what_was_written(rows, indent, colon):
    text = "\n".join(json.dumps(row, indent=indent, separators=(",", colon)) for row in rows * 2)
    assert parsed(text) == rows * 2


def test_a_repeated_object_is_shared():
    first, second = parsed('{"n": 1, "terms": {"a": "b"}}\n{"n": 2, "terms": {"a": "b"}}')
    assert first["terms"] is second["terms"]


@pytest.mark.parametrize("row", ['{"a": {}', '{"a": {},}', '{"a": {} "b": 1}', '{"a": }'])
def test_a_fault_is_named_with_its_line(row):
    with pytest.raises(judge.InputError, match="line 2: not valid JSON"):
        parsed('{"a": {}}\n' + row)
