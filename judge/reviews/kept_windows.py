"""Move the windows and verdicts of an earlier run to where their text stands in a redelivery."""

from dataclasses import replace

from judge.assessments import Judgement
from judge.documents import Link, Span, Window, trim
from judge.mqm import Judged, MqmError
from judge.passages import Passages
from judge.reviews.edits import Edit, moved_with
from judge.segments import name_segment

_SIDES = ("source", "target")


def window_now(window: Window, edit: Edit) -> Link | None:
    """Where an old window's text is in the new version, or None if any of it has changed."""
    then = edit.old.under(window)
    now = edit.pairs.moved(then)
    if now is None:
        return None
    source, target = (_span_now(getattr(window, side), side, then, now, edit) for side in _SIDES)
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


class _PointsAtChangedText(Exception):
    """An error of the window is placed outside it, on text that is no longer there."""


def kept_judgement(old: Judgement, window: Window, edit: Edit) -> Judgement | None:
    """An old verdict on a new window of the same text. None if there is none, or the window's terms have changed."""
    if not isinstance(old.verdict, Judged) or _entries(old.window) != _entries(window):
        return None
    before, after = edit.old.document, edit.new.document
    is_same_text = (before.source, before.translation) == (after.source, after.translation)
    try:
        verdict = _verdict_now(old.verdict, old.window, window, edit)
    except _PointsAtChangedText:
        return None
    return Judgement(window, verdict, old.context if is_same_text else None, kept=True)


def _entries(window: Window) -> dict[str, object]:
    return {term.source: term.describe() for term in window.terms}


def _verdict_now(verdict: Judged, then: Window, now: Window, edit: Edit) -> Judged:
    errors = tuple(_error_now(error, then, now, edit) for error in verdict.errors)
    samples = tuple(_verdict_now(sample, then, now, edit) for sample in verdict.samples)
    return replace(verdict, errors=errors, samples=samples)


def _error_now(error: MqmError, then: Window, now: Window, edit: Edit) -> MqmError:
    if error.place:
        start, end = _place_now(error.place, "target", then, now, edit)
        error = replace(error, start=start, end=end)
    if error.source_place:
        source_start, source_end = _place_now(error.source_place, "source", then, now, edit)
        error = replace(error, source_start=source_start, source_end=source_end)
    return name_segment(error, edit.new.document, now)


def _place_now(place: Span, side: str, then: Window, now: Window, edit: Edit) -> Span:
    old_text, new_text = (_text(passages, side) for passages in (edit.old, edit.new))
    old_stretch, new_stretch = trim(old_text, getattr(then, side)), trim(new_text, getattr(now, side))
    if place == getattr(then, side):
        whole_window: Span = getattr(now, side)
        return whole_window
    if not old_stretch[0] <= place[0] <= place[1] <= old_stretch[1]:
        indexes = edit.old.under_source(place) if side == "source" else edit.old.under_target(place)
        moved = edit.pairs.moved(indexes)
        if moved is None:
            raise _PointsAtChangedText
        old_stretch, new_stretch = getattr(edit.old.extent(indexes), side), getattr(edit.new.extent(moved), side)
    new_place = moved_with(place, old_stretch, new_stretch)
    if new_text[slice(*new_place)] != old_text[slice(*place)]:
        raise _PointsAtChangedText
    return new_place


def _text(passages: Passages, side: str) -> str:
    return passages.document.source if side == "source" else passages.document.translation
