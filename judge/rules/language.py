"""Text that is untranslated, or in the wrong language or script."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import regex
import stop_words

from judge import languages
from judge.documents import Document, Span, index_at
from judge.rules.fillers import is_a_word, words_of
from judge.rules.scripts import allowed_scripts, foreign_share, likely_scripts, other_chinese_character
from judge.rules.stretches import Fault, quote
from judge.rules.syntax.blanking import blank_out
from judge.windows.plan import Plan
from judge.windows.words import UNSPACED

COPIED = "This is the source text, untranslated."

# A word without capitals that is no part of a path, a file name or a function call.
_PLAIN_WORD = regex.compile(r"(?<![\w./\\-])[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}]+(?![\w/\\(-]|\.\w)")
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_UNSPACED_LETTERS_PER_WORD = 3
# Names, codes and headings in capitals often stay as they are. Text with this many plain words is more than that.
_MIN_WORDS_OF_A_COPY = 2
_MIN_WORDS_IN_FOREIGN_SCRIPT = 3
# The capital of "Delete account" only starts the text, unlike those of "Bank of America".
_FIRST_WORD = regex.compile(r"\W*\p{Lu}\p{Ll}+ (?=\p{Ll})(?!.*\p{Lu})")
# What starts so is no name, whatever its capitals. Verbs that languages borrow, such as "Download", are left out.
_COMMAND = regex.compile(
    r"(?:Add|Allow|Apply|Cancel|Change|Choose|Clear|Close|Confirm|Continue|Create|Delete|Disable|Discard|Edit|Enable"
    r"|Enter|Hide|Learn|Manage|Remove|Rename|Retry|Save|Search|Select|Submit|Try|Undo|(?:Log|Sign) (?:In|Out|Up))"
    r"(?:\s\D*|\W*)",
    regex.IGNORECASE,
)
# What a tool puts before or after a text that it has not translated: "[MT] ", "Deutsch: ".
_LABEL = regex.compile(r"\A(?:\[[^\]]*\]|\([^)]*\)|\w+:)|\[[^\[]*\]\s*\Z")
# Any one word beside the source, unless that is in brackets, as a gloss is.
_OUTER_WORDS = (regex.compile(r"\A[^\s(]+\s++(?!\()"), regex.compile(r"\s\S+\s*\Z"))
_SPACED_WORD = regex.compile(r"(?<![\w-])\p{L}{2,}(?![\w-])")
_MAX_SHARE_OF_NAMES = 0.25
"""Of the words of a text with capitals. "Bank of America" has more."""
_MIN_WORDS_OF_A_SENTENCE = 4
"""Fewer can be a name though most are stop words, as "World Wide Web" is."""
_MOSTLY = 0.85
"""The share of a sentence's letters that gives it its script. Names and codes are often in another."""
_PSEUDO_LOCALE = regex.compile(r"-X[ABC]\b")
"""CLDR's regions for made-up text that tests software, such as `ar-XB`, which is mirrored English."""

_MIN_DETECTED_WORDS = 6
"""The detector guesses wildly on fewer."""
_MIN_LEAD = 25
"""How far in log-probability another language must be ahead of the one that was asked for."""
_ALIKE = ("no nb nn da", "hr bs sr", "ms id", "es gl an ext", "nl af", "de lb", "hi mr ne")
"""Languages that a short sentence cannot tell apart."""
# A sentence passes without the detector if this share of its words are its language's stop words,
# and that is this many more than any other language has there. With less, Spanish can pass for French.
_MIN_STOP_WORD_SHARE = 0.4
_MIN_STOP_WORD_LEAD = 2

_MAX_CHARACTERS_OF_A_SLIP = 2
"""More characters of the other Chinese script in one sentence are a major error."""
_QUOTED_CHARACTERS = 20


def is_copy(document: Document) -> bool:
    """Whether the whole translation is the source. Then its headings and names are untranslated too."""
    return (
        _has_two_languages(document)
        and document.source.split() == document.translation.split()
        and _plain_words(blank_out(document.source, filler=" ")) >= _MIN_WORDS_OF_A_COPY
    )


