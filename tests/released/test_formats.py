"""Each folder here was written by a release, against the loopback provider. None may ever be edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.engine import database

FORMATS = sorted(path.parent for path in Path(__file__).parent.glob("*/prompt.jinja"))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_run_folder_and_cache_still_give_their_scores(folder):
    run, written = judge.Run.open(folder / "run"), pd.read_csv(folder / "run/scores.csv")
    pd.testing.assert_frame_equal(run.scores[list(written)], written, check_dtype=False)
    Path("cache").mkdir()
    with closing(sqlite3.connect("cache/replies.sqlite")) as cache:
        cache.executescript((folder / "cache.sql").read_text(encoding="utf-8"))
    name = "openai:simulated"
    settings = {"base_url": run.judges[name]["endpoint"], "prompt": folder / "prompt.jinja", "repeats": 2}
    again = judge.evaluate(run.documents, name, offline=True, **settings)
    assert again.scores["mqm"].tolist() == written.loc[written["judge"] == name, "mqm"].tolist()


def test_every_version_of_the_cache_has_a_folder():
    assert [folder.name for folder in FORMATS] == [str(version) for version in range(1, database.VERSION + 1)]
