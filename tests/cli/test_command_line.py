import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from loopback.state import Refusal
from tests.conftest import ROOT
from tests.samples import MANUAL, write


def test_help_and_import_load_no_heavy_library():
    code = "import sys, judge, judge.cli; judge.cli.main(['--help']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "judge.cli" in loaded and not loaded & {"pandas", "matplotlib", "numpy", "pydantic", "openai", "anthropic"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "missing.xlf"], "missing.xlf: no such file"),
        (["run", *MANUAL, "--window", "0"], "--window 0"),
        (["run", *MANUAL, "--weights", "1,5"], "--weights 1,5"),
        (["run", *MANUAL, "--shard", "3/2"], "--shard 3/2"),
        (["run", *MANUAL, "--max-cost", "nan"], "--max-cost nan"),
        (["run", *MANUAL, "--source-lang", "xx yy"], "not a language"),
        (["run", *MANUAL, "--judge", "gpt-4o"], "Set OPENAI_API_KEY"),
        (["run", *MANUAL, "--judge", "openai:x", "--base-url", "http://localhost:port"], "must be a URL"),
        (["run", *MANUAL, "--typo"], "--typo"),
        (["run", *MANUAL, "--method", "guess"], "--method guess: use one of"),
        (["report", "."], "not a run folder"),
        (["score"], "Give the translations"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(cli, arguments, message):
    result = cli(*arguments)
    assert result.status == 2
    assert result.out == ""
    assert message in result.err


def test_no_report_writes_the_scores_and_no_table_plot_or_page(cli):
    assert cli("run", *MANUAL, "--out", "run", "--no-report").status == 0
    written = {path.name for path in Path("run").rglob("[!.]*")}
    assert written - {"term_counts.json"} == {
        "run.json",
        "documents.jsonl",
        "windows.jsonl",
        "scores.csv",
        "term_scores.csv",
    }


def test_help_has_the_most_used_flags_first(cli):
    flags = re.findall(r"^. (--[\w-]+)", cli("run", "--help").out, re.MULTILINE)
    assert {"--judge", "--source", "--glossary", "--out", "--fail-on", "--dry-run"} <= set(flags[:10])


def refuse_key(call):
    raise Refusal(401, "invalid_api_key", "Incorrect API key")


def test_a_refused_key_gives_its_cause_and_no_table(cli, provider):
    provider.answer = refuse_key
    result = cli("run", *MANUAL, "--judge", "openai:gpt-4o", "--no-report")
    *_, cause, last = result.err.splitlines()
    assert result.status == 3
    assert result.out.startswith("The run is incomplete, and no document has a score.\nSignature")
    assert "Incorrect API key" in cause and "Once the cause is gone" in last


def test_a_judge_that_scored_nothing_has_no_rows_beside_one_that_did(cli, provider):
    provider.answer = refuse_key
    result = cli("run", *MANUAL, "--judge", "rules", "--judge", "openai:gpt-4o", "--no-report", "--fail-on", "major")
    assert "gpt-4o" not in result.out.partition("Signature")[0], result.out


def test_text_cannot_drive_the_terminal(cli):
    result = cli(
        "run", write("a.tsv", "id\tsystem\ten\tde\n\x1b[2J\t[red]\x1b]0;x\x07\tIt is 12.\tEs ist 13.\n"), "--no-report"
    )
    assert "[red]" in result.out and not re.search("[\x1b\x07]", result.out + result.err)


@pytest.mark.parametrize("page", ["README.md", "docs/delivery.md", "docs/method.md"])
def test_the_documented_commands_print_what_the_page_says(cli, page, no_plots):
    """In a `console` block, each `$ judge` line is run. The lines below it must be in its output."""
    shutil.copytree(ROOT / "examples", "examples")
    blocks = re.findall(
        r"```console\n(.*?)```", (ROOT / page).read_text(encoding="utf-8").replace("\\\n", ""), re.DOTALL
    )
    steps = re.findall(r"^\$ (?:uv run )?judge (.*)\n((?:[^$\n].*\n|\n)*)", "".join(blocks), re.MULTILINE)
    assert steps
    for command, shown in steps:
        result = cli(*shlex.split(command, comments=True))
        assert result.status == (4 if "exits with 4" in command else 0), result.err
        assert all(line in result.out + result.err for line in shown.split("\n")), result.out


def test_the_appendix_script_makes_the_papers_tables_from_the_public_layout(data, provider):
    for ours, theirs in (("systems", "submissions"), ("testset", "references")):
        only_one_year = shutil.ignore_patterns("*.201[6-9].*", "*.202?.*")
        shutil.copytree(
            data / "wmt25/track2" / ours,
            f"clone/ranking/{theirs}/track2",
            ignore=only_one_year,
            copy_function=shutil.copyfile,
        )
    provider.keep_calls = False
    subprocess.run(
        [sys.executable, ROOT / "analysis/wmt25_appendix.py", "clone", "--judge", "openai:gpt-4o", "--out", "run"],
        check=True,
    )
    table = pd.read_csv("run/tables/mqm_scores.csv")
    assert table["openai:gpt-4o EnZh"].count() == len(table) == 12
    assert Path("run/plots/error_types_openai-gpt-4o.pdf").is_file()