def faults(plan: Plan, sentences: Sequence[Span], source_sentences: Sequence[Span]) -> Iterator[Fault]:
    """At most one for each sentence, in their order."""
    document = plan.document
    needs_translating = _has_two_languages(document)
    in_source = {words_of(document.source[slice(*span)]) for span in source_sentences}
    kept_terms = {term.source for occurrence in plan.occurrences for term in occurrence.terms if term.keep}
    for span in sentences:
        text = document.translation[slice(*span)]
        prose = blank_out(text).replace("_", " ")
        copied = next((each for each in (text, _LABEL.sub("", text)) if words_of(each) in in_source), "")
        copied = copied or _source_beside_a_word(plan, span)
        is_copied = needs_translating and copied and copied.strip(" \n.") not in kept_terms
        copy = _copy(document, blank_out(copied).replace("_", " ").strip(), span) if is_copied else None
        if fault := copy or _wrong_language(document, prose, span) or _wrong_chinese(document, span):
            yield fault


def _source_beside_a_word(plan: Plan, span: Span) -> str:
    """The sentence without its first or last word, if that leaves its own source, of several words."""
    source, _ = plan.document.texts_of(plan.links[index_at(plan.links, "target", span[0])])
    text, words = plan.document.translation[slice(*span)], words_of(source)
    rests = (word.sub("", text) for word in _OUTER_WORDS)
    return next((rest for rest in rests if " " in words and words_of(rest) == words), "")


def _has_two_languages(document: Document) -> bool:
    return languages.base(document.source_lang) != languages.base(document.target_lang)


