"""Source that has no translation, translation that has no source, and characters that an encoding broke."""

import re
from collections.abc import Iterator, Sequence

from judge.documents import Document, Link, Span, covered_length, shifted, trim
from judge.rules.stretches import Fault, is_empty, quote, with_words
from judge.rules.syntax.blanking import has_branches
from judge.windows.plan import Plan
from judge.windows.sentences import pieces
from judge.windows.term_matching import substring_starts
from judge.windows.words import size

_MIN_SIZE = 60
"""Letters of English. The length of a shorter text's translation varies too much to say anything."""
_MIN_SIZE_RATIO = 0.35
"""A side that is less than this share of the other is more than terse."""
# Between these ratios of UTF-8 bytes two sides are alike enough, and need not be sized, which is slower.
_MIN_USUAL_BYTE_RATIO = 0.6
_MAX_USUAL_BYTE_RATIO = 1.7

# The replacement character, controls and private use.
_NO_TEXT = "[\ufffd\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ue000-\uf8ff]"
# UTF-8 that was read as Windows-1252: a Latin or Cyrillic letter, a punctuation mark, or a byte-order mark.
_MOJIBAKE = "[ÃÂÐÑ][\xa1-\xaa\xac-\xba\xbc-\xbfŸ€‚ƒ†‡ˆ‰Š‹Œœžš™]|â€.|ï»¿"
_BROKEN_RUN = re.compile(f"{_NO_TEXT}+|(?:{_MOJIBAKE})+")


def faults(plan: Plan, loops: Sequence[Span], untranslated: Sequence[Span]) -> Iterator[Fault]:
    """Each missing sentence, line or segment is an error, so the penalty grows with what is missing."""
    document = plan.document
    for span in _missing_source(plan):
        yield Fault("missing", f"No translation of {quote(document.source[slice(*span)])}.", source=span)
    reported = set(untranslated)
    for link in plan.links:
        if trim(document.translation, link.target) not in reported:
            yield from _length_faults(document, link, loops)
    # Damage that the source has too is not the translator's.
    in_source = substring_starts(document.source, _BROKEN_RUN.findall(document.translation))
    for run in _BROKEN_RUN.finditer(document.translation):
        if run[0] not in in_source:
            yield Fault("encoding", "These characters are broken, probably by a wrong encoding.", run.span())


def _missing_source(plan: Plan) -> list[Span]:
    document = plan.document
    if document.segments:
        return [segment.source for segment in document.segments if is_empty(segment.target)]
    is_blank = not document.translation.strip()
    missing = []
    for window in plan.windows:
        if window.gap or is_blank:
            start, end = window.source
            for piece in pieces(document.source[start:end], document.source_lang):
                missing.append(shifted((piece.start, piece.end), start))
    return with_words(document.source, missing)


def _length_faults(document: Document, link: Link, loops: Sequence[Span]) -> Iterator[Fault]:
    source, target = document.texts_of(link)
    byte_ratio = len(target.encode()) / (len(source.encode()) + 1)
    if not target or _MIN_USUAL_BYTE_RATIO < byte_ratio < _MAX_USUAL_BYTE_RATIO:
        return
    if has_branches(source) or has_branches(target):
        return
    source_size = size(source, document.source_lang)
    target_size = size(target, document.target_lang)
    if _dwarfs(source_size, target_size):
        explanation = f"The translation is far shorter than its source, {quote(source)}."
        yield Fault("length-ratio", explanation, source=link.source)
    # In prose, a long target beside a short source is more often a slip of the alignment.
    source_is_certain = bool(document.segments) or not source
    if source_is_certain and _dwarfs(target_size, source_size) and not covered_length(link.target, loops):
        yield Fault("length-ratio", "This has no counterpart in the source.", link.target, type="addition")


def _dwarfs(one_size: float, other_size: float) -> bool:
    return one_size >= _MIN_SIZE and other_size < one_size * _MIN_SIZE_RATIO
