import pytest

import judge
from judge.readers.ratings import read_ratings
from tests.samples import json_lines, write

TEST = [
    {
        "en": f"The fund grew {n}%.",
        "zh": f"基金增長{n}%。",
        "proper": {"fund": ["基金"]},
        "random": {"grew": ["增長"]},
        "noterm": {},
    }
    for n in (11, 12)
]
OUTPUT = [{"en": row["en"] + "\n", "zh": "譯文。", "terms": row["random"]} for row in TEST]


def read(rows, **options):
    write("test/full_data_2015.jsonl", json_lines(TEST))
    write("systems/org_gpt-4.1/org_gpt-4.1.2015.enzh.random.jsonl", json_lines(rows))
    return judge.read("systems", testset="test", **options)


def test_a_random_submission_is_judged_against_the_proper_glossary():
    first, second = read(OUTPUT)
    assert (first.id, first.target_lang, first.reference) == (
        "org_gpt-4.1/random/enzh/2015/0",
        "zh-Hant",
        "基金增長11%。",
    )
    assert first.glossary.terms == (judge.Term("fund", ("基金",)),)
    assert first.glossary is second.glossary


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (OUTPUT[:1], "line 2: it has 1 rows, and the test set 2"),
        (OUTPUT * 2, "line 3: it has 4 rows"),
        (OUTPUT[::-1], "line 1: the source is not that of"),
        ([OUTPUT[0], {"en": TEST[1]["en"], "zh": None}], 'line 2: no text under "zh"'),
    ],
)
def test_a_submission_that_does_not_match_is_named_with_its_line(rows, message):
    with pytest.raises(judge.InputError, match=f"enzh.random.jsonl, {message}"):
        read(rows)


def test_a_system_that_is_not_there_is_refused():
    assert len(read(OUTPUT, systems="ORG_gpt-4.1", modes=["random"])) == 2
    with pytest.raises(judge.InputError, match="--system typo"):
        read(OUTPUT, systems=["org_gpt-4.1", "typo"])


def test_the_ted_ratings_give_all_published_segment_scores(data):
    ours = {(each.system, each.id): each.score for each in read_ratings(data / "mqm/mqm_ted_ende.tsv")}
    lines = (line.split() for line in (data / "mqm/mqm_ted_ende.avg_seg_scores.tsv").read_text().splitlines()[1:])
    published = {(system.replace("ref-A", "ref"), id): -float(score) for system, score, id in lines if score != "None"}
    assert len(published) == 7406
    assert ours == pytest.approx(published, abs=1e-6)


def test_the_2023_archive_has_three_raters_for_each_segment(data):
    segments = read_ratings(next(data.glob("mqm/*.tar.gz")))
    assert (len(segments), {len(each.raters) for each in segments}) == (1040, {3})
