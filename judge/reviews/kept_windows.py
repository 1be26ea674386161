"""Move the windows and verdicts of an earlier run to where their text stands in a redelivery."""

from dataclasses import replace

from judge.assessments import Judgement
from judge.documents import Link, Span, Window, shifted
from judge.mqm import Judged, MqmError
from judge.passages import Passages
from judge.reviews.edits import Edit, placed_at
from judge.segments import name_segment


def window_now(window: Window, edit: Edit) -> Link | None:
    """Where an old window's text is in the new version, or None if any of it has changed."""
    then = edit.old.under(window)
    now = edit.pairs.moved(then)
    if now is None:
        return None
    source, target = (_span_now(getattr(window, side), side, then, now, edit) for side in ("source", "target"))
    moved = Link(source, target)
    return moved if _texts(edit.old, window) == _texts(edit.new, moved) else None


def _span_now(span: Span, side: str, then: range, now: range, edit: Edit) -> Span:
    """An edge at an end of the passages goes to their new end, as the white space there may have changed."""
    text_start, text_end = getattr(edit.old.extent(then), side)
    shift = getattr(edit.new.extent(now), side)[0] - text_start
    outer_start, outer_end = getattr(edit.new.with_space_after(now), side)
    start, end = span
    new_start = outer_start if start <= text_start else outer_end if start >= text_end else start + shift
    new_end = outer_end if end >= text_end else outer_start if end <= text_start else end + shift
    return new_start, new_end


def _texts(passages: Passages, stretch: Window | Link) -> tuple[str, str]:
    source, translation = passages.document.texts_of(stretch)
    return source.strip(), translation.strip()


def kept_judgement(old: Judgement, window: Window, edit: Edit) -> Judgement | None:
    """An old verdict on a new window of the same text. None if its terms have changed, or text that it points at."""
    verdict = old.verdict
    if not isinstance(verdict, Judged) or _entries(old.window) != _entries(window):
        return None
    moved = []
    for each in (verdict, *verdict.samples):
        errors = [now for error in each.errors if (now := _error_now(error, old.window, window, edit))]
        if len(errors) < len(each.errors):
            return None
        moved.append(replace(each, errors=tuple(errors)))
    before, after = edit.old.document, edit.new.document
    is_same_text = (before.source, before.translation) == (after.source, after.translation)
    return Judgement(
        window, replace(moved[0], samples=tuple(moved[1:])), old.context if is_same_text else None, kept=True
    )


def _entries(window: Window) -> dict[str, object]:
    return {term.source: term.describe() for term in window.terms}


def _error_now(error: MqmError, then: Window, now: Window, edit: Edit) -> MqmError | None:
    place = error.place and _place_now(error.place, "target", then, now, edit)
    source_place = error.source_place and _place_now(error.source_place, "source", then, now, edit)
    if (error.place and not place) or (error.source_place and not source_place):
        return None
    return name_segment(placed_at(error, place, source_place), edit.new.document, now)


def _place_now(place: Span, side: str, then: Window, now: Window, edit: Edit) -> Span | None:
    """It can lie outside its window, on text that has changed."""
    if place == getattr(then, side):
        return now.source if side == "source" else now.target
    indexes = edit.old.under_source(place) if side == "source" else edit.old.under_target(place)
    if not (moved := edit.pairs.moved(indexes)):
        return None
    new_place = shifted(place, getattr(edit.new.extent(moved), side)[0] - getattr(edit.old.extent(indexes), side)[0])
    old_text, new_text = (
        each.document.source if side == "source" else each.document.translation for each in (edit.old, edit.new)
    )
    return new_place if new_text[slice(*new_place)] == old_text[slice(*place)] else None
