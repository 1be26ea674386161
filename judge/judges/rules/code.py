"""The code in Markdown and HTML: it must be the source's, and no other check takes it for language."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from judge.code_spans import Code, CodeSpan
from judge.documents import Document, Span, index_at
from judge.judges.rules.checks import RulesSettings
from judge.judges.rules.finding import finding, quote
from judge.judges.rules.stretches import covered_length, is_empty
from judge.mqm import MqmError
from judge.windows.plan import Plan

_ALIGNMENT_REACH = 2
"""How many stretches apart lost and added code may be in prose, and still be one change."""
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class _Piece:
    """`text` is without backticks and indentation. `link` indexes the aligned stretch that it starts in."""

    span: Span
    is_block: bool
    text: str
    link: int


def around_code(plan: Plan, find_errors: Callable[[Plan], list[MqmError]], settings: RulesSettings) -> list[MqmError]:
    """The errors of the text without its code, and those of the code."""
    document = plan.document
    code = document.code
    if code is None:
        return find_errors(plan)
    blanked = replace(
        document, source=_blanked(document.source, code.source), translation=_blanked(document.translation, code.target)
    )
    in_code = [(span.start, span.end) for span in code.source]
    occurrences = tuple(each for each in plan.occurrences if not covered_length(each.span, in_code))
    errors = find_errors(replace(plan, document=blanked, occurrences=occurrences))
    return [
        *(_restored(error, blanked, document) for error in errors),
        *map(settings.regraded, settings.kept(_changes(plan, code))),
    ]


def _blanked(text: str, spans: Sequence[CodeSpan]) -> str:
    """Of the same length. Code in a sentence leaves a mark there, as a placeholder does."""
    parts = []
    position = 0
    for span in spans:
        hidden = text[span.start : span.end]
        blank = "_" * len(hidden) if span.kind == "inline" else re.sub(r"\S", " ", hidden)
        parts += [text[position : span.start], blank]
        position = span.end
    return "".join([*parts, text[position:]])


def _restored(error: MqmError, blanked: Document, document: Document) -> MqmError:
    explanation = error.explanation
    if error.source_place:
        place = slice(*error.source_place)
        explanation = explanation.replace(quote(blanked.source[place]), quote(document.source[place]))
    span = document.translation[slice(*error.place)] if error.place else error.span
    return replace(error, span=span, explanation=explanation)


def _changes(plan: Plan, code: Code) -> Iterator[MqmError]:
    document = plan.document
    sources = _pieces(plan, document.source, code.source, "source")
    targets = _pieces(plan, document.translation, code.target, "target")
    lost = _without_counterpart(sources, targets, document.translation)
    added = _without_counterpart(targets, sources, document.source)
    reach = 0 if document.segments else _ALIGNMENT_REACH
    for source in lost:
        first = bisect_left(added, source.link - reach, key=lambda piece: piece.link)
        near = (index for index in range(first, len(added)) if added[index].is_block == source.is_block)
        index = next(near, None)
        if index is not None and ((source.is_block and reach) or added[index].link <= source.link + reach):
            yield _changed(document, source, added.pop(index))
        elif not _is_omission(plan, source):
            explanation = f"The translation lacks the code {quote(source.text)}."
            yield finding(document, "code", "markup", "major", explanation, source=source.span)
    for target in added:
        explanation = f"The source has no code {quote(target.text)}."
        yield finding(
            document, "code", "markup", "major" if target.is_block else "minor", explanation, target=target.span
        )


def _pieces(plan: Plan, text: str, spans: Sequence[CodeSpan], side: str) -> list[_Piece]:
    pieces = []
    for span in spans:
        if span.kind != "layout":
            written = text[span.start : span.end]
            words = (written if span.kind == "block" else written.strip("`")).split()
            link = index_at(plan.links, side, span.start)
            pieces.append(_Piece((span.start, span.end), span.kind == "block", " ".join(words), link))
    return pieces


def _without_counterpart(pieces: Sequence[_Piece], others: Sequence[_Piece], other_text: str) -> list[_Piece]:
    """A sentence may name a thing more or less often than its source does, or without marking it as code."""
    blocks = Counter(other.text for other in others if other.is_block)
    known = {other.text for other in others}
    plain = " ".join(other_text.split())
    unmatched = []
    for piece in pieces:
        if piece.is_block and piece.text in blocks:
            blocks[piece.text] -= 1
            is_there = blocks[piece.text] >= 0
        else:
            is_there = piece.text in known or _stands_in(piece.text, plain)
        if not is_there:
            unmatched.append(piece)
    return unmatched


def _stands_in(code: str, text: str) -> bool:
    return code in text and re.search(rf"(?<![\w-]){re.escape(code)}(?![\w-]|\.\w)", text, re.ASCII) is not None


def _is_omission(plan: Plan, source: _Piece) -> bool:
    """Whether all around it is untranslated too, which is reported as such."""
    if plan.document.segments:
        return is_empty(plan.links[source.link].target)
    return not source.is_block and plan.windows[index_at(plan.windows, "source", source.span[0])].gap


def _changed(document: Document, source: _Piece, target: _Piece) -> MqmError:
    """In a block, the error marks the first word that differs."""
    source_span, target_span = source.span, target.span
    if source.is_block:
        source_words = _WORD.finditer(document.source, *source.span)
        target_words = _WORD.finditer(document.translation, *target.span)
        pairs = zip(source_words, target_words, strict=False)
        differing = ((one.span(), other.span()) for one, other in pairs if one[0] != other[0])
        source_span, target_span = next(differing, (source_span, target_span))
    explanation = f"Code differs from the source's, {quote(document.source[slice(*source_span)])}."
    return finding(document, "code", "markup", "major", explanation, target=target_span, source=source_span)
