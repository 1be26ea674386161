import json

import pytest
from hypothesis import given, strategies as st

import judge
from tests.samples import json_lines, write

FIRST, LAST = '{"en": "One", "de": "Eins"}\n', '{"en": "Three", "de": "Drei"}\n'
NOT_TEXTS = [{"A": "Zwei"}, ["Zwei"], True, 2, 1.50, float("nan")]
SPOILT_FILES = [
    *(("a.jsonl", FIRST + json.dumps({"en": "Two", "de": value}) + "\n" + LAST, 2) for value in NOT_TEXTS),
    ("a.jsonl", FIRST + '{"en": "Two", "de": "Zwei", "reference": {"a": "b"}}\n' + LAST, 2),
    ("a.jsonl", FIRST + '{"en": "Two", "de": "Zw\n' + LAST, 2),
    ("a.jsonl", FIRST + '{"en": "Two"}\n' + LAST, 2),
    ("a.jsonl", FIRST + '"Zwei"\n' + LAST, 2),
    ("a.csv", "en,de\nOne,Eins\nTwo,Zwei, oder\nThree,Drei\n", 3),
    ("a.csv", 'en,de\nOne,Eins\n"Two,Zwei\n"Three",Drei\n', 3),
    ("a.tsv", "en\tde\nOne\tEins\nTwo\tZwei\toder\nThree\tDrei\n", 3),
]


@pytest.mark.parametrize(("name", "content", "line"), SPOILT_FILES)
def test_a_malformed_row_is_refused(name, content, line):
    with pytest.raises(judge.InputError, match=f"{name}, line {line}: "):
        judge.read(write(name, content))


@pytest.mark.parametrize(("name", "content", "line"), SPOILT_FILES)
def test_a_skipped_row_is_listed_and_moves_no_other(name, content, line, caplog):
    (document,) = judge.read(write(name, content), skip_bad_rows=True)
    assert (document.translation, [each.id for each in document.segments]) == ("Eins\nDrei", ["1", "3"])
    assert f"Skipped {name}, line {line}: " in caplog.text


def test_the_lines_of_a_broken_cell_are_not_taken_for_rows():
    content = 'en,de\nOne,Eins\nTwo,"Zwei "x\nund\nmehr, viel mehr"\nThree,Drei\n'
    assert judge.read(write("a.csv", content), skip_bad_rows=True)[0].translation == "Eins\nDrei"


def test_a_row_under_a_skipped_one_is_not_given_to_the_system_above():
    content = "system,en,de\nA,One,Eins\nB,One,Ein, s\n,Two,Zwo\n"
    assert [each.translation for each in judge.read(write("a.csv", content), skip_bad_rows=True)] == ["Eins"]


def test_a_broken_array_is_refused_all_the_same():
    with pytest.raises(judge.InputError, match="not valid JSON"):
        judge.read(write("a.json", f"[\n{FIRST.strip()},\n{{,\n{LAST}]"), skip_bad_rows=True)


def test_a_file_of_malformed_rows_alone_is_refused():
    with pytest.raises(judge.InputError, match=r"a\.jsonl"):
        judge.read(write("a.jsonl", '{"en": "One", "de": 1}\n'), skip_bad_rows=True)


@given(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), st.sets(st.integers(0, 17), min_size=1, max_size=3))
def test_all_systems_keep_the_same_segments(sources, spoilt):
    rows = [
        {"system": system, "en": source, "de": f"{source}{number}"}
        for system in "ABC"
        for number, source in enumerate(sources)
    ]
    lines = [line[:9] if index in spoilt else line for index, line in enumerate(json_lines(rows).splitlines())]
    lines += [json.dumps({"system": system, "en": "end", "de": "Ende"}) for system in "ABC"]
    documents = judge.read(write("a.jsonl", "\n".join(lines)), skip_bad_rows=True)
    by_place = [[each for each in document.translation.split() if each != "Ende"] for document in documents]
    assert len({document.source for document in documents}) == 1
    assert all(each[0] == sources[int(each[1:])] for kept in by_place for each in kept)


def test_a_system_gains_nothing_from_a_row_that_cannot_be_read(cli):
    wrong = '{"en": "It costs 12 euros.", "de": "Es kostet 21 Euro."}\n'
    write("systems/A/a.jsonl", FIRST + wrong)
    write("systems/B/a.jsonl", FIRST + wrong[:40])
    result = cli("run", "systems/A", "systems/B", "--skip-bad-rows", "--out", "run", "--no-report")
    run = judge.Run.open("run")
    assert run.scores["mqm"].tolist() == [0, 0]
    assert "a.jsonl, line 2: not valid JSON" in result.err
    assert "Malformed rows of the input were skipped (1)" in result.out
    assert run.documents[0].skipped_rows == 1


def test_a_skipped_row_of_a_wmt25_submission_keeps_the_others_with_their_sources():
    write("test/full_data.ende.jsonl", json_lines({"en": text, "proper": {}} for text in ("One", "Two", "Three")))
    submission = write("T.ende.proper.jsonl", FIRST + '{"en": "Two", "de"\n' + LAST)
    documents = judge.read(submission, testset="test", skip_bad_rows=True)
    assert [(each.doc, each.source, each.translation) for each in documents] == [
        ("ende/0", "One", "Eins"),
        ("ende/2", "Three", "Drei"),
    ]


def test_true_is_no_rendering_of_a_term():
    with pytest.raises(judge.InputError, match=r"terms\.json, entry 1: expected text"):
        judge.read(write("a.jsonl", FIRST), glossary=write("terms.json", '{"one": true}'))


def test_nan_is_no_rendering_of_a_term():
    (document,) = judge.read(write("a.jsonl", FIRST), glossary=write("terms.json", '{"one": ["Eins", NaN]}'))
    assert document.glossary.terms[0].renderings == ("Eins",)


def test_an_export_that_goes_by_lines_says_that_rows_were_skipped(caplog):
    documents = judge.read(write("a.jsonl", FIRST + "{\n" + LAST), skip_bad_rows=True)
    judge.export(judge.evaluate(documents, "rules"), format="mtme", out="out")
    assert "the rows that were skipped have none" in caplog.text
