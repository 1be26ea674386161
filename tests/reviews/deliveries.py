"""Deliveries whose errors are plain to see, a judge that sees them, and reviews of them."""

import json
import os
import re
from itertools import count

import judge
from judge.readers.units import Unit, join
from judge.runs.decisions import reviewed_errors
from tests.samples import prose, sentence_pairs, write

_FAULT = re.compile(r"FALSCH\w*")
_seconds = count(1_700_000_000)


def spotter(document, window):
    """Every word that starts with FALSCH is a major error."""
    return [
        judge.MqmError(span=fault[0], start=fault.start(), end=fault.end(), type="mistranslation", severity="major")
        for fault in _FAULT.finditer(document.translation, *window.target)
    ]


def faulty(pair, word="FALSCH"):
    source, translation = pair
    return source, translation.replace("Wasser", word)


def pairs_with_faults(length, *faults):
    return [faulty(pair) if index in faults else pair for index, pair in enumerate(sentence_pairs(length))]


def as_segments(pairs, doc="app", system="mt", keys=None):
    units = (Unit(str(key), *pair) for key, pair in zip(keys or count(1), pairs, strict=False))
    return join(units, ("en", "de"), doc, system)


def as_prose(pairs, doc="app", system="mt"):
    source, translation = (" ".join(filter(None, side)) for side in zip(*pairs, strict=True))
    return prose(source, translation, doc=doc, system=system)


SHAPES = [as_segments, as_prose]


def review_file(run, *decisions, name="review.json"):
    """Each decision is a dictionary, or an error's position and an action. A later file is a second newer."""
    (assessment,) = run.assessments
    about = {"judge": assessment.judge, "document": assessment.document.id}
    rows = [
        each if isinstance(each, dict) else {"error": run.errors["id"][each[0]], "action": each[1]}
        for each in decisions
    ]
    path = write(name, json.dumps({"format": 1, "decisions": [about | row for row in rows]}))
    os.utime(path, (next(_seconds),) * 2)
    return path


def decided(run, *decisions):
    return judge.review(run, review_file(run, *decisions))


def after_review(run):
    """The run's errors, with what was decided on each."""
    return [each for one in run.assessments for each in reviewed_errors(one, run.decisions_on(one))]


def actions(run):
    return [each.action for each in after_review(run)]
