"""What the `--out` of score, meta, probe, compare and terms may replace."""

from pathlib import Path

import pytest

import judge
from tests.samples import EXAMPLES, MANUAL, report_files, write

pytestmark = pytest.mark.usefixtures("no_figures")
MINE = "source,translation\nSave it.,Speichern.\n"
MODEL = ["--judge", "openai:gpt-4o"]


def score():
    return ["score", *MANUAL, "--reference", MANUAL[0], "--out", "out"], "out/tables/main_results.md"


def segment_scores(name, step):
    rows = [f"{system},{id},{(id * step + rank) % 7}" for rank, system in enumerate("abc") for id in range(1, 7)]
    return write(name, "\n".join(["system,seg_id,score", *rows]))


def meta():
    files = ["--human", segment_scores("human.csv", 1), "--outside", segment_scores("one.csv", 2)]
    return ["meta", *files, "--out", "out"], "out/meta.tex"


def probe():
    return ["probe", *report_files(1, 4), "--samples", 1, "--out", "out"], "out/probe.csv"


def compare():
    documents = judge.read(EXAMPLES / "app.de.xlf")
    judge.evaluate(documents, ["rules", lambda document, window: []], out="run", report=False)
    return ["compare", "run", "--out", "out"], "out/consensus_errors.csv"


def terms():
    return ["terms", *report_files(1, 4), *MODEL, "--out", "terms.json"], "terms.json"


@pytest.fixture(params=[score, meta, probe, compare, terms])
def command(request, provider):
    """Its arguments, and one of the files that it writes."""
    provider.answer = lambda call: {"pairs": [{"source": "Pump", "target": "Pumpe"}]}
    return request.param()


def test_a_command_replaces_its_own_files(cli, command):
    arguments, _ = command
    assert [cli(*arguments).status, cli(*arguments).status] == [0, 0]


@pytest.mark.parametrize("is_edited_output", [False, True])
def test_a_file_that_a_person_wrote_or_edited_is_refused_by_name_and_kept(cli, command, is_edited_output):
    arguments, name = command
    if is_edited_output:
        cli(*arguments)
    mine = (Path(name).read_text() if is_edited_output else "") + MINE
    write(name, mine)
    result = cli(*arguments)
    assert result.status == 2
    assert f"{name} would be overwritten" in result.err
    assert Path(name).read_text() == mine


@pytest.mark.parametrize(("command", "paid"), [(score, ["--aligner", "gpt-4o"]), (probe, MODEL), (terms, [])])
def test_the_refusal_comes_before_anything_is_sent(cli, provider, command, paid):
    arguments, name = command()
    write(name, MINE)
    assert cli(*arguments, *paid).status == 2
    assert not provider.tries


def stale_scores(cli):
    write("two.csv", "system,mode,direction,comet\na,x,ende,0.8\na,y,ende,0.7\n")
    cli("score", "--scores", "two.csv", "--out", "out")
    return score()[0], "out/tables/change"


def stale_meta(cli):
    arguments, _ = meta()
    cli(*arguments, "--outside", segment_scores("other.csv", 3))
    return arguments, "out/meta_tests"


@pytest.mark.parametrize("earlier", [stale_scores, stale_meta])
def test_a_stale_table_is_removed(cli, earlier):
    arguments, stale = earlier(cli)
    assert Path(f"{stale}.csv").exists()
    cli(*arguments)
    assert not Path(f"{stale}.csv").exists()


@pytest.mark.parametrize("earlier", [stale_scores, stale_meta])
def test_a_stale_table_that_was_edited_is_kept(cli, earlier):
    arguments, stale = earlier(cli)
    write(f"{stale}.md", MINE)
    cli(*arguments)
    assert Path(f"{stale}.md").read_text() == MINE


OLD_TABLE = "% Written by judge, which replaces it with each report.\n\\begin{table}\\end{table}\n"


@pytest.mark.parametrize("command", [score, meta, probe, compare])
def test_what_a_release_without_manifests_wrote_is_kept_and_then_replaced(cli, command):
    arguments, name = command()
    cli(*arguments)
    Path("out/.judge-manifest.json").unlink()
    write(name, MINE)
    table = write(next(Path("out").rglob("*.tex")), OLD_TABLE)
    judge.evaluate(judge.read(EXAMPLES / "app.de.xlf"), out="other", report=False)
    judge.export("other", out="out/errors.xlsx")
    assert cli(*arguments).status == 0
    assert Path("out/earlier/1", table.relative_to("out")).read_text() == OLD_TABLE
    assert table.read_text() != OLD_TABLE


@pytest.mark.parametrize("command", [meta, probe, compare])
def test_a_paper_with_a_table_pasted_in_and_another_commands_old_files_stay_in_place(cli, command):
    files = {"main.tex": OLD_TABLE, "main.md": MINE, "metrics.csv": MINE, "tables/metrics.tex": OLD_TABLE}
    for name, text in files.items():
        write(f"out/{name}", text)
    assert cli(*command()[0]).status == 0
    assert {name: Path("out", name).read_text() for name in files} == files


def test_terms_does_not_replace_the_glossary_that_it_reads(cli, provider):
    provider.answer = lambda call: {"pairs": [{"source": "Pump", "target": "Pumpe"}]}
    arguments, name = terms()
    cli(*arguments)
    assert cli(*arguments, "--random", "--glossary", name).status == 2


def test_outside_scores_are_not_replaced_by_the_scores_made_from_them(cli):
    cli(*score()[0])
    assert "is this command's --scores" in cli("score", "--scores", "out/metrics.csv", "--out", "out").err


def test_a_command_that_writes_one_file_leaves_nothing_beside_it(cli):
    files = report_files(1, 4)
    cli("run", *files, "--out", "run", "--no-report")
    for window in (1, 2):
        assert cli("run", *files, *MODEL, "--window", window, "--write-requests", "mine/requests.jsonl").status == 0
        assert cli("export", "run", "--out", "mine/errors.csv").status == 0
    assert sorted(path.name for path in Path("mine").iterdir()) == ["errors.csv", "requests.jsonl"]
