"""Random edits to a delivery, followed by a record of each sentence's identity that the product never sees."""

import random
import re
from dataclasses import dataclass, replace
from itertools import count

import pytest

import judge
from tests.reviews.deliveries import after_review, as_prose, as_segments, review_file, spotter
from tests.samples import errors_of, sentence_pairs

ROUNDS = 3


@dataclass(frozen=True)
class Line:
    number: int
    is_faulty: bool
    version: int = 0

    @property
    def pair(self):
        ((source, translation),) = sentence_pairs(1, self.number)
        translation = translation.replace("Wasser", "FALSCH") if self.is_faulty else translation
        return source, translation.replace("nachts", "nachts" + "x" * self.version)


def as_keyed_segments(pairs, doc):
    return as_segments(pairs, doc, keys=["".join("abcdefghij"[int(d)] for d in source[5:8]) for source, _ in pairs])


def edited(lines, draw, numbers):
    lines = list(lines)
    for _ in range(draw.randint(1, 4)):
        place = draw.randrange(len(lines))
        match draw.choice(["reword", "flip", "insert", "delete", "move"]):
            case "reword":
                lines[place] = replace(lines[place], version=lines[place].version + 1)
            case "flip":
                lines[place] = Line(lines[place].number, not lines[place].is_faulty, lines[place].version + 1)
            case "insert":
                lines.insert(place, Line(next(numbers), draw.random() < 0.5))
            case "delete":
                del lines[place]
            case "move":
                lines.insert(draw.randrange(len(lines)), lines.pop(place))
    return lines


def number_before(run, offset):
    return int(re.findall(r"\d+", run.documents[0].translation[: offset + 1])[-1])


def reviewed_at_random(run, draw):
    """Returns the run with a decision on some of its undecided errors, and some verbs marked as missed errors."""
    decisions = [
        {"error": each.id, "action": draw.choice(["accept", "reject"])}
        for each in after_review(run)
        if each.action is None and draw.random() < 0.7
    ]
    for verb in draw.sample(list(re.finditer("fördert", run.documents[0].translation)), 2):
        marked = {"start": verb.start(), "end": verb.end(), "span": verb[0], "severity": "minor"}
        decisions.append({"error": f"add.{draw.random()}", "action": "add", **marked})
    return judge.review(run, review_file(run, *decisions))


def decisions_by_line(run):
    return sorted((number_before(run, each.error.start), each.action) for each in after_review(run) if each.action)


@pytest.mark.parametrize("shape", [as_segments, as_keyed_segments, as_prose])
@pytest.mark.parametrize("seed", range(5))
def test_decisions_and_kept_verdicts_follow_the_text_through_random_edits(shape, seed):
    draw, numbers = random.Random(seed), count(100)
    lines = [Line(next(numbers), draw.random() < 0.5) for _ in range(20)]
    run = judge.evaluate([shape([line.pair for line in lines], "v0")], spotter)
    for round in range(1, ROUNDS + 1):
        run = reviewed_at_random(run, draw)
        old_lines, lines = lines, edited(lines, draw, numbers)
        delivery = [shape([line.pair for line in lines], f"v{round}")]
        unchanged = {line.number for line in set(old_lines) & set(lines)}
        expected = [(number, action) for number, action in decisions_by_line(run) if number in unchanged]
        lapsing = len(run.decisions) - len(expected) + len(run.lapsed)

        run = judge.evaluate(delivery, spotter, since=run)
        assert decisions_by_line(run) == expected
        assert len(run.lapsed) == lapsing
        assert errors_of(run) == errors_of(judge.evaluate(delivery, spotter))
        for side, text in (("source", delivery[0].source), ("target", delivery[0].translation)):
            spans = [getattr(each.window, side) for each in run.assessments[0].judgements]
            assert "".join(text[start:end] for start, end in spans) == text

        was_faulty, is_faulty = ({line.number for line in each if line.is_faulty} for each in (old_lines, lines))
        changes = [each.change for each in run.changes.errors if each.error.span == "FALSCH"]
        wanted = {"fixed": was_faulty - is_faulty, "new": is_faulty - was_faulty, "open": was_faulty & is_faulty}
        assert {kind: changes.count(kind) for kind in wanted} == {kind: len(each) for kind, each in wanted.items()}
