"""Source that has no translation, and translation that has no source."""

from collections.abc import Iterator, Sequence

from judge.documents import Span, overlap
from judge.judges.rules.finding import finding, quote
from judge.mqm import MqmError
from judge.windows.plan import Plan
from judge.windows.sentences import pieces
from judge.windows.words import size

_MIN_SIZE = 60
_MIN_RATIO = 0.35


def check(plan: Plan, loops: Sequence[Span]) -> Iterator[MqmError]:
    """Each missing sentence, line or segment is an error, so the penalty grows with what is missing."""
    document = plan.document
    if document.segments:
        missing = [segment.source for segment in document.segments if segment.target[0] == segment.target[1]]
    else:
        blank = not document.translation.strip()
        missing = [
            (window.source[0] + piece.start, window.source[0] + piece.end)
            for window in plan.windows
            if window.gap or blank
            for piece in pieces(document.source[slice(*window.source)], document.source_lang)
        ]
    for span in missing:
        explanation = f"No translation of {quote(document.source[slice(*span)])}."
        yield finding(document, "omission", "critical", explanation, None, span)

    for link in plan.links:
        source, target = document.source[slice(*link.source)], document.translation[slice(*link.target)]
        # Most links are passed over by a count of bytes, which is near enough to their size.
        if not target or 0.6 < len(target.encode()) / (len(source.encode()) + 1) < 1.7:
            continue
        wanted, given = size(source, document.source_lang), size(target, document.target_lang)
        if wanted >= _MIN_SIZE and given < wanted * _MIN_RATIO:
            explanation = f"The translation is far shorter than its source, {quote(source)}."
            yield finding(document, "omission", "major", explanation, None, link.source)
        elif given >= _MIN_SIZE and wanted < given * _MIN_RATIO and (document.segments or not source):
            if not any(overlap(link.target, loop) for loop in loops):
                yield finding(document, "addition", "major", "This has no counterpart in the source.", link.target)
