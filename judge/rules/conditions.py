"""What a file demands of a string beside its wording: the white space at its ends, its length and its state."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import regex

from judge.documents import Document, Ends, Segment, Span, shifted
from judge.mqm import MqmError, Severity
from judge.rules.checks import CheckName
from judge.rules.finding import finding
from judge.rules.stretches import is_empty
from judge.rules.syntax import icu, pipes

# These scripts need no space between words, and their punctuation brings its own.
_NEEDS_NO_SPACE = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー\u3000-\u303f\uff00-\uffef]"
)
_SPACED_IN_FRENCH = (":", ";", "?", "!", "»", "%")
# Android's comment is advice to the translator, which nothing enforces.
_ADVISED_LIMIT = re.compile(r"CHAR[ _-]LIMIT", re.IGNORECASE)
_STAND_IN = re.compile(r"\{\w+\}")
_LONGEST_MARKED_WORD = 40


def check(document: Document) -> Iterator[MqmError]:
    for segment in document.segments:
        if segment.defect:
            yield finding(document, "file-syntax", "other", "major", segment.defect, source=segment.source)
    translated = [segment for segment in document.segments if not is_empty(segment.target)]
    # Where most of a file awaits review, it is a delivery to a reviewer, and the mark says nothing of one unit.
    review_stands_out = sum(segment.state == "review" for segment in translated) * 2 <= len(translated)
    marked_messages = set()
    for segment in translated:
        if segment.ends:
            yield from _end_errors(document, segment, segment.ends)
        if segment.max_length:
            yield from _length_errors(document, segment, segment.max_length)
        message = segment.plural.message if segment.plural else segment
        if segment.state and (segment.state != "review" or review_stands_out) and message not in marked_messages:
            marked_messages.add(message)
            yield _state_error(document, segment)


def _state_error(document: Document, segment: Segment) -> MqmError:
    is_copy = document.source[slice(*segment.source)] == document.translation[slice(*segment.target)]
    type: str = "untranslated text"
    severity: Severity = "major"
    if segment.state == "fuzzy":
        explanation = "This is marked as fuzzy, so the product shows the source in its place."
    elif segment.state == "new" and is_copy:
        explanation = "This is not translated: it is the source, and is marked as new."
    else:
        type, severity = "other", "minor"
        explanation = f"This is still marked as {'new' if segment.state == 'new' else 'needing review'}."
    return finding(document, "state", type, severity, explanation, target=segment.target)


def _length_errors(document: Document, segment: Segment, limit: int) -> Iterator[MqmError]:
    source, target = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
    if icu.has_choice(target):
        return
    if segment.ends:
        target = segment.ends.target_start + target + segment.ends.target_end
    if segment.target_tags:
        target = _STAND_IN.sub("", target)
    forms = [target[slice(*span)] for span in pipes.forms_of(target)] if pipes.is_plural(source) else [target]
    length = max((len(unicodedata.normalize("NFC", form)) for form in forms), default=0)
    if length > limit:
        explanation = f"This has {length} characters, and the limit is {limit}."
        severity: Severity = "minor" if _ADVISED_LIMIT.search(segment.note) else "major"
        yield finding(document, "max-length", "length", severity, explanation, target=segment.target)


def _end_errors(document: Document, segment: Segment, ends: Ends) -> Iterator[MqmError]:
    source, target = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
    if not source:
        return
    sides = (
        ("starts", ends.source_start, ends.target_start, source[0] + target[0], str.startswith),
        ("ends", ends.source_end, ends.target_end, source[-1] + target[-1], str.endswith),
    )
    for verb, wanted, given, outermost, has in sides:
        check: CheckName
        if has(wanted, "\n") != has(given, "\n"):
            check, what, is_lost = "end-newline", "a line break", has(wanted, "\n")
        elif bool(wanted) != bool(given) and not _is_typography(outermost, wanted):
            check, what, is_lost = "end-space", "a space", bool(wanted)
        else:
            continue
        has_it, lacks_it = ("source", "translation") if is_lost else ("translation", "source")
        explanation = f"The {has_it} {verb} with {what}, and the {lacks_it} does not."
        span = _outer_word(target, at_start=verb == "starts")
        severity: Severity = "major" if check == "end-newline" else "minor"
        error = finding(document, check, "whitespace", severity, explanation, target=shifted(span, segment.target[0]))
        suggestion = wanted + error.span if verb == "starts" else error.span + wanted
        yield error if given else replace(error, suggestion=suggestion)


def _is_typography(outermost: str, wanted: str) -> bool:
    """`outermost` are the characters of the two sides beside the space."""
    return _NEEDS_NO_SPACE.search(outermost) is not None or (not wanted and outermost[1] in _SPACED_IN_FRENCH)


def _outer_word(text: str, at_start: bool) -> Span:
    if at_start:
        return 0, len(text[:_LONGEST_MARKED_WORD].split()[0])
    return len(text) - len(text[-_LONGEST_MARKED_WORD:].split()[-1]), len(text)
