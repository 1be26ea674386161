"""The language that a part of a file's name, or a column's header, stands for.

Such a word can be anything, and thousands of words and abbreviations are also the codes of rare languages.
"""

import logging
from functools import cache
from pathlib import Path

import babel

from judge import languages

log = logging.getLogger(__name__)

# Valid codes that, in a file's name or a header, nearly always mean something else.
_NOT_LANGUAGES = frozenset(
    (
        # Roles, systems and processing steps.
        "mt src tgt trg ref hyp sys out doc key app seg ctx idx num msg lbl loc pos nmt smt llm gpt api bpe spm tok "
        # Versions and data splits.
        "new old raw alt bak tmp rev ver fin pre mod gen aug dev val tst run del std cpy "
        # Words and abbreviations that CLDR has a language's name for.
        "min max avg ext bin lib den man "
        # File types.
        "txt rst sgm mdx tex srt vtt csv tsv xml yml ini log dat ts "
        # Units, and countries whose code is mistaken for their language's.
        "kg nr na pi ch kr chn chs cht jap"
    ).split()
)
_LONGEST_CODE = 3


def plain_language(word: str) -> str | None:
    """The language for a word that can hardly be anything else: a common two-letter code, as in `de` or `pt_BR`."""
    code = _code_of(word)
    if len(code) != 2 or word.lower() == "mt":
        return None
    language = languages.recognise(word)
    return language if language and languages.is_common(language) else None


@cache
def likely_language(word: str) -> str | None:
    """The language for a word that more likely names one than not, such as `udm` or `Udmurt` but not `app`."""
    code = _code_of(word)
    language = languages.recognise(word) if word and code not in _NOT_LANGUAGES else None
    if language is None:
        return None
    well_known_name = babel.Locale("en").languages.get(languages.base(language))
    if len(code) > _LONGEST_CODE:
        is_likely = well_known_name is not None and well_known_name.casefold() == word.casefold()
    else:
        is_likely = well_known_name is not None or not _is_english_word(code)
    return language if is_likely else None


def announce(place: object, language: str, side: str) -> None:
    """Say that a language was taken from a word that is only likely to name it."""
    log.warning("%s: taking %s as %s. --%s-lang sets another.", place, language, languages.name(language), side)


def plain_mark(path: Path) -> str | None:
    """`de` for `manual.de.txt` and for `news.de`."""
    return next(filter(None, map(plain_language, _last_suffixes(path))), None)


def mark(path: Path) -> str | None:
    """The plain mark, or else a likely one: `udm` for `manual.udm.txt`."""
    return plain_mark(path) or next(filter(None, map(likely_language, _last_suffixes(path))), None)


def plain_stem(path: Path) -> str:
    """The name without its suffix and a plain mark: `manual` for `manual.de.txt`."""
    inner = Path(path.stem)
    return inner.stem if plain_language(inner.suffix[1:]) else path.stem


def short_stem(path: Path, given: str | None) -> str:
    """Like the plain stem, but without any mark of the file's language, which is `given` or else the marked one."""
    inner = Path(path.stem)
    word = inner.suffix[1:]
    if not word or plain_language(word):
        return inner.stem
    language = languages.recognise(word) if given else likely_language(word)
    own_language = given or mark(path)
    is_mark = language and own_language and languages.same(language, own_language)
    return inner.stem if is_mark else path.stem


def _code_of(word: str) -> str:
    return languages.base(word.replace("_", "-")).lower()


def _last_suffixes(path: Path) -> list[str]:
    """The last suffix and the one before it, without their dots."""
    return [suffix[1:] for suffix in reversed(path.suffixes[-2:])]


def _is_english_word(word: str) -> bool:
    import simplemma

    return simplemma.is_known(word, "en")
