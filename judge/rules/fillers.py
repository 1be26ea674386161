"""What stands in for a translation that was never made: "TODO", "???", "[DE]", or one text for every source."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from judge import languages
from judge.documents import Document, Span, index_at
from judge.rules.stretches import Fault, quote, reach
from judge.rules.syntax.blanking import blank_out
from judge.windows.plan import Plan
from judge.windows.words import fold

_WORD = regex.compile(r"[[\p{L}\p{M}\p{N}]--\p{Default_Ignorable_Code_Point}]+", regex.V1)
# Not the "th" of "{}th" or the "a.m." of a time, which a language may do without.
_FREE_WORD = regex.compile(r"(?<![\w'’])\p{L}[\p{L}\p{M}]+(?!\w)")
# These two are matched against `words_of`. People leave the first kind beside a text too.
_MARKS = "todo|tbd|fixme|xxx+"
_FILLER = regex.compile(
    rf"(?:{_MARKS}|to do|tb[act]|wip|n ?a|null|nil|nan|none|undefined|empty|missing|placeholder|dummy|test|foo|asdf"
    r"|pending|tmp|stub|([axyz])\1\1+|lorem ipsum.*|(?:(?:string|not|no|needs?|missing|to|be|please|add) )*"
    r"(?:un)?translat(?:e|ed|ion)(?: (?:me|this|here|missing|needed|pending))?)(?: \d+)?"
)
# In brackets, or a spreadsheet's error.
_REMARK = regex.compile(r"\[\p{L}[^\[\]]*\]|<\p{L}[^<>]*>|#[A-Z][A-Z/\d]+[!?]")
# U+2800 is a symbol that shows nothing.
_SYMBOL = regex.compile(r"(?!\u2800)[\p{S}%‰#&@§]")
_JOINING_MARK = regex.compile(r"(?!\.)\p{P}")
# One character of a script without case can be a word.
_AT_MOST_A_CHARACTER = regex.compile(r"[\p{Lu}\p{Ll}\p{N}]?")
_KEY = regex.compile(r"[A-Za-z]\w*(?:[._]\w+)+")
_MOST_WORDS_OF_A_LABEL = 2
_LEAST_SOURCES_OF_A_FILLER = 3
_MOST_SYNONYMS = 5
"""Delete, Erase, Clear, Remove and Discard can all be one word."""


def words_of(text: str) -> str:
    """Folded, with one space in the place of all that is between them."""
    return " ".join(_WORD.findall(fold(text)))


def faults(plan: Plan, sentences: Sequence[Span]) -> Iterator[Fault]:
    """At most one for each sentence, in their order."""
    document, links = plan.document, plan.links
    ubiquitous = _ubiquitous([document.texts_of(link) for link in links])
    language = regex.escape(languages.base(document.target_lang))
    name = regex.escape(languages.name(languages.base(document.target_lang)))
    marks = rf"(?:{_MARKS.upper()}|(?:{_MARKS})(?=:))\b|[\[(<{{]+(?i:{_MARKS})[\])>}}]"
    label = rf"[\[(<{{]+(?i:{name}|{language}(?:[-_]\w+)?)[\])>}}]"
    mark_at_an_end = regex.compile(rf"\A\W*?(?:{marks}|{label}|{language.upper()}[:_])|(?<!\w)(?:{marks})\W*\Z")
    label_at_the_end = regex.compile(rf"{label}\W*\Z")
    # One link can hold thousands of sentences.
    lacks_words = cache(lambda index: _lacks_words(*document.texts_of(links[index]), document.source_lang))
    for span in sentences:
        index = index_at(links, "target", span[0])
        source, target = document.texts_of(links[index])
        text = document.translation[slice(*span)].strip()
        mark = mark_at_an_end.search(text)
        # After a translation, as in "Deutsch (DE)", the language is part of the text.
        if (last := label_at_the_end.search(text)) and words_of(text[: last.start()]) == words_of(source):
            mark = last
        filler = text if _is_known_filler(text, source) else mark and mark[0]
        is_no_text = _is_remark(source, text) or lacks_words(index)
        if target == ubiquitous or is_no_text or _is_its_key(document, index):
            yield Fault("untranslated", f"This only stands in for a translation of {quote(source)}.", span)
        elif filler:
            near = links[max(0, index - reach(document)) : index + reach(document) + 1]
            sources = document.source[near[0].source[0] : near[-1].source[1]].splitlines()
            if not any(_may_render(filler, text, each, document.target_lang) for each in sources if each):
                yield Fault("untranslated", f"{quote(filler)} marks a translation that was never made.", span)


def _ubiquitous(pairs: Sequence[tuple[str, str]]) -> str | None:
    """The one translation of most of the different sources. A few synonyms may share theirs."""
    distinct = {(source.casefold(), target) for source, target in pairs if _FREE_WORD.search(source) and target}
    for target, count in Counter(target for _, target in distinct).most_common(1):
        are_labels = all(len(source.split()) <= _MOST_WORDS_OF_A_LABEL for source, each in distinct if each == target)
        may_be_synonyms = are_labels and count <= _MOST_SYNONYMS and count < len(distinct)
        if count >= _LEAST_SOURCES_OF_A_FILLER and count * 2 > len(distinct) and not may_be_synonyms:
            return target
    return None


def _is_known_filler(text: str, source: str) -> bool:
    """Also with dots, as "t.b.d.", or before a key that the source lacks, as "translation missing: de.pay.failed"."""
    head, _, tail = (part.strip() for part in text.partition(":"))
    said = head if _KEY.fullmatch(tail) and tail not in source else text
    return any(_FILLER.fullmatch(words_of(each)) for each in {said, said.replace(".", "")})


def _is_remark(source: str, sentence: str) -> bool:
    if not _REMARK.fullmatch(sentence) or sentence in source or any(bracket in source for bracket in "[<>(（【"):
        return False
    return bool(_FREE_WORD.search(blank_out(source)))


def _lacks_words(source: str, target: str, source_lang: str) -> bool:
    """The more words the source has, the more the translation needs."""
    if not _AT_MOST_A_CHARACTER.fullmatch("".join(_WORD.findall(blank_out(target))[:2])):
        return False
    words, shown = _FREE_WORD.findall(blank_out(source)), html.unescape(target).strip()
    if len(words) > _MOST_WORDS_OF_A_LABEL:
        return True
    # Blanked code may be all that is left of "The `name`", or a name that the source did not mark as code.
    if not words or _WORD.search(shown) or "__" in shown:
        return False
    # "%" can render "Percent", but a mark of punctuation only a word such as "of" or "to".
    is_joining = _JOINING_MARK.fullmatch(shown) and fold(words[0]) in languages.stop_words_of(source_lang)
    return len(words) > 1 or not (_SYMBOL.fullmatch(shown) or is_joining)


def _is_its_key(document: Document, index: int) -> bool:
    if not document.segments:
        return False
    segment = document.segments[index]
    source, target = document.texts_of(segment)
    return target in (segment.id, segment.key) and target != source and bool(_KEY.fullmatch(target))


def _may_render(filler: str, text: str, source: str, language: str) -> bool:
    """Whether the source has it too, or its initials, or it is a word of the language: "Todo" is Spanish for "All"."""
    words, source_words = words_of(filler), words_of(source).split()
    initials = "".join(word[0] for word in source_words)
    if f" {words} " in f" {' '.join(source_words)} " or words.replace(" ", "") in (initials, "".join(source_words)):
        return True
    if filler == text:
        is_cased_alike = (text.isupper(), text[0].isupper()) == (source.isupper(), source[0].isupper())
        may_be_a_word = is_cased_alike and (text.isupper() or len(source_words) <= _MOST_WORDS_OF_A_LABEL)
    else:
        may_be_a_word = any(word.isupper() for word in _FREE_WORD.findall(source))
    # Many languages borrow the noun "to-do", which their dictionaries lack.
    is_loan = words.replace(" ", "") == "todo" and filler == filler.capitalize()
    return may_be_a_word and (is_loan or all(is_a_word(word, language) for word in words.split()))


def is_a_word(word: str, language: str) -> bool:
    # Its dictionaries are slow to load, and few documents get this far.
    import simplemma

    try:
        # In this form they load in half the time.
        return simplemma.is_known(word, languages.base(language), low_memory=True)
    except ValueError:
        # Without a dictionary, only "na" is likely to be one.
        return word == "na"
