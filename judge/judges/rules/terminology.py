"""Glossary terms that were not rendered as approved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from judge import languages
from judge.documents import Document, Span, Term
from judge.judges.rules.finding import Stretch, finding, quote, shifted
from judge.mqm import MqmError
from judge.windows.lemmas import Lemmatizer, lemmatizer
from judge.windows.term_matching import Occurrence, outermost, starting_in, streams
from judge.windows.words import WORD

_COMPOUNDING = {"de", "nl", "sv", "da", "no", "nb", "nn", "fi", "hu", "et", "is", "af"}
_PARTICLES = "zurück zusammen heraus herunter hinzu hoch fest frei nach auf aus ein mit vor weg ab an um zu".split()
_ABBREVIATED = re.compile(r"(.{4,}?)\s*[(（]([^()（）]{2,})[)）]")
# Punctuation and articles inside a term vary freely.
_IGNORED = {"the", "a", "s"}


@dataclass(frozen=True, slots=True)
class _Words:
    """Each word's span, and its forms: as written and as a lemma, folded."""

    spans: list[Span]
    forms: list[tuple[str, ...]]
    joined: str
    every_form: str


@lru_cache(maxsize=2**12)
def _words(text: str, lemmas: Lemmatizer) -> _Words:
    found = [word for word in WORD.finditer(text) if word[0][0].isalnum() or word[0] in "+#"]
    found = [word for word in found if word[0].lower() not in _IGNORED] or found
    columns = streams([word[0] for word in found], lemmas)
    forms = list(zip(*columns, strict=True))
    return _Words([word.span() for word in found], forms, "".join(columns[0]), " ".join(map(" ".join, columns)))


def _same_word(wanted: Sequence[str], given: Sequence[str], compounds: bool) -> bool:
    """Equal, or alike but for an ending that the lemmatiser does not know, or part of a compound."""
    for one in wanted:
        for other in given:
            stem = one[: max(4, len(one) - (3 if len(one) > 7 else 2 if len(one) > 5 else 1))]
            if one == other or (len(one) > 3 and other.startswith(stem) and len(other) - len(stem) <= 5):
                return True
            if compounds and len(one) > 2 and (stem in other if len(one) > 3 else one in (other[:3], other[-3:])):
                return True
    return False


def _places(phrase: str, text: str, lemmas: Lemmatizer, loose: bool = False, compounds: bool = False) -> list[Span]:
    wanted, words = _words(phrase, lemmas).forms, _words(text, lemmas)
    # Most searches end here: any match holds the start of each word.
    if not all(any(form[:4] in words.every_form for form in forms) for forms in wanted):
        return []
    return [
        (words.spans[start][0], words.spans[start + len(wanted) - 1][1])
        for start in range(len(words.forms) - len(wanted) + 1 if wanted else 0)
        if all(
            _same_word(forms, words.forms[start + offset], compounds)
            if loose
            else not set(forms).isdisjoint(words.forms[start + offset])
            for offset, forms in enumerate(wanted)
        )
    ]


def _rendered(phrase: str, text: str, lemmas: Lemmatizer, code: str) -> bool:
    if phrase in text and (not phrase[-1].isascii() or f" {phrase} " in text):
        return True
    # "Hong Kong Monetary Authority (HKMA)" is rendered by either name.
    if (both := _ABBREVIATED.fullmatch(phrase)) and any(_rendered(name, text, lemmas, code) for name in both.groups()):
        return True
    wanted, words = _words(phrase, lemmas), _words(text, lemmas)
    # Written together or apart: "database" and "data base".
    if (len(wanted.joined) > 5 or not wanted.joined.isascii()) and wanted.joined in words.joined:
        return True
    if code == "zh":
        return wanted.joined in words.joined
    if _places(phrase, text, lemmas, loose=True, compounds=code in _COMPOUNDING):
        return True
    if code == "de" and phrase.islower():
        # A separable verb: "anmelden" in "Melden Sie sich an".
        present = set(words.every_form.split())
        return any(phrase.startswith(p) and p in present and phrase[len(p) :] in present for p in _PARTICLES)
    return False


