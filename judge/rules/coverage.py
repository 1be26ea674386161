"""Source that has no translation, and translation that has no source."""

from collections.abc import Iterator, Sequence

from judge.documents import Document, Link, Span, shifted
from judge.mqm import MqmError
from judge.rules.finding import finding, quote
from judge.rules.stretches import covered_length, is_empty
from judge.rules.syntax.blanking import has_branches
from judge.windows.plan import Plan
from judge.windows.sentences import pieces
from judge.windows.words import size

_MIN_SIZE = 60
"""Letters of English. The length of a shorter text's translation varies too much to say anything."""
_MIN_SIZE_RATIO = 0.35
"""A side that is less than this share of the other is more than terse."""
# Between these ratios of UTF-8 bytes two sides are alike enough, and need not be sized, which is slower.
_MIN_USUAL_BYTE_RATIO = 0.6
_MAX_USUAL_BYTE_RATIO = 1.7


def check(plan: Plan, loops: Sequence[Span]) -> Iterator[MqmError]:
    """Each missing sentence, line or segment is an error, so the penalty grows with what is missing."""
    document = plan.document
    for span in _missing_source(plan):
        explanation = f"No translation of {quote(document.source[slice(*span)])}."
        yield finding(document, "missing", "omission", "critical", explanation, source=span)
    for link in plan.links:
        if error := _length_error(document, link, loops):
            yield error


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
    return missing


def _length_error(document: Document, link: Link, loops: Sequence[Span]) -> MqmError | None:
    source = document.source[slice(*link.source)]
    target = document.translation[slice(*link.target)]
    byte_ratio = len(target.encode()) / (len(source.encode()) + 1)
    if not target or _MIN_USUAL_BYTE_RATIO < byte_ratio < _MAX_USUAL_BYTE_RATIO:
        return None
    if has_branches(source) or has_branches(target):
        return None
    source_size = size(source, document.source_lang)
    target_size = size(target, document.target_lang)
    if _dwarfs(source_size, target_size):
        explanation = f"The translation is far shorter than its source, {quote(source)}."
        return finding(document, "length-ratio", "omission", "major", explanation, source=link.source)
    # In prose, a long target beside a short source is more often a slip of the alignment.
    source_is_certain = bool(document.segments) or not source
    if source_is_certain and _dwarfs(target_size, source_size) and not covered_length(link.target, loops):
        explanation = "This has no counterpart in the source."
        return finding(document, "length-ratio", "addition", "major", explanation, target=link.target)
    return None


def _dwarfs(one_size: float, other_size: float) -> bool:
    return one_size >= _MIN_SIZE and other_size < one_size * _MIN_SIZE_RATIO
