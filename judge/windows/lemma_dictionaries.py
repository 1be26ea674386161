"""simplemma's dictionaries, kept in the user's cache folder in a form that loads at once.

As shipped, a large one takes longer to unpack than a small run takes in all.
"""

import logging

import simplemma
from filelock import FileLock
from platformdirs import user_cache_path
from simplemma.strategies import DefaultDictionaryFactory, DictionaryFactory, TrieDictionaryFactory

log = logging.getLogger(__name__)

# Longer than the largest dictionary takes to convert. A process that holds the lock longer has been suspended.
_LOCK_SECONDS = 60


def load_dictionary(code: str) -> DictionaryFactory:
    """A factory that holds the language's dictionary. Raises `ValueError` if simplemma has none."""
    try:
        return _from_cache_folder(code)
    except (OSError, RuntimeError) as error:
        # There is no home folder, or it cannot be written.
        log.debug("The lemmas are not kept between runs: %s", error)
    factory = DefaultDictionaryFactory()
    factory.get_dictionary(code)
    return factory


def _from_cache_folder(code: str) -> DictionaryFactory:
    folder = user_cache_path("judge", appauthor=False) / f"simplemma-{simplemma.__version__}"
    folder.mkdir(parents=True, exist_ok=True)
    factory = TrieDictionaryFactory(disk_cache_dir=str(folder))
    # simplemma writes the file in place, so no other process may read it meanwhile.
    with FileLock(folder / f"{code}.lock", timeout=_LOCK_SECONDS):
        factory.get_dictionary(code)
    return factory
