import subprocess
import sys
from pathlib import Path

import pytest
from simplemma.strategies import DefaultDictionaryFactory

from judge.windows.lemma_dictionaries import load_dictionary
from tests.samples import write

# One of the smallest dictionaries.
CODE = "ms"


@pytest.fixture(autouse=True)
def home(monkeypatch):
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)


@pytest.fixture(scope="module")
def shipped():
    return dict(DefaultDictionaryFactory().get_dictionary(CODE))


def loaded():
    return dict(load_dictionary(CODE).get_dictionary(CODE))


def kept_file():
    (file,) = Path("home").rglob("*.dic")
    return file


def test_a_kept_dictionary_has_the_shipped_lemmas(shipped):
    loaded()
    assert loaded() == shipped


def test_a_kept_dictionary_is_not_made_again():
    loaded()
    made = kept_file().stat().st_mtime_ns
    loaded()
    assert kept_file().stat().st_mtime_ns == made


def test_a_dictionary_that_was_cut_off_is_made_again(shipped):
    loaded()
    write(kept_file(), kept_file().read_bytes()[:5000])
    assert loaded() == shipped


def test_lemmas_need_no_home_folder(shipped):
    write("home", "A file, so nothing can be written below it.")
    assert loaded() == shipped


def test_processes_that_start_together_all_get_the_whole_dictionary(shipped):
    program = f"from judge.windows.lemma_dictionaries import *; print(len(load_dictionary({CODE!r}).get_dictionary({CODE!r})))"
    processes = [subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) for _ in range(3)]
    assert [int(process.communicate()[0]) for process in processes] == [len(shipped)] * 3
