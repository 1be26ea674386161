from itertools import pairwise

import alignment_accuracy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import judge
from judge.settings import Settings
from judge.windows.plan import plan
from judge.windows.sentences import sentences
from tests.samples import prose, report, segmented, sentence_pairs

BITS = [
    "The bank rose 12%. ",
    "Die Bank stieg. ",
    "銀行上升。",
    "「好。」",
    "# Title",
    "\n",
    "\n\n",
    " ",
    "\r",
    "U.S. ",
    "; ",
    "* item ",
    "😀",
    "e\u0301",
    "word " * 60,
    "x" * 1100,
    "?",
]
TEXT = st.lists(st.sampled_from(BITS) | st.text(max_size=8), max_size=30).map("".join)


def windows(document, **settings):
    return plan(document, Settings(**settings)).windows


def assert_tiles(spans, length):
    assert [spans[0][0], spans[-1][1]] == [0, length]
    assert all(one[1] == other[0] for one, other in pairwise(spans))
    assert all(start <= end for start, end in spans)


def assert_covers(document, size):
    found = windows(document, window=size)
    assert_tiles([window.target for window in found], len(document.translation))
    assert_tiles([window.source for window in found], len(document.source))
    assert_tiles([window.target for window in windows(document, window=size, gaps=False)], len(document.translation))


@given(TEXT, TEXT, st.integers(1, 5), st.sampled_from(["de", "zh", "ja"]))
def test_windows_cover_any_prose_and_its_source_exactly_once(source, translation, size, language):
    assert_covers(prose(source, translation, target_lang=language, terms={"bank": "銀行"}), size)


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 5), st.integers(0, 5)), min_size=8, max_size=14))
def test_windows_cover_a_translation_that_keeps_the_lines_but_not_the_sentences(lines):
    sources, targets = [], []
    for number, (count, dropped, joined) in enumerate(lines):
        pairs = sentence_pairs(count + 2, 100 + 10 * number)
        sources.append(" ".join(one for one, _ in pairs))
        kept = (other[:-1] + "," if n == joined else other for n, (_, other) in enumerate(pairs) if n != dropped)
        targets.append(" ".join(kept))
    assert_covers(prose("\n".join(sources), "\n".join(targets)), 3)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=8), st.integers(1, 4))
def test_windows_cover_any_segments_exactly_once(pairs, size):
    assert_covers(segmented(*pairs), size)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["It cost HK$1.5 billion. ", "The U.S. Treasury saw No. 3 first."]),
        ("en", ["# Results\n\nSales rose.\n\n", "* one\n* two\n1. It ends here."]),
        ("en", ['He said "Stop." ', "Then he\nleft."]),
        ("zh", ["他說：「好。」", "然後離開。"]),
        ("de", ["Am 3. Oktober kam z. B. Dr. Li. ", "Gut."]),
    ],
)
def test_sentences_end_where_a_reader_ends_them(language, expected):
    text = "".join(expected)
    assert [text[slice(*span)] for span in sentences(text, language)] == expected


def test_a_window_is_three_sentences_with_their_source():
    document, pairs = report(7), sentence_pairs(7)
    texts = [
        (document.source[slice(*w.source)].strip(), document.translation[slice(*w.target)].strip())
        for w in windows(document)
    ]
    assert texts == [tuple(map(" ".join, zip(*pairs[start : start + 3], strict=True))) for start in (0, 3, 6)]


def test_unpunctuated_text_is_cut_at_spaces():
    document = prose("word " * 2000, "Wort " * 2000)
    assert all(w.target[1] - w.target[0] <= 2100 and w.target[0] % 5 == 0 for w in windows(document))


@pytest.mark.parametrize(("count", "missing"), [(12, range(3, 12)), (12, range(4, 8)), (1500, range(300, 1000))])
def test_what_is_missing_lands_in_gap_windows(count, missing):
    pairs = sentence_pairs(count)
    document = prose(
        " ".join(one for one, _ in pairs), " ".join(pair[1] for n, pair in enumerate(pairs) if n not in missing)
    )
    gaps = "".join(document.source[slice(*window.source)] for window in windows(document) if window.gap)
    assert gaps.strip() == " ".join(pairs[n][0] for n in missing)
    assert not any(window.gap for window in windows(document, gaps=False))


def test_a_lone_heading_makes_no_gap():
    one, other = report(3), report(3, doc=1)
    document = prose(
        f"{one.source}\n\n# The second group of pumps and all of their basins\n\n{other.source}",
        f"{one.translation}\n\n{other.translation}",
    )
    assert not any(window.gap for window in windows(document))


def test_a_window_gets_the_terms_of_its_own_source():
    document = prose(
        "The valve opens. The party ends. Two PUMPS run.",
        "Das Ventil öffnet. Die Feier endet. Zwei Pumpen laufen.",
        terms={"valve": "Ventil", "art": "Kunst", "pump": "Pumpe"},
    )

    def terms(**settings):
        return [[term.source for term in window.terms] for window in windows(document, window=1, **settings)]

    assert terms() == [["valve"], [], ["pump"]]
    assert terms(document_terms=True) == [["valve", "pump"]] * 3
    assert terms(terms=False) == [[]] * 3


def test_prose_past_the_limit_is_refused():
    with pytest.raises(judge.InputError, match="limit of 5,000,000 characters"):
        windows(prose("a " * 2_500_001, "b"))


def test_alignment_reaches_its_targets_on_the_public_data(data):
    assert alignment_accuracy.accuracy(alignment_accuracy.ted(data)) >= 0.99
    figures = alignment_accuracy.track2(alignment_accuracy.references(data))
    assert figures["no breaks"] >= 0.95 > figures["no breaks, proportional"]
    assert min(figures["cut in one stretch, found"], figures["cut here and there, found"]) >= 0.9
    assert figures["whole, false gaps"] < 0.01