def check(
    document: Document, stretches: Sequence[Stretch], occurrences: Sequence[Occurrence], lemmatizer_name: str
) -> Iterator[MqmError]:
    """A term inside a longer term is left to the longer one."""
    if not occurrences:
        return
    lemmas, code = lemmatizer(lemmatizer_name, document.target_lang), languages.base(document.target_lang)
    outer = [each for each in outermost(occurrences) if _is_meant(each, document.source)]
    here = [starting_in(outer, stretch.link.source) for stretch in stretches]
    for stretch, found in zip(stretches, here, strict=True):
        approved = [text for occurrence in found for term in occurrence.terms for text in term.approved]
        for terms, occurrence in {occurrence.terms: occurrence for occurrence in reversed(found)}.items():
            if ruled_out := list(_ruled_out(document, stretch, occurrence, approved, lemmas, code)):
                yield from ruled_out
                continue
            renderings = list(dict.fromkeys(text for term in terms for text in term.approved if text.strip()))
            # A neighbour's rendering counts unless the neighbour needs it itself.
            free = [stretches[i] for i in stretch.near if all(other.terms != terms for other in here[i])]
            if renderings and not any(
                _rendered(text, other.target, lemmas, code) for other in (stretch, *free) for text in renderings
            ):
                yield _missed(document, stretch, occurrence, renderings, lemmas)


def _is_meant(occurrence: Occurrence, source: str) -> bool:
    """ "it" is not the term "IT"."""
    text = source[slice(*occurrence.span)]
    return not text.islower() or not all(
        len(term.source) <= 5 and term.source[:2].isupper() for term in occurrence.terms
    )


def _ruled_out(
    document: Document, stretch: Stretch, occurrence: Occurrence, approved: list[str], lemmas: Lemmatizer, code: str
) -> Iterator[MqmError]:
    for term in occurrence.terms:
        for text in term.forbidden + term.deprecated:
            for start, end in _places(text, stretch.target, lemmas):
                good = (place for other in approved for place in _places(other, stretch.target, lemmas))
                if not any(first <= start and end <= last for first, last in good):
                    banned = text in term.forbidden
                    yield finding(
                        document,
                        "terminology_mismatch",
                        "major" if banned else "minor",
                        f"{quote(text)} is {'forbidden' if banned else 'deprecated'} for {quote(term.source)}."
                        + _advice(term.approved, term),
                        shifted((start, end), stretch.link.target),
                        occurrence.span,
                    )


def _missed(
    document: Document, stretch: Stretch, occurrence: Occurrence, renderings: list[str], lemmas: Lemmatizer
) -> MqmError:
    term = occurrence.terms[0]
    advice = _advice(renderings, term)
    if term.keep:
        explanation = f"{quote(term.source)} must not be translated or changed."
        return finding(document, "terminology_mismatch", "major", explanation, None, occurrence.span)
    for place in _places(term.source, stretch.target, lemmas):
        explanation = f"{quote(term.source)} was left untranslated.{advice}"
        return finding(
            document, "terminology_omitted", "minor", explanation, shifted(place, stretch.link.target), occurrence.span
        )
    near = _likeliest(renderings, stretch.target, lemmas)
    explanation = f"{quote(term.source)} is not rendered as in the glossary.{advice}"
    return finding(
        document,
        "terminology_mismatch",
        "minor",
        explanation,
        near and shifted(near, stretch.link.target),
        occurrence.span,
    )


def _likeliest(renderings: list[str], text: str, lemmas: Lemmatizer) -> Span | None:
    """The words that look most like a rendering, if any are close."""
    matches = [fuzz.partial_ratio_alignment(each, text, score_cutoff=70) for each in renderings if len(each) > 3]
    best = max(filter(None, matches), key=lambda match: match.score, default=None)
    spans = [s for s in _words(text, lemmas).spans if best and s[0] < best.dest_end and s[1] > best.dest_start]
    return (spans[0][0], spans[-1][1]) if spans else None


def _advice(renderings: Sequence[str], term: Term) -> str:
    use = f" Use {' or '.join(map(quote, renderings))}." if renderings else ""
    return use + (f" Note: {term.note}" if term.note else "")