def _plain_words(text: str) -> int:
    return max(len(_PLAIN_WORD.findall(text)), len(_UNSPACED_LETTER.findall(text)) // _UNSPACED_LETTERS_PER_WORD)


def _copy(document: Document, prose: str, span: Span) -> Fault | None:
    words = _plain_words(prose) + bool(_FIRST_WORD.match(prose))
    is_command = languages.base(document.source_lang) == "en" and _COMMAND.fullmatch(prose)
    if words >= _MIN_WORDS_OF_A_COPY or is_command or _is_phrase_in_capitals(document, prose):
        # Translators keep some short terms on purpose, such as "work factor".
        is_short = max(words, len(words_of(prose).split())) <= _MIN_WORDS_OF_A_COPY
        return Fault("untranslated", COPIED, span, severity="major" if is_short else "critical")
    # A name may stay in Latin letters in any language, but not in another foreign script.
    if not words_of(prose).isascii() and foreign_share(prose, allowed_scripts(document.target_lang)) > _MOSTLY:
        return Fault("untranslated", COPIED, span, severity="major")
    return None


def _is_phrase_in_capitals(document: Document, prose: str) -> bool:
    """Whether it is ordinary words that read as a sentence or a command, as "App Store" does not."""
    written, code = _SPACED_WORD.findall(prose), languages.base(document.source_lang)
    # Whoever gave "Open source" a second capital meant it as a loan.
    if len(written) < _MIN_WORDS_OF_A_COPY or prose.partition("  ")[0] not in document.source:
        return False
    words, common = [word.lower() for word in written], languages.stop_words_of(code)
    is_sentence = len(words) >= _MIN_WORDS_OF_A_SENTENCE and 2 * sum(word in common for word in words) > len(words)
    starts_with_verb = code == "en" and words[0] not in common and _is_english_verb(words[0])
    if not (is_sentence or starts_with_verb):
        return False
    names = sum(_is_name(word.capitalize() if prose.isupper() else word, code) for word in written)
    if names > _MAX_SHARE_OF_NAMES * len(words):
        return False
    return is_sentence or sum(not is_a_word(word, document.target_lang) for word in words) >= _MIN_WORDS_OF_A_COPY


def _is_name(word: str, code: str) -> bool:
    """Whether it is an acronym, or the dictionary lacks it or gives it a capital."""
    # Its dictionaries are slow to load, and few documents get this far.
    import simplemma

    try:
        return word.isupper() or not simplemma.is_known(word, code) or not simplemma.lemmatize(word, code).islower()
    except ValueError:
        return True


def _is_english_verb(word: str) -> bool:
    return any(is_a_word(f"{stem}ing", "en") for stem in (word, word.removesuffix("e"), word + word[-1]))


def _wrong_language(document: Document, prose: str, span: Span) -> Fault | None:
    language = document.target_lang
    if _PSEUDO_LOCALE.search(language):
        return None
    if foreign_share(prose, likely_scripts(language)) < 1 - _MOSTLY:
        if found := _other_language(_PLAIN_WORD.findall(prose), language):
            check = "untranslated" if found == languages.base(document.source_lang) else "language"
            return Fault(check, f"This is {languages.name(found)}, not {languages.name(language)}.", span)
    elif (
        foreign_share(prose, allowed_scripts(language)) > _MOSTLY
        and _plain_words(prose) >= _MIN_WORDS_IN_FOREIGN_SCRIPT
    ):
        if foreign_share(prose, likely_scripts(document.source_lang)) < 1 / 2:
            return Fault("untranslated", f"This was not translated into {languages.name(language)}.", span)
        return Fault("language", f"This is not {languages.name(language)}.", span)
    return None


def _other_language(words: Sequence[str], language: str) -> str | None:
    """The code of another language in the same script that the words are surely in."""
    code = languages.base(language)
    # The detector knows only Serbian in two scripts, and the languages with Chinese characters look alike to it.
    is_usual_script = likely_scripts(language) == likely_scripts(code) or code == "sr"
    is_detectable = is_usual_script and "Hani" not in likely_scripts(language)
    if len(words) < _MIN_DETECTED_WORDS or not is_detectable or _has_own_stop_words(words, code):
        return None
    # Its model takes longer to load than all the other checks of a small document take to run.
    import py3langid

    text = " ".join(words)
    best: str = py3langid.classify(text)[0]
    # The detector's three-letter codes are rare languages, for which it takes odd text.
    if best == code or len(best) > 2 or any({best, code} <= set(group.split()) for group in _ALIKE):
        return None
    scores = dict(py3langid.rank(text))
    return best if code in scores and scores[best] - scores[code] > _MIN_LEAD else None


def _has_own_stop_words(words: Sequence[str], code: str) -> bool:
    languages_of = _languages_by_stop_word()
    votes = Counter(language for word in words for language in languages_of.get(word, ()))
    own = votes.pop(code, 0)
    return own >= _MIN_STOP_WORD_SHARE * len(words) and own >= max(votes.values(), default=0) + _MIN_STOP_WORD_LEAD


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    codes = defaultdict(list)
    for code in stop_words.LANGUAGE_MAPPING:
        for word in set(stop_words.get_stop_words(code)):
            codes[word].append(code)
    return codes


def _wrong_chinese(document: Document, span: Span) -> Fault | None:
    """Simplified characters in Traditional Chinese, or the reverse."""
    pattern = other_chinese_character(document.target_lang)
    if pattern is None or not (wrong := list(pattern.finditer(document.translation, *span))):
        return None
    is_simplified = languages.script(document.target_lang) == "Hans"
    # Big5 also holds rare characters that are the same in both scripts, so a single one proves nothing.
    if is_simplified and len(wrong) == 1:
        return None
    found, wanted = ("Traditional", "Simplified") if is_simplified else ("Simplified", "Traditional")
    characters = quote("".join(character[0] for character in wrong), _QUOTED_CHARACTERS)
    explanation = f"{found} characters in {wanted} Chinese: {characters}."
    place = wrong[0].start(), wrong[-1].end()
    return Fault(
        "chinese-script", explanation, place, severity="major" if len(wrong) > _MAX_CHARACTERS_OF_A_SLIP else "minor"
    )
