import pytest

import judge
from judge.readers.outside_scores import read_scores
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


def test_ratings_saved_by_a_spreadsheet_lose_its_quotes_and_a_stray_tab_is_refused():
    head = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
    for target in ('Er sagte "ja".', '"Er sagte ""ja""."'):
        assert (
            read_ratings(write("a.tsv", f"{head}a\td\t1\tr\tYes.\t{target}\tNo-error\tNo-error"))[0].target
            == 'Er sagte "ja".'
        )
    with pytest.raises(judge.InputError, match="line 2: has 9 fields"):
        read_ratings(write("a.tsv", f"{head}a\td\t1\tr\tYes.\tJa,\tgut.\tNo-error\tNo-error"))


def test_outside_scores_skip_a_total_and_refuse_a_row_without_a_system():
    rows = read_scores(write("a.csv", "System;LP;COMET;Remarks\na;EN-DE;０,８;checked\nTotal;;0,8;\n"))
    assert rows == [{"system": "a", "direction": "ende", "comet": 0.8}]
    with pytest.raises(judge.InputError, match="line 2: the system is empty"):
        read_scores(write("a.csv", "system,comet\n,0.5\n"))
