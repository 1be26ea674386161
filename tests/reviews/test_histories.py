"""Whole histories of one folder: edits, outages, kills, two reviewers, and a judge that never says the same twice.

What should hold is kept apart from the product, by each segment's key.
"""

import json
import os
import random
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import judge
from judge.mqm import SEVERITIES
from judge.readers.units import Unit, join
from tests.reviews.deliveries import as_prose
from tests.samples import sentence_pairs, write

STEPS = 30


class Killed(BaseException):
    pass


@dataclass
class Word:
    """One reviewer's decision, and the segment as she saw it."""

    entry: dict
    unit: Unit
    is_taken_back: bool = False

    @property
    def subject(self):
        return self.unit, self.entry["action"] == "add"


def as_read(unit):
    """Neither a note nor a tag mends a mistranslation."""
    return replace(unit, note="", target_tags=())


class History:
    def __init__(self, seed, is_prose, monkeypatch):
        self.chance, self.is_prose, self.monkeypatch = random.Random(seed), is_prose, monkeypatch
        self.units = [self.new_unit(number) for number in range(8)]
        self.words, self.entries = [], []
        self.is_out = False
        self.clock = datetime(2026, 1, 1, tzinfo=UTC)
        self.edits = 0
        self.run = self.evaluate()

    def new_unit(self, number):
        ((source, target),) = sentence_pairs(1, 100 + number)
        return Unit(f"key{chr(97 + number % 26) * (1 + number // 26)}", source, target)

    def fickle(self, document, window):
        if self.is_out and self.chance.random() < 0.5:
            raise ConnectionError("no answer")
        starts = [at for at in range(*window.target) if document.translation.startswith("Wasser", at)]
        return [
            judge.MqmError(
                span="Wasser", start=at, end=at + 6, type="mistranslation", severity=self.chance.choice(SEVERITIES[:2])
            )
            for at in starts
            if self.chance.random() < 0.6
        ]

    def evaluate(self):
        pairs = [(unit.source, unit.target) for unit in self.units]
        document = as_prose(pairs) if self.is_prose else join(self.units, ("en", "de"), "app", "mt")
        since = "run" if Path("run/run.json").exists() and self.chance.random() < 0.7 else None
        return judge.evaluate([document], self.fickle, out="run", since=since, fail_on="critical", report=False)

    def edit(self):
        self.edits += 1
        position = self.chance.randrange(len(self.units))
        unit = self.units[position]
        kind = self.chance.choice(["text", "insert", "delete", *(() if self.is_prose else ("tags", "note"))])
        if kind == "insert":
            self.units.insert(position, self.new_unit(10 + self.edits))
        elif kind == "delete" and len(self.units) > 4:
            del self.units[position]
        elif kind == "text":
            self.units[position] = replace(unit, target=f"{unit.target[:-1]} {chr(97 + self.edits % 26) * 2}.")
        elif kind != "delete":
            changed = {"target_tags": (f"<b{self.edits}/>",)} if kind == "tags" else {"note": f"Note {self.edits}"}
            self.units[position] = replace(unit, **changed)
            rejected = self.standing().get((as_read(unit), False))
            if kind == "tags" and (not rejected or rejected.entry["action"] == "reject"):
                self.words = [word for word in self.words if word.subject != (as_read(unit), False)]

    def deliver(self):
        self.edit()
        self.is_out = self.chance.random() < 0.2
        if self.chance.random() < 0.2:
            self.die_while_saving()
        self.run = self.evaluate()

    def die_while_saving(self):
        left, rename = self.chance.randrange(6), os.rename

        def dying(*arguments, **keywords):
            nonlocal left
            if (left := left - 1) < 0:
                raise Killed
            return rename(*arguments, **keywords)

        with self.monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "rename", dying)
            self.evaluate()

    def review(self):
        reviewer, translation = self.chance.choice("AB"), self.run.documents[0].translation
        own = [word for word in self.words if word.entry["reviewer"] == reviewer and not word.is_taken_back]
        own = [word for word in own if self.is_current(word.unit)]
        action = self.chance.choice(["accept", "reject", "regrade", "regrade", "add", "undo"])
        self.clock += timedelta(minutes=1)
        entry = {"reviewer": reviewer, "at": self.clock.isoformat(), "action": action}
        if action == "undo" and own:
            own[-1].is_taken_back = True
            entry |= {"action": "withdraw", "error": own[-1].entry["error"], "undoes": [own[-1].entry["at"]]}
        elif action == "add":
            unit = self.chance.choice(self.units)
            start = translation.index(unit.target)
            entry |= {"error": f"{self.clock}", "severity": self.chance.choice(SEVERITIES), "span": "Pumpe"}
            entry |= {"start": start, "end": start + 5}
            self.words.append(Word(entry, as_read(unit)))
        elif action != "undo" and len(errors := self.run.errors):
            found = errors.iloc[self.chance.randrange(len(errors))]
            unit = next(each for each in reversed(self.units) if translation.index(each.target) <= found["start"])
            entry |= {"error": found["id"], **({"severity": "critical"} if action == "regrade" else {})}
            unit = as_read(unit)
            standing = self.standing().get((unit, False))
            as_shown = {"severity": standing.entry.get("severity")} if standing and action == "accept" else {}
            self.words.append(Word(entry | as_shown, unit))
        else:
            return
        self.entries.append(entry)
        about = {"judge": self.run.assessments[0].judge, "document": self.run.documents[0].id}
        file = write("decisions.json", json.dumps({"format": 1, "decisions": [about | entry]}))
        judge.review(self.run, file).save("run")
        self.run = judge.Run.open("run")

    def is_current(self, unit):
        return unit in map(as_read, self.units)

    def standing(self):
        return {word.subject: word for word in self.words if not word.is_taken_back and self.is_current(word.unit)}

    def has_a_confirmed_critical_error(self):
        return any(word.entry.get("severity") == "critical" for word in self.standing().values())


@pytest.mark.parametrize("is_prose", [False, True], ids=["segments", "prose"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "2"))))
def test_the_gate_follows_peoples_words_and_none_of_them_vanishes(seed, is_prose, monkeypatch):
    history = History(seed, is_prose, monkeypatch)
    for _ in range(STEPS):
        history.chance.choice([history.deliver, history.review, history.review])()
        run = judge.Run.open("run")
        expected = "fail" if history.has_a_confirmed_critical_error() else "pass"
        assert run.gate.status == ("incomplete" if run.unjudged else expected)
        stored = json.loads(Path("run/review.json").read_text(encoding="utf-8")) if history.entries else {}
        kept = [each["at"] for part in ("decisions", "lapsed", "superseded") for each in stored.get(part, ())]
        assert sorted(map(datetime.fromisoformat, kept)) == [
            datetime.fromisoformat(each["at"]) for each in history.entries
        ]
        fixed = [each for each in (run.changes.errors if run.changes else ()) if each.change == "fixed"]
        assert not is_prose or all(each.now != each.translation for each in fixed)
