import pytest

import judge
from judge.readers.ratings.any_ratings import read_ratings
from judge.readers.ratings.score_tables import read_scores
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


def test_a_submission_is_named_by_its_file():
    assert read(OUTPUT)[0].id == "org_gpt-4.1/random/enzh/2015/0"


def test_the_chinese_of_track_2_is_traditional():
    assert read(OUTPUT)[0].target_lang == "zh-Hant"


def test_the_reference_comes_from_the_test_set():
    assert read(OUTPUT)[0].reference == "基金增長11%。"


def test_a_random_submission_is_judged_against_the_proper_glossary():
    assert read(OUTPUT)[0].glossary.terms == (judge.Term("fund", ("基金",)),)


def test_rows_share_the_glossary_that_they_repeat():
    first, second = read(OUTPUT)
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


def test_a_system_is_chosen_whatever_its_case():
    assert len(read(OUTPUT, systems="ORG_gpt-4.1", modes=["random"])) == 2


def test_a_system_that_is_not_there_is_refused():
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
    assert [len(each.raters) for each in segments] == [3] * 1040


def ratings(name="a.tsv", target="Ja.", category="No-error", severity="No-error", separator="\t"):
    header = ["system", "doc", "seg_id", "rater", "source", "target", "category", "severity"]
    row = ["a", "d", "1", "r", "Yes.", target, category, severity]
    return write(name, f"{separator.join(header)}\n{separator.join(row)}\n")


@pytest.mark.parametrize("target", ['Er sagte "ja".', '"Er sagte ""ja""."'])
def test_ratings_saved_by_a_spreadsheet_lose_its_quotes(target):
    assert read_ratings(ratings(target=target))[0].target == 'Er sagte "ja".'


def test_a_sentence_in_quotes_keeps_them_in_published_ratings():
    assert read_ratings(ratings(target='"Ja, <v>gut</v>."'))[0].target == '"Ja, gut."'


@pytest.mark.parametrize("separator", [",", ";"])
def test_ratings_saved_as_csv_are_still_ratings(separator):
    assert judge.read(ratings("a_ende.csv", "<v>Ja</v>.", separator=separator))[0].translation == "Ja."


def test_an_id_that_a_data_frame_wrote_with_a_point_is_the_whole_number():
    header = "system,doc,seg_id,rater,source,target,category,severity"
    assert read_ratings(write("a.csv", f"{header}\na,d,12.0,r,Yes.,Ja.,No-error,No-error\n"))[0].id == "12"


def test_a_stray_tab_in_ratings_is_refused():
    with pytest.raises(judge.InputError, match="line 2: has more cells than the header"):
        read_ratings(ratings(target="Ja,\tgut."))


@pytest.mark.parametrize(
    ("category", "severity", "points"),
    [
        ("Accuracy/Omission", "Critical", 5),
        ("Fluency/Grammar", "Minor", 1),
        ("Fluency/Punctuation", "Minor", 0.1),
        ("Fluency/Punctuation", "Major", 5),
        ("Non-translation!", "Major", 25),
        ("Non-translation!", "Minor", 25),
        ("Source issue", "Major", 0),
        ("Style/Awkward", "Neutral", 0),
    ],
)
def test_a_rating_has_wmts_weight(category, severity, points):
    assert read_ratings(ratings(category=category, severity=severity))[0].score == points


@pytest.mark.parametrize(("name", "direction"), [("mqm_zhen.tsv", "zhen"), ("mqm-ted-en-udm.tsv", "enudm")])
def test_the_languages_of_ratings_are_in_the_files_name(name, direction):
    assert judge.read(ratings(name))[0].direction == direction


def test_sgml_that_leaves_its_language_open_needs_the_flag():
    path = write(
        "a.sgm", '<tstset srclang="any" trglang="fr"><doc docid="d" origlang="any"><seg id="1">Oui</seg></doc></tstset>'
    )
    with pytest.raises(judge.InputError, match="Give --source-lang"):
        judge.read(path, source=path)


def test_outside_scores_skip_a_total():
    rows = read_scores(write("a.csv", "System;LP;COMET;Remarks\na;EN-DE;０,８;checked\nTotal;;0,8;\n"))
    assert rows == [{"system": "a", "direction": "ende", "comet": 0.8}]


def test_outside_scores_keep_a_direction_that_names_a_variant():
    assert read_scores(write("a.csv", "system,direction,comet\na,en_pt-BR,0.8\n"))[0]["direction"] == "en_pt-BR"


def test_outside_scores_refuse_a_row_without_a_system():
    with pytest.raises(judge.InputError, match="line 2: the system is empty"):
        read_scores(write("a.csv", "system,comet\n,0.5\n"))
