"""Tell whether a sentence is in another language that has the same script."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import stop_words

from judge import languages
from judge.rules.scripts import likely_scripts

_MIN_WORDS = 6
"""The detector guesses wildly on fewer."""
_MIN_LEAD = 25
"""How far in log-probability another language must be ahead of the one that was asked for."""
_ALIKE = [
    {"no", "nb", "nn", "da"},
    {"hr", "bs", "sr"},
    {"ms", "id"},
    {"es", "gl", "an", "ext"},
    {"nl", "af"},
    {"en", "pcm"},
    {"de", "lb"},
    {"hi", "mr", "ne"},
    {"ar", "ary", "arz"},
]
"""Languages that a short sentence cannot tell apart."""
_KNOWN_IN_TWO_SCRIPTS = {"sr"}
"""The detector knows any other language only in its usual script."""

# A sentence passes without the detector if this share of its words are its language's stop words,
# and that is this many more than any other language has there. With less, Spanish can pass for French.
_MIN_STOP_WORD_SHARE = 0.4
_MIN_STOP_WORD_LEAD = 2


def other_language(words: Sequence[str], language: str) -> str | None:
    """The code of the language that the words are surely in, if it is not `language`."""
    code = languages.base(language)
    if len(words) < _MIN_WORDS or not _is_detectable(language) or _has_own_stop_words(words, code):
        return None
    # Its model takes longer to load than all the other checks of a small document take to run.
    import py3langid

    text = " ".join(words)
    best: str = py3langid.classify(text)[0]
    # The detector's three-letter codes are rare languages, for which it takes odd text.
    if best == code or len(best) > 2 or any({best, code} <= group for group in _ALIKE):
        return None
    scores = dict(py3langid.rank(text))
    return best if code in scores and scores[best] - scores[code] > _MIN_LEAD else None


@cache
def _is_detectable(language: str) -> bool:
    code = languages.base(language)
    scripts = likely_scripts(language)
    # Chinese characters are not written in words, and the languages that share them look alike to the detector.
    if "Hani" in scripts or code in ("zh", "ja", "ko"):
        return False
    return scripts == likely_scripts(code) or code in _KNOWN_IN_TWO_SCRIPTS


def _has_own_stop_words(words: Sequence[str], code: str) -> bool:
    languages_of = _languages_by_stop_word()
    votes: Counter[str] = Counter()
    for word in words:
        votes.update(languages_of.get(word, ()))
    own = votes.pop(code, 0)
    best_other = max(votes.values(), default=0)
    return own >= _MIN_STOP_WORD_SHARE * len(words) and own >= best_other + _MIN_STOP_WORD_LEAD


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    codes = defaultdict(list)
    for code in stop_words.LANGUAGE_MAPPING:
        for word in set(stop_words.get_stop_words(code)):
            codes[word].append(code)
    return codes
