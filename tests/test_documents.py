import math

import pytest

import judge

FIELDS = {"source": "Open it.", "translation": "Öffnen.", "source_lang": "en", "target_lang": "de"}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"translation": math.nan}, "translation is nan"),
        ({"target_lang": None}, "target_lang is None"),
        ({"doc": 3}, "doc is 3"),
        ({"glossary": {"valve": "Ventil"}}, "judge.Glossary.of"),
        ({"segments": (judge.Segment(1, (0, 8), (0, 7)),)}, "string id"),
        ({"segments": ("Open it.",)}, "judge.Segment"),
    ],
)
def test_a_field_of_the_wrong_type_is_refused_by_name(wrong, message):
    with pytest.raises(judge.InputError, match=message):
        judge.Document(**FIELDS | wrong)
