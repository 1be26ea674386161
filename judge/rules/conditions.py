"""What a file demands of a string beside its wording: the white space at its ends, its length and its state."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from judge import languages
from judge.documents import Document, Ends, Segment
from judge.rules.stretches import Fault, Stretch, is_empty
from judge.rules.syntax import icu, pipes

# These scripts need no space between words, and their punctuation brings its own.
_NEEDS_NO_SPACE = regex.compile(rf"[{languages.UNSPACED_LETTERS}\u3000-\u303f\uff00-\uffef]")
_SPACED_IN_FRENCH = (":", ";", "?", "!", "»", "%")
# Android's comment is advice to the translator, which nothing enforces.
_ADVISED_LIMIT = re.compile(r"CHAR[ _-]LIMIT", re.IGNORECASE)
_STAND_IN = re.compile(r"\{\w+\}")
_LONGEST_MARKED_WORD = 40


def defects(document: Document) -> Iterator[Fault]:
    """What the file itself says is wrong or unfinished. The forms of a plural share one state."""
    for segment in document.segments:
        if segment.defect:
            yield Fault("file-syntax", segment.defect, source=segment.source)
    translated = [segment for segment in document.segments if not is_empty(segment.target)]
    # Where most of a file awaits review, it is a delivery to a reviewer, and the mark says nothing of one unit.
    review_stands_out = sum(segment.state == "review" for segment in translated) * 2 <= len(translated)
    marked_messages = set()
    for segment in translated:
        message = segment.plural.message if segment.plural else segment
        if segment.state and (segment.state != "review" or review_stands_out) and message not in marked_messages:
            marked_messages.add(message)
            yield _state_fault(document, segment)


def _state_fault(document: Document, segment: Segment) -> Fault:
    source, target = document.texts_of(segment)
    if segment.state == "fuzzy":
        return Fault("state", "This is marked as fuzzy, so the product shows the source in its place.", segment.target)
    if segment.state == "new" and source == target:
        return Fault("state", "This is not translated: it is the source, and is marked as new.", segment.target)
    explanation = f"This is still marked as {'new' if segment.state == 'new' else 'needing review'}."
    return Fault("state", explanation, segment.target, severity="minor", type="other")


def faults(stretch: Stretch) -> Iterator[Fault]:
    segment = stretch.segment
    if segment and segment.ends:
        yield from _end_faults(stretch.source, stretch.target, segment.ends)
    if segment and segment.max_length and (length := _length(stretch, segment)) > segment.max_length:
        explanation = f"This has {length} characters, and the limit is {segment.max_length}."
        is_advice = _ADVISED_LIMIT.search(segment.note)
        yield Fault("max-length", explanation, (0, len(stretch.target)), severity="minor" if is_advice else "major")


def _length(stretch: Stretch, segment: Segment) -> int:
    """Of the longest form as it is shown. That of an ICU message is not known."""
    target = stretch.target
    if icu.has_choice(target):
        return 0
    if segment.ends:
        target = segment.ends.target_start + target + segment.ends.target_end
    if segment.target_tags:
        target = _STAND_IN.sub("", target)
    forms = [form[0] for form in pipes.FORM.finditer(target)] if pipes.is_plural(stretch.source) else [target]
    return max((len(unicodedata.normalize("NFC", form)) for form in forms), default=0)


def _end_faults(source: str, target: str, ends: Ends) -> Iterator[Fault]:
    first = target[:_LONGEST_MARKED_WORD].split()[0]
    last = target[-_LONGEST_MARKED_WORD:].split()[-1]
    sides = (
        ("starts", 0, ends.source_start, ends.target_start, str.startswith, (0, len(first))),
        ("ends", -1, ends.source_end, ends.target_end, str.endswith, (len(target) - len(last), len(target))),
    )
    for verb, edge, wanted, given, has, word in sides:
        is_french = not wanted and target[edge] in _SPACED_IN_FRENCH
        if has(wanted, "\n") != has(given, "\n"):
            check, what, is_lost = "end-newline", "a line break", has(wanted, "\n")
        elif bool(wanted) != bool(given) and not is_french and not _NEEDS_NO_SPACE.search(source[edge] + target[edge]):
            check, what, is_lost = "end-space", "a space", bool(wanted)
        else:
            continue
        has_it, lacks_it = ("source", "translation") if is_lost else ("translation", "source")
        explanation = f"The {has_it} {verb} with {what}, and the {lacks_it} does not."
        suggestion = wanted + first if verb == "starts" else last + wanted
        yield Fault(check, explanation, word, suggestion=None if given else suggestion)
