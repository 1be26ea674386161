"""Text that is untranslated, or in the wrong language or script."""

from collections.abc import Iterator, Sequence

import regex

from judge import languages
from judge.documents import Document, Span, shifted
from judge.mqm import MqmError, Severity
from judge.rules.finding import finding, quote
from judge.rules.language_detection import other_language
from judge.rules.scripts import allowed_scripts, character_only_in, chinese_script, foreign_share, likely_scripts
from judge.rules.syntax.blanking import blank_out
from judge.windows.plan import Plan
from judge.windows.words import UNSPACED, squeeze

# A word without capitals that is no part of a path, a file name or a function call.
_PLAIN_WORD = regex.compile(r"(?<![\w./\\-])[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}]+(?![\w/\\(-]|\.\w)")
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_UNSPACED_LETTERS_PER_WORD = 3
# Names, codes and headings in capitals often stay as they are. Text with this many plain words is more than that.
_MIN_WORDS_OF_A_COPY = 2
_MIN_WORDS_IN_FOREIGN_SCRIPT = 3
_TWO_WORD_TERM = regex.compile(r"\p{Ll}+ \p{Ll}+")
"""Such as "work factor". As a product's string, translators often keep one on purpose."""

# Shares of a sentence's letters that are in a foreign script. Names and codes keep most sentences off 0 and 1.
_FOREIGN_COPY = 0.9
_FOREIGN_SENTENCE = 0.85
_NATIVE_SENTENCE = 0.15

_PSEUDO_LOCALE = regex.compile(r"-X[ABC]\b")
"""CLDR's regions for made-up text that tests software, such as `ar-XB`, which is mirrored English."""

# Big5 also holds rare characters that are the same in both scripts, so a single one proves nothing.
_MIN_TRADITIONAL_CHARACTERS = 2
_MAX_CHARACTERS_OF_A_SLIP = 2
"""More characters of the other Chinese script in one sentence are a major error."""
_QUOTED_CHARACTERS = 20


def check(plan: Plan, sentences: Sequence[Span], source_sentences: Sequence[Span]) -> Iterator[MqmError]:
    """At most one error for each sentence, in their order."""
    document = plan.document
    needs_translating = _has_two_languages(document)
    in_source = {squeeze(document.source[slice(*span)]) for span in source_sentences}
    kept_terms = {term.source for occurrence in plan.occurrences for term in occurrence.terms if term.keep}
    for span in sentences:
        text = document.translation[slice(*span)]
        prose = _without_code(text)
        is_copied = needs_translating and squeeze(text) in in_source and text.strip(" \n.") not in kept_terms
        copy_error = _copy_error(document, prose, span) if is_copied else None
        if error := copy_error or _wrong_language(document, prose, span) or _wrong_chinese(document, text, span):
            yield error


def copied(document: Document, span: Span, severity: Severity = "critical") -> MqmError:
    explanation = "This is the source text, untranslated."
    return finding(document, "untranslated", "untranslated text", severity, explanation, target=span)


def is_copy(document: Document) -> bool:
    """Whether the whole translation is the source. Then its headings and names are untranslated too."""
    return (
        _has_two_languages(document)
        and document.source.split() == document.translation.split()
        and _has_plain_words(_without_code(document.source), _MIN_WORDS_OF_A_COPY)
    )


def _has_two_languages(document: Document) -> bool:
    return languages.base(document.source_lang) != languages.base(document.target_lang)


def _without_code(text: str) -> str:
    return blank_out(text).replace("_", " ")


def _has_plain_words(text: str, count: int) -> bool:
    if len(_PLAIN_WORD.findall(text)) >= count:
        return True
    return len(_UNSPACED_LETTER.findall(text)) >= _UNSPACED_LETTERS_PER_WORD * count


def _copy_error(document: Document, prose: str, span: Span) -> MqmError | None:
    if _has_plain_words(prose, _MIN_WORDS_OF_A_COPY):
        text = document.translation[slice(*span)].strip()
        may_be_a_loan = document.segments and _TWO_WORD_TERM.fullmatch(text)
        return copied(document, span, "minor" if may_be_a_loan else "critical")
    # A name may stay in Latin letters in any language, but not in another foreign script.
    if not prose.isascii() and foreign_share(prose, allowed_scripts(document.target_lang)) > _FOREIGN_COPY:
        return copied(document, span, "major")
    return None


def _wrong_language(document: Document, prose: str, span: Span) -> MqmError | None:
    language = document.target_lang
    if _PSEUDO_LOCALE.search(language):
        return None
    if foreign_share(prose, likely_scripts(language)) < _NATIVE_SENTENCE:
        return _other_language_error(document, prose, span)
    is_foreign = foreign_share(prose, allowed_scripts(language)) > _FOREIGN_SENTENCE
    if is_foreign and _has_plain_words(prose, _MIN_WORDS_IN_FOREIGN_SCRIPT):
        return _foreign_script_error(document, prose, span)
    return None


def _other_language_error(document: Document, prose: str, span: Span) -> MqmError | None:
    found = other_language(_PLAIN_WORD.findall(prose), document.target_lang)
    if found is None:
        return None
    explanation = f"This is {languages.name(found)}, not {languages.name(document.target_lang)}."
    if found == languages.base(document.source_lang):
        return finding(document, "untranslated", "untranslated text", "critical", explanation, target=span)
    return finding(document, "language", "wrong language", "critical", explanation, target=span)


def _foreign_script_error(document: Document, prose: str, span: Span) -> MqmError:
    wanted = languages.name(document.target_lang)
    is_mostly_in_source_script = foreign_share(prose, likely_scripts(document.source_lang)) < 1 / 2
    if is_mostly_in_source_script:
        explanation = f"This was not translated into {wanted}."
        return finding(document, "untranslated", "untranslated text", "critical", explanation, target=span)
    return finding(document, "language", "wrong language", "critical", f"This is not {wanted}.", target=span)


def _wrong_chinese(document: Document, text: str, span: Span) -> MqmError | None:
    """Simplified characters in Traditional Chinese, or the reverse."""
    match chinese_script(document.target_lang):
        case "Hant":
            wrong = list(character_only_in("Hans").finditer(text))
            is_proof = bool(wrong)
            fault = "Simplified characters in Traditional Chinese"
        case "Hans":
            wrong = list(character_only_in("Hant").finditer(text))
            is_proof = len(wrong) >= _MIN_TRADITIONAL_CHARACTERS
            fault = "Traditional characters in Simplified Chinese"
        case None:
            return None
    if not is_proof:
        return None
    characters = "".join(character[0] for character in wrong)
    severity: Severity = "major" if len(wrong) > _MAX_CHARACTERS_OF_A_SLIP else "minor"
    explanation = f"{fault}: {quote(characters, _QUOTED_CHARACTERS)}."
    place = shifted((wrong[0].start(), wrong[-1].end()), span[0])
    return finding(document, "chinese-script", "wrong language", severity, explanation, target=place)
