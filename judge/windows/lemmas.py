"""Lemmas from simplemma or stanza, behind one interface."""

import logging
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from judge import languages
from judge.problems import InputError

log = logging.getLogger(__name__)

Lemmatizer = Callable[[Sequence[str]], Sequence[str]]
"""Takes the words of a text in order, and gives one lemma for each."""

_UNINFLECTED = {"zh", "yue", "ja", "ko", "th", "vi", "lo", "km", "my"}
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}


@cache
def lemmatizer(name: str, language: str) -> Lemmatizer:
    code = languages.base(language)
    if code in _UNINFLECTED:
        return _unchanged
    return _stanza(code) if name == "stanza" else _simplemma(code)


def _unchanged(words: Sequence[str]) -> Sequence[str]:
    return words


def _simplemma(code: str) -> Lemmatizer:
    from simplemma import Lemmatizer as Simplemma

    dictionary, known_as = Simplemma(cache_max_size=0), _SIMPLEMMA_CODES.get(code, code)
    try:
        dictionary.lemmatize("word", known_as)
    except ValueError:
        log.warning("simplemma has no lemmas for %s, so inflected terms may be missed.", languages.name(code))
        return _unchanged

    @lru_cache(maxsize=2**18)
    def lemma(word: str) -> str:
        word = unicodedata.normalize("NFKC", word)
        if len(word) > 2 and word[:-1].isupper() and word.endswith("s"):
            return word[:-1]
        # "US" is no form of "we".
        if not word.isalpha() or (word.isupper() and len(word) <= 4) or len(word) > 60:
            return word
        return dictionary.lemmatize(word if code == "de" and word.istitle() else word.lower(), known_as)

    return lambda words: list(map(lemma, words))


def _stanza(code: str) -> Lemmatizer:
    try:
        import stanza
    except ImportError:
        raise InputError(
            "--lemmatizer stanza needs the stanza extra. In the checkout, run: pip install '.[stanza]'"
        ) from None
    try:
        pipeline = stanza.Pipeline(
            code, processors="tokenize,pos,lemma", tokenize_pretokenized=True, download_method=None, verbose=False
        )
    except (OSError, ValueError, KeyError):
        raise InputError(
            f"stanza has no model for {languages.name(code)} on this machine. "
            f"Get it with: python -c \"import stanza; stanza.download('{code}')\""
        ) from None

    def lemmas(words: Sequence[str]) -> Sequence[str]:
        if not words:
            return []
        # The tagger's memory grows with the square of a sentence's length.
        parsed = pipeline([list(words[start : start + 200]) for start in range(0, len(words), 200)])
        tokens = [token for sentence in parsed.sentences for token in sentence.tokens]
        return [token.words[0].lemma or word for token, word in zip(tokens, words, strict=True)]

    return lemmas
