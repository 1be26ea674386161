"""Errors that need no model, and stand whatever it says: an empty translation, and text that is delivered twice."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import regex

from judge.documents import Span, Window, lies_within, overlap, shifted, trim
from judge.grouping import grouped
from judge.methods.error_labels import label_in, names_an_omission
from judge.mqm import BEST_QUALITY, OTHER, Judged, MqmError, Typology
from judge.segments import name_segment, segments_in
from judge.windows.plan import Plan
from judge.windows.sentences import pieces, sentences
from judge.windows.structure import structures
from judge.windows.words import size, squeeze

_VISIBLE = regex.compile(r"&nbsp;(*SKIP)(*FAIL)|[^\s\u2800\p{Default_Ignorable_Code_Point}]")
_LEAST_SIZE = 25
"""In English letters. A shorter text, such as "Yes.", recurs in good translations."""
_LEAST_LOOP = 3
_OF_LANGUAGE = ("untranslated text", "untranslated", "wrong language")
_COPY = "This repeats other text of the translation, and the source says it only once."
_EMPTY = "The translation is empty."


class CertainErrors:
    """Of one document. Copies are looked for only with `gaps`, as both rest on the alignment."""

    def __init__(self, plan: Plan, typology: Typology, gaps: bool) -> None:
        self._document = document = plan.document
        self._typology = typology
        _, self._target = structures(document)
        self._last_window = plan.windows[-1]
        self._places = _copied_sentences(plan, self._target.words) if gaps else {}
        self._copies = list(self._places)
        self._is_empty = not _VISIBLE.search(document.translation) and bool(_VISIBLE.search(document.source))

    def needs_a_model(self, window: Window) -> bool:
        """An empty translation does not, and neither does code or markup that equals its source."""
        source, target = self._document.texts_of(window)
        return not self._is_empty and not (self._target.is_markup(window.target) and source.split() == target.split())

    def alone(self, window: Window) -> Judged:
        """The verdict on a window that needs no model."""
        verdict = self.added_to(Judged((), BEST_QUALITY), window)
        return replace(verdict, quality_score=0) if self._is_empty else verdict

    def leave_out_reported(self, errors: Iterable[MqmError]) -> None:
        """A copy is charged once, at whichever of its places a model marks it. A method without types says `other`."""
        addition = label_in(self._typology, "accuracy", "addition").type
        marked = (
            [each.place for each in errors if each.place and each.type in (addition, OTHER)] if self._places else []
        )
        groups = {id(group): group for group in self._places.values()}.values()
        first_place = {place: group[0] for group in groups for place in group}
        places = sorted(first_place)
        reported = {first_place[place] for start, end in marked for place in places[_reached(places, start, end)]}
        self._copies = [copy for copy in self._places if first_place[copy] not in reported]

    def added_to(self, verdict: Judged, window: Window) -> Judged:
        """With those that it lacks. Its score loses their share of the window."""
        verdict = replace(verdict, errors=tuple(error for error in verdict.errors if not self._is_void(error)))
        omissions = self._omissions(window)
        copies = self._copy(window)
        if not omissions and not copies:
            return verdict
        unreported = [each for each in omissions if not any(_is_of(error, each) for error in verdict.errors)]
        # The model's own words on an empty segment stay, but not its severity.
        errors = (
            replace(error, severity="critical") if any(_is_of(error, each) for each in omissions) else error
            for error in verdict.errors
        )
        lost = _share([each.source_place for each in unreported], trim(self._document.source, window.source))
        lost += _share([each.place for each in copies], trim(self._document.translation, window.target))
        added = (name_segment(each, self._document, window) for each in (*unreported, *copies))
        quality = verdict.quality_score and round(verdict.quality_score * max(0.0, 1 - lost))
        return replace(verdict, errors=(*errors, *added), quality_score=quality)

    def _is_void(self, error: MqmError) -> bool:
        """Comments, addresses and tags' names hold no terms, and cannot be untranslated."""
        is_of_language = error.category.lower() == "terminology" or error.type.lower() in _OF_LANGUAGE
        if not (is_of_language and error.place and self._target.is_markup(error.place)):
            return False
        # The comments and strings of code may need translating.
        return not any(overlap(mark.span, error.place) for mark in self._target.marks_of("block"))

    def _omissions(self, window: Window) -> list[MqmError]:
        """One for each empty segment, or for each sentence of empty prose."""
        document = self._document
        missing = []
        for segment in segments_in(document, window):
            source, translation = document.texts_of(segment)
            if _VISIBLE.search(source) and not _VISIBLE.search(translation):
                missing.append(segment.source)
        if self._is_empty and not document.segments:
            # Without gaps, the windows may leave out both ends of the source.
            start = window.source[0] if window.index else 0
            source = document.source[start : None if window is self._last_window else window.source[1]]
            spans = (trim(source, span) for span in sentences(source, document.source_lang))
            missing = [shifted(span, start) for span in spans]
        label = label_in(self._typology, "accuracy", "omission")
        error = MqmError(span="", category=label.category, type=label.type, severity="critical", explanation=_EMPTY)
        return [replace(error, source_start=start, source_end=end) for start, end in missing]

    def _copy(self, window: Window) -> list[MqmError]:
        """One for all the window's copied sentences, or none."""
        nearby = self._copies[_reached(self._copies, *window.target)]
        own = [span for span in nearby if lies_within(span, window.target)]
        if not own:
            return []
        start, end = own[0][0], own[-1][1]
        label = label_in(self._typology, "accuracy", "addition")
        error = MqmError(span="", category=label.category, type=label.type, severity="major", explanation=_COPY)
        return [replace(error, span=self._document.translation[start:end], start=start, end=end)]


def _is_of(error: MqmError, certain: MqmError) -> bool:
    """Whether a model's error is that omission."""
    places = error.source_place, certain.source_place
    return names_an_omission(error.type) and bool(places[0] and places[1] and overlap(places[0], places[1]))


def _reached(spans: Sequence[Span], start: int, end: int) -> slice:
    """Those of the ordered spans that a stretch reaches into."""
    return slice(
        bisect_right(spans, start, key=lambda span: span[1]), bisect_left(spans, end, key=lambda span: span[0])
    )


def _share(places: Sequence[Span | None], whole: Span) -> float:
    return sum(overlap(place, whole) for place in places if place) / max(1, whole[1] - whole[0])


def _copied_sentences(plan: Plan, text: str) -> dict[Span, list[Span]]:
    """In order, those that have no source and stand elsewhere too, each with all its places.

    A model cannot tell a copy from its original. But a single sentence can be a slip of the alignment, and one said
    over and over is plain to see, so both are left to the model.
    """
    unaligned = [link.target for link in plan.links if link.source[0] == link.source[1]]
    if not unaligned:
        return {}
    language = plan.document.target_lang
    spans = [trim(text, (piece.start, piece.end)) for piece in pieces(text, language)]
    wordings = [squeeze(text[start:end]) for start, end in spans]
    places = grouped(spans, dict(zip(spans, wordings, strict=True)).__getitem__)
    loops = {wording for wording, run in groupby(wordings) if len(list(run)) >= _LEAST_LOOP}
    copies: dict[Span, list[Span]] = {}
    for extent in unaligned:
        own = wordings[_reached(spans, *extent)]
        pairs = zip(spans[_reached(spans, *extent)], own, strict=True)
        repeated = {span: places[wording] for span, wording in pairs if places[wording][1:] and wording not in loops}
        if len(repeated) > 1 and sum(size(text[start:end], language) for start, end in repeated) >= _LEAST_SIZE:
            copies |= repeated
    return copies
