"""Text that is untranslated, in the wrong language or script, or broken."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from judge import languages
from judge.documents import Document, Span
from judge.judges.rules.finding import finding, quote
from judge.judges.rules.placeholders import mask
from judge.mqm import MqmError, Severity
from judge.windows.plan import Plan
from judge.windows.words import UNSPACED, squeeze

_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Hani": "Han", "Jpan": "Han Hiragana Katakana", "Kore": "Hangul Han"}
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_PLAIN_WORD = regex.compile(r"(?<![\w./\\-])[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}]+(?![\w/\\(-]|\.\w)")
_LETTER = regex.compile(r"\p{L}")
# The replacement character, controls, private use, and UTF-8 that was read as Windows-1252.
_BROKEN = re.compile(
    "[\ufffd\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ue000-\uf8ff]+"
    "|(?:[ÃÂÐÑ][\xa1-\xaa\xac-\xba\xbc-\xbfŸ€‚ƒ†‡ˆ‰Š‹Œœžš™]|â€.|ï»¿)+"
)
# Languages that a short sentence cannot tell apart.
_ALIKE = [{"no", "nb", "nn", "da"}, {"hr", "bs", "sr"}, {"ms", "id"}, {"es", "gl", "an", "ext"}, {"nl", "af"}]
_ALIKE += [{"en", "pcm"}, {"de", "lb"}, {"hi", "mr", "ne"}]


def check(plan: Plan, sentences: Sequence[Span], source_sentences: Sequence[Span]) -> Iterator[MqmError]:
    """At most one error of language for each sentence."""
    document = plan.document
    copies = {squeeze(document.source[slice(*span)]) for span in source_sentences}
    kept = {term.source for occurrence in plan.occurrences for term in occurrence.terms if term.keep}
    translated = languages.base(document.source_lang) != languages.base(document.target_lang)
    for span in sentences:
        text = document.translation[slice(*span)]
        words = mask(text).replace("_", " ")
        if translated and squeeze(text) in copies and text.strip(" \n.") not in kept:
            if _is_prose(words, 2):
                yield copied(document, span)
                continue
            if _foreign_share(words, document.target_lang) > 0.9 and not words.isascii():
                yield copied(document, span, "major")
                continue
        if error := _wrong_language(document, words, span) or _wrong_script(document, text, span):
            yield error
    for broken in _BROKEN.finditer(document.translation):
        if broken[0] not in document.source:
            explanation = "These characters are broken, probably by a wrong encoding."
            yield finding(document, "character encoding", "major", explanation, broken.span())


def copied(document: Document, span: Span, severity: Severity = "critical") -> MqmError:
    return finding(document, "untranslated text", severity, "This is the source text, untranslated.", span)


def is_copy(document: Document) -> bool:
    """Whether the whole translation is the source. Then its headings and names are untranslated too."""
    return (
        languages.base(document.source_lang) != languages.base(document.target_lang)
        and document.source.split() == document.translation.split()
        and _is_prose(mask(document.source).replace("_", " "), 2)
    )


def _is_prose(text: str, words: int) -> bool:
    """Names, codes and headings in capitals often stay as they are."""
    return len(_PLAIN_WORD.findall(text)) >= words or len(_UNSPACED.findall(text)) >= 3 * words


@cache
def _foreign(language: str) -> regex.Pattern[str]:
    script = languages.script(language)
    own = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS.get(script, script).split())
    try:
        return regex.compile(rf"[\p{{L}}--[{own}\p{{Script=Common}}]]", regex.V1)
    except regex.error:
        return regex.compile("(?!)")


def _foreign_share(text: str, language: str) -> float:
    foreign = 0 if text.isascii() and languages.script(language) == "Latn" else len(_foreign(language).findall(text))
    return foreign and foreign / len(_LETTER.findall(text))


def _wrong_language(document: Document, text: str, span: Span) -> MqmError | None:
    code, wanted = languages.base(document.target_lang), languages.name(document.target_lang)
    share = _foreign_share(text, document.target_lang)
    if share > 0.85 and _is_prose(text, 3) and code != "sr":
        if _foreign_share(text, document.source_lang) < 0.5:
            return finding(document, "untranslated text", "critical", f"This was not translated into {wanted}.", span)
        return finding(document, "wrong language", "critical", f"This is not {wanted}.", span)
    if share < 0.15 and code not in ("zh", "ja", "ko") and (other := _other_language(text, code)):
        type = "untranslated text" if other == languages.base(document.source_lang) else "wrong language"
        return finding(document, type, "critical", f"This is {languages.name(other)}, not {wanted}.", span)
    return None


def _other_language(text: str, code: str) -> str | None:
    words = _PLAIN_WORD.findall(text)
    if len(words) < 6:
        return None
    import py3langid

    plain = " ".join(words)
    if (best := py3langid.classify(plain)[0]) == code or any({best, code} <= group for group in _ALIKE):
        return None
    scores = dict(py3langid.rank(plain))
    return str(best) if code in scores and len(best) == 2 and scores[best] - scores[code] > 25 else None


@cache
def _only_in(script: str) -> re.Pattern[str]:
    """The characters that one script's standard character set has and the other's lacks."""

    def within(character: str, *encodings: str) -> bool:
        return any(character.encode(encoding, "ignore") for encoding in encodings)

    own, other = (["gb2312"], ["cp950", "big5hkscs"]) if script == "Hans" else (["cp950"], ["gb2312"])
    characters = (chr(code) for code in range(0x4E00, 0xA000))
    return re.compile("[" + "".join(c for c in characters if within(c, *own) and not within(c, *other)) + "]")


def _wrong_script(document: Document, text: str, span: Span) -> MqmError | None:
    script = languages.script(document.target_lang)
    if script not in ("Hans", "Hant"):
        return None
    wrong = list(_only_in("Hans" if script == "Hant" else "Hant").finditer(text))
    # Big5 also holds rare characters that are the same in both scripts.
    if len(wrong) < (1 if script == "Hant" else 2):
        return None
    found, wanted = ("Simplified", "Traditional") if script == "Hant" else ("Traditional", "Simplified")
    explanation = f"{found} characters in {wanted} Chinese: {quote(''.join(each[0] for each in wrong), 20)}."
    place = (span[0] + wrong[0].start(), span[0] + wrong[-1].end())
    return finding(document, "wrong language", "major" if len(wrong) > 2 else "minor", explanation, place)
