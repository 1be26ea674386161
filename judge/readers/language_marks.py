"""The language that a part of a path, a header or a cell stands for.

Such a word can be anything, and thousands of words and abbreviations are also the codes of rare languages.
"""

import re
from functools import cache

import babel.core
import langcodes

from judge import languages
from judge.languages import LanguagePair

MALTESE = "mt"
"""Among a product's locales. Anywhere else it stands for machine translation."""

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
_LONGEST_PAIR = 60
_LOCALE = re.compile(r"(?P<language>[a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?P<region>[a-z]{2}|\d{3}))?", re.IGNORECASE)
_GETTEXT_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
# In the order in which they are tried: in `en-de_DE` the underscore is inside a tag. The last is the middle of `ende`.
_PAIR_SEPARATORS = (r"\s*(?:->|→|>)\s*", "-", "_", r"(?<=\A\w\w)(?=\w\w\Z)")


def plain_language(word: str) -> str | None:
    """The language for a word that can hardly be anything else: a common two-letter code, as in `de` or `pt_BR`."""
    code = _code_of(word)
    if len(code) != 2 or word.lower() == MALTESE:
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


@cache
def locale_of_word(word: str) -> str | None:
    """`de`, `pt_BR`, `zh-hant` or `sr@latin`, but not `app`, `nav` or `my_id`."""
    code, _, modifier = word.partition("@")
    tag = _LOCALE.fullmatch(code)
    if tag is None:
        return None
    language = tag["language"].lower()
    is_known = language in babel.Locale("en").languages or len(language) == 2
    locale = languages.recognise(code) if is_known and (language == MALTESE or likely_language(language)) else None
    if locale and tag["region"] and tag["region"].islower() and not _is_spoken_there(locale):
        return None
    if locale and modifier in _GETTEXT_SCRIPTS:
        return str(langcodes.Language.get(locale).update_dict({"script": _GETTEXT_SCRIPTS[modifier]}))
    return locale


@cache
def pair_in(text: str) -> LanguagePair | None:
    """The languages of `en-de_DE`, `en-pt-BR`, `en→de` or `ende`."""
    if len(text) > _LONGEST_PAIR:
        return None
    for separator in _PAIR_SEPARATORS:
        for cut in re.finditer(separator, text):
            source, target = languages.recognise(text[: cut.start()]), languages.recognise(text[cut.end() :])
            if source and target:
                return LanguagePair(source, target)
    return None


def _is_spoken_there(locale: str) -> bool:
    spoken = babel.core.get_global("territory_languages").get(langcodes.Language.get(locale).territory or "", {})
    return any(code.partition("_")[0] == languages.base(locale) for code in spoken)


def _code_of(word: str) -> str:
    return languages.base(word.replace("_", "-")).lower()


def _is_english_word(word: str) -> bool:
    import simplemma

    return simplemma.is_known(word, "en")
