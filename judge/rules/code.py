"""The code in Markdown and HTML: it must be the source's, and no other check takes it for language."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from judge.documents import Code, CodeSpan, Document, Span, checksum_of, index_at
from judge.mqm import MqmError
from judge.rules.checks import RulesSettings
from judge.rules.stretches import Fault, covered_length, is_empty, quote, reach
from judge.settings import Settings
from judge.windows.plan import Plan, plan as lay_windows

_FILLERS = {"inline": "_", "wrap": " "}
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class _Piece:
    """`text` is without backticks and indentation. `link` indexes the aligned stretch that it starts in."""

    span: Span
    is_block: bool
    text: str
    link: int


def around_code(
    plan: Plan, find_errors: Callable[[Plan], list[MqmError]], rules: RulesSettings, settings: Settings
) -> list[MqmError]:
    """The errors of the text without its code, and those of the code."""
    document = plan.document
    code = document.code
    if code is None or code.checksum != checksum_of(document.source, document.translation):
        return find_errors(plan)
    blanked = replace(
        document, source=_blanked(document.source, code.source), translation=_blanked(document.translation, code.target)
    )
    in_code = [(span.start, span.end) for span in code.source]
    occurrences = tuple(each for each in plan.occurrences if not covered_length(each.span, in_code))
    prose = replace(plan, document=blanked, occurrences=occurrences)
    if not document.segments and blanked.source.strip():
        # A model's windows were aligned on the text as it is written, where each wrapped line passes for a sentence.
        aligned = lay_windows(blanked, settings)
        prose = replace(prose, windows=aligned.windows, links=aligned.links)
    errors = [_restored(error, blanked, document) for error in find_errors(prose)]
    changes = _changes(replace(prose, document=document), code)
    return [*errors, *rules.applied(fault.error_in(document) for fault in changes)]


def _blanked(text: str, spans: Sequence[CodeSpan]) -> str:
    """Of the same length. Code in a sentence leaves a mark there, as a placeholder does."""
    parts = []
    position = 0
    for span in spans:
        hidden = text[span.start : span.end]
        blank = _FILLERS[span.kind] * len(hidden) if span.kind in _FILLERS else re.sub(r"\S", " ", hidden)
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


def _changes(plan: Plan, code: Code) -> Iterator[Fault]:
    document = plan.document
    sources = _pieces(plan, document.source, code.source, "source")
    targets = _pieces(plan, document.translation, code.target, "target")
    lost = [each for each in _unmatched(sources, targets) if not _stands_near(each, plan, "target")]
    added = [each for each in _unmatched(targets, sources) if not _stands_near(each, plan, "source")]
    for is_block in (True, False):
        lost_of_kind = [piece for piece in lost if piece.is_block == is_block]
        yield from _paired_changes(plan, lost_of_kind, deque(piece for piece in added if piece.is_block == is_block))


def _paired_changes(plan: Plan, lost: Sequence[_Piece], added: deque[_Piece]) -> Iterator[Fault]:
    """Code that was lost and code that was added at about the same place are one change."""
    document = plan.document
    for source in lost:
        while added and added[0].link < source.link - reach(document):
            yield _addition(added.popleft())
        if added and added[0].link <= source.link + reach(document):
            yield _changed(document, source, added.popleft())
        elif not _is_omission(plan, source):
            yield Fault("code", f"The translation lacks the code {quote(source.text)}.", source=source.span)
    yield from map(_addition, added)


def _addition(target: _Piece) -> Fault:
    explanation = f"The source has no code {quote(target.text)}."
    return Fault("code", explanation, target.span, severity="major" if target.is_block else "minor")


def _pieces(plan: Plan, text: str, spans: Sequence[CodeSpan], side: str) -> list[_Piece]:
    pieces = []
    for span in spans:
        if span.kind in ("inline", "block"):
            written = text[span.start : span.end]
            words = (written if span.kind == "block" else written.strip("`")).split()
            link = index_at(plan.links, side, span.start)
            pieces.append(_Piece((span.start, span.end), span.kind == "block", " ".join(words), link))
    return pieces


def _unmatched(pieces: Sequence[_Piece], others: Sequence[_Piece]) -> Iterator[_Piece]:
    """Blocks are counted, but a sentence may name a thing more or less often than its source does."""
    blocks = Counter(other.text for other in others if other.is_block)
    known = {other.text for other in others}
    for piece in pieces:
        if piece.is_block and piece.text in blocks:
            blocks[piece.text] -= 1
            if blocks[piece.text] < 0:
                yield piece
        elif piece.text not in known:
            yield piece


def _stands_near(piece: _Piece, plan: Plan, side: str) -> bool:
    """Whether that side has the inline code too, only not marked as code."""
    links = plan.links[max(0, piece.link - reach(plan.document)) : piece.link + reach(plan.document) + 1]
    text = plan.document.source if side == "source" else plan.document.translation
    near = " ".join(text[getattr(links[0], side)[0] : getattr(links[-1], side)[1]].split())
    if piece.is_block or piece.text not in near:
        return False
    return re.search(rf"(?<![\w`-]){re.escape(piece.text)}(?![\w`-]|\.\w)", near, re.ASCII) is not None


def _is_omission(plan: Plan, source: _Piece) -> bool:
    """Whether all around it is untranslated too, which is reported as such."""
    if plan.document.segments:
        return is_empty(plan.links[source.link].target)
    return not source.is_block and plan.windows[index_at(plan.windows, "source", source.span[0])].gap


def _changed(document: Document, source: _Piece, target: _Piece) -> Fault:
    """In a block, the error marks the first word that differs."""
    source_span, target_span = source.span, target.span
    if source.is_block:
        source_words = _WORD.finditer(document.source, *source.span)
        target_words = _WORD.finditer(document.translation, *target.span)
        pairs = zip(source_words, target_words, strict=False)
        differing = ((one.span(), other.span()) for one, other in pairs if one[0] != other[0])
        source_span, target_span = next(differing, (source_span, target_span))
    explanation = f"Code differs from the source's, {quote(document.source[slice(*source_span)])}."
    return Fault("code", explanation, target_span, source_span)
