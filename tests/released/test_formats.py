"""Each cache here was written by a release, against the loopback provider. None may ever be edited."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.migrations import caches
from tests.samples import EXAMPLES

HERE = Path(__file__).parent
CACHES = sorted(path.parent for path in HERE.glob("*/cache.sql"))
MODEL = "openai:simulated"


def restore_cache(folder):
    """Returns its version."""
    Path("cache").mkdir(exist_ok=True)
    Path("cache/replies.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect("cache/replies.sqlite")) as cache:
        cache.executescript((folder / "cache.sql").read_text(encoding="utf-8"))
        return cache.execute("PRAGMA user_version").fetchone()[0]


def judged_offline(folder, documents, **settings):
    endpoint = judge.Run.open(folder / "run").judges[MODEL]["endpoint"]
    return judge.evaluate(documents, MODEL, offline=True, base_url=endpoint, **settings)


def documents_of_the_third():
    (example,) = judge.read(EXAMPLES / "app.de.xlf", glossary=EXAMPLES / "terms.csv")
    return [replace(document, glossary=example.glossary) for document in judge.Run.open(HERE / "3/run").documents]


def written_scores(folder):
    written = pd.read_csv(folder / "run/scores.csv")
    return written.loc[written["judge"] == MODEL, "mqm"].tolist()


@pytest.mark.parametrize("migrated_on_disk", [False, True])
@pytest.mark.parametrize("folder", [HERE / "1", HERE / "2"], ids=lambda folder: folder.name)
def test_a_released_cache_still_gives_its_scores(folder, migrated_on_disk):
    restore_cache(folder)
    if migrated_on_disk:
        assert judge.prune_cache(model="another") == 0
    documents = judge.Run.open(folder / "run").documents
    again = judged_offline(folder, documents, prompt=folder / "prompt.jinja", repeats=2)
    assert again.scores["mqm"].tolist() == written_scores(folder)


def test_a_released_cache_answers_the_default_prompt():
    restore_cache(HERE / "3")
    again = judged_offline(HERE / "3", documents_of_the_third())
    # In the first document, one verdict was kept by --since from before an edit, and so has another key.
    assert again.unjudged == 1
    assert again.scores["mqm"][1] == written_scores(HERE / "3")[1]


@pytest.mark.parametrize("folder", CACHES, ids=lambda folder: folder.name)
def test_a_released_cache_is_merged_whole(folder):
    restore_cache(folder)
    replies = (folder / "cache.sql").read_text(encoding="utf-8").count('INSERT INTO "replies"')
    assert judge.merge_cache("cache", cache="new") == replies > 0


def test_a_released_runs_verdicts_are_kept_without_its_cache():
    assert judged_offline(HERE / "3", documents_of_the_third(), since=HERE / "3/run").complete


def test_every_version_of_the_cache_has_a_folder():
    assert set(map(restore_cache, CACHES)) == set(range(1, caches.VERSION + 1))
