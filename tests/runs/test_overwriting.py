"""No command overwrites or removes a file that judge did not write, and each can write over its own."""

import shutil
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import judge
from judge.report.folder import check_destination
from tests.samples import EXAMPLES, report_files, write

MINE = "source,translation\nSave it.,Speichern.\n"
APP = EXAMPLES / "app.de.xlf"


def files_below(folder):
    return [path for path in sorted(Path(folder).rglob("*")) if path.is_file() and not path.name.startswith(".")]


def assert_each_is_guarded(files, command):
    """The command accepts its own files, and refuses a user's in the place of any one."""
    assert files
    command()
    for path in files:
        own = path.read_bytes()
        write(path, MINE)
        with pytest.raises(judge.InputError, match=f"{path.stem}.* would be overwritten"):
            command()
        assert path.read_text() == MINE
        write(path, own)


def test_every_file_of_a_report_is_guarded():
    run = judge.evaluate(judge.read(APP), out="run")
    files = [path for path in files_below("run") if ".json" not in path.name]
    assert_each_is_guarded(files, lambda: check_destination(Path("run"), run.judges, report=True))


def test_every_export_is_guarded():
    run = judge.evaluate(judge.read(APP))
    assert_each_is_guarded(judge.export(run, out="out"), lambda: judge.export(run, out="out"))


@pytest.mark.parametrize(
    ("command", "taken"),
    [
        (["run", "--out", "out"], "out/scores.csv"),
        (["run", "--out", "out"], "out/documents.jsonl"),
        (["run", "--out", "out"], "out/run.json"),
        (["run", "--out", "out"], "out/report.html"),
        (["run", "--out", "out"], "out/tables"),
        (["run", "--out", "out", "--export", "csv"], "out/exports/errors.csv"),
    ],
)
def test_a_users_file_is_refused_by_name_before_anything_is_sent(cli, provider, command, taken):
    write(taken, MINE)
    result = cli(command[0], *report_files(1, 4), "--judge", "openai:gpt-4o", *command[1:])
    assert result.status == 2
    assert taken in result.err
    assert "another --out" in result.err
    assert Path(taken).read_text() == MINE
    assert not provider.tries


def test_an_export_replaces_neither_the_input_nor_a_file_of_the_run(cli):
    shutil.copy(APP, "app.xlf")
    cli("run", "app.xlf", "--out", "run", "--no-report")
    for path in map(Path, ["app.xlf", "run/run.json", "run/scores.csv"]):
        before = path.read_bytes()
        assert cli("export", "run", "--out", path).status == 2
        assert path.read_bytes() == before


def test_peoples_ratings_and_workbooks_are_not_taken_for_exports():
    header = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity\tmetadata\n"
    write("human.tsv", header + "mt\td\t1\t1\trater1\tGo.\t<v>Steh</v>.\tAccuracy/Mistranslation\tMajor\t{}\n")
    with xlsxwriter.Workbook("mine.xlsx") as book:
        book.add_worksheet("Scorecard")
    run = judge.evaluate(judge.read(APP))
    for name in ("human.tsv", "mine.xlsx"):
        with pytest.raises(judge.InputError, match="would be overwritten"):
            judge.export(run, out=name)


def test_clearing_a_stale_report_removes_none_of_a_users_files(no_figures):
    judge.evaluate(judge.read(APP), out="run")
    names = ["report.html", "tables/review.md", "tables/cost.csv", "plots/ranking.png", "plots/error_types_mine.png"]
    mine = sorted(write(f"run/{name}", MINE) for name in names)
    judge.evaluate(judge.read(APP), out="run", report=False)
    assert [path for path in files_below("run") if path.parent.name != "run" or path.suffix == ".html"] == mine


def test_a_users_table_that_looks_like_a_reports_stays(no_figures):
    judge.evaluate(judge.read(APP), out="other")
    mine = write("paper/tables/review.md", Path("other/tables/summary.md").read_bytes())
    for _ in range(2):
        judge.evaluate(judge.read(APP), out="paper")
    assert mine.read_bytes() == Path("other/tables/summary.md").read_bytes()


def test_an_export_does_not_overwrite_a_signed_workbook():
    run = judge.evaluate(judge.read(APP), out="run", report=False)
    (path,) = judge.export("run", format="xlsx")
    book = openpyxl.load_workbook(path)
    book.active["A1"] = "Signed off"
    book.save(path)
    for runs in ("run", run):
        with pytest.raises(judge.InputError, match="has been edited"):
            judge.export(runs, format="xlsx", out="run/exports")
    assert openpyxl.load_workbook(path).active["A1"].value == "Signed off"


@pytest.mark.parametrize(
    "change",
    [
        lambda: judge.evaluate(judge.read(APP), out="run", report=False, fail_on="major"),
        lambda: judge.write_report("run", fail_on="major"),
        lambda: judge.Run.open("run").rescored(fail_on="major").save("run"),
    ],
    ids=["run", "report", "save"],
)
def test_a_stale_export_goes_unless_it_was_edited(no_figures, caplog, change):
    judge.evaluate(judge.read(APP), out="run", report=False, fail_on="critical")
    errors, junit = judge.export("run", format=["csv", "junit"])
    write(errors, MINE)
    change()
    assert not junit.exists()
    assert f"are removed: {junit}." in caplog.text
    assert errors.read_text() == MINE


def test_an_export_stays_while_its_run_does(no_figures):
    judge.evaluate(judge.read(APP), out="run", report=False)
    (junit,) = judge.export("run", format="junit")
    judge.write_report("run")
    judge.export("run", format="csv")
    assert junit.exists()


def test_line_ends_that_git_has_changed_are_no_edit(no_figures):
    judge.evaluate(judge.read(APP), out="run")
    for path in Path("run/tables").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    judge.evaluate(judge.read(APP), out="run", report=False)
    assert not Path("run/tables").exists()


def test_a_file_as_the_runs_folder_is_not_blamed_on_a_full_disk(cli):
    result = cli("run", APP, "--out", write("mine.csv", MINE))
    assert result.status == 2
    assert "mine.csv is a file, where a folder is needed" in result.err
