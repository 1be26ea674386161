import random

import pytest

import judge
from tests.readers.strings.trees_of_files import read_pair, texts


def srt(*cues):
    blocks = (
        f"{n}\n00:{start // 60:02}:{start % 60:02},000 --> 00:{end // 60:02}:{end % 60:02},000\n{text}\n"
        for n, (start, end, text) in enumerate(cues, 1)
    )
    return "\n".join(blocks)


SOURCE = srt((1, 3, "One"), (4, 8, "Two"), (9, 10, "Three"), (10, 12, "Four"))


def test_cues_that_are_lost_split_or_merged_move_no_other(tmp_path):
    document = read_pair(
        tmp_path, ".srt", SOURCE, srt((4, 6, "Zw"), (6, 8, "ei"), (9, 12, "Drei\nvier"), (20, 21, "Fünf"))
    )
    assert texts(document) == {
        "1": ("One", ""),
        "2": ("Two", "Zw ei"),
        "3-4": ("Three Four", "Drei vier"),
        "extra 4": ("", "Fünf"),
    }
    assert [segment.line for segment in document.segments] == [None, 2, 10, 15]


def test_whichever_cues_are_lost_the_rest_keep_their_source(tmp_path):
    draw = random.Random(1)
    cues = [(3 * n, 3 * n + draw.choice((1, 3, 5)), f"Cue {n}") for n in range(100)]
    kept = [cue for cue in cues if draw.random() < 0.8]
    document = read_pair(tmp_path, ".srt", srt(*cues), srt(*kept))
    assert list(texts(document).values()) == [(cue[2], cue[2] if cue in kept else "") for cue in cues]


def test_two_cues_with_the_same_times_keep_their_order(tmp_path):
    source = srt((1, 3, "One"), (1, 3, "Two"), (5, 6, "Three"))
    document = read_pair(tmp_path, ".srt", source, srt((1, 3, "Eins"), (1, 3, "Zwei")))
    assert list(texts(document).values()) == [("One", "Eins"), ("Two", "Zwei"), ("Three", "")]


def test_a_translation_that_starts_later_is_paired_in_order(tmp_path):
    document = read_pair(tmp_path, ".srt", SOURCE, srt((4, 6, "a"), (7, 11, "b"), (12, 13, "c"), (13, 15, "d")))
    assert [target for _, target in texts(document).values()] == ["a", "b", "c", "d"]


def test_webvtt_is_read_without_its_notes_names_and_settings(tmp_path):
    layout = "WEBVTT\nKind: captions\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:03.000 align:start\n<v Ann>{}\n"
    document = read_pair(tmp_path, ".vtt", layout.format("<i>Salt</i> &amp; oil"), layout.format("Salz &amp; Öl"))
    assert texts(document) == {"1": ("Salt & oil", "Salz & Öl")}
    assert (document.segments[0].source_tags, document.segments[0].target_tags) == (("<i>", "</i>"), ())


@pytest.mark.parametrize(
    ("translation", "cause"),
    [
        (SOURCE.replace("00:00:04,000 -->", "00:00:04,000 ->"), "line 6: not a cue's times"),
        (SOURCE.replace("00:00:04,000 --> 00:00:08,000\n", ""), "line 5: a cue without its times"),
        (srt((5, 4, "a")), "line 2: the cue ends before it starts"),
        (srt((50, 51, "a"), (52, 53, "b")), "line 2: its times are not the source's"),
    ],
    ids=["arrow", "no times", "backwards", "another video"],
)
def test_broken_subtitles_are_refused(translation, cause, tmp_path):
    with pytest.raises(judge.InputError, match=cause):
        read_pair(tmp_path, ".srt", SOURCE, translation)
