"""Damage entries of Django's PO files at random, and count those that `msgfmt -c` rejects and `rules` passes.

python analysis/msgfmt_oracle.py [MUTATIONS]

Each case is a file's header and one entry. Django has no C strings, so some entries are first rewritten as such.
"""

import logging
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from shipped_strings import django_catalogues

import judge

_TRANSLATION = re.compile(r'^msgstr(?:\[\d\])? "(.+)"$', re.MULTILINE)
_DIRECTIVE = r"%(?:\(\w+\)|\d\$)?[sdr]|\{\w*\}"
_NAMED = re.compile(r"%\((\w+)\)[sdr]")
_CATALOGUES = 60
Mutation = Callable[[str, random.Random], str]


def in_text(pattern: str, *replacements: str) -> Mutation:
    """Replaces one match in the text."""

    def mutate(text: str, chance: random.Random) -> str:
        matches = list(re.finditer(pattern, text, re.MULTILINE))
        if not matches:
            return text
        match = chance.choice(matches)
        return text[: match.start()] + match.expand(chance.choice(replacements)) + text[match.end() :]

    return mutate


def in_translation(pattern: str, *replacements: str) -> Mutation:
    """Replaces one match in one translation of the entry."""

    def mutate(text: str, chance: random.Random) -> str:
        form = chance.choice(list(_TRANSLATION.finditer(text, text.index("\n\n"))))
        return text[: form.start(1)] + in_text(pattern, *replacements)(form[1], chance) + text[form.end(1) :]

    return mutate


MUTATIONS: dict[str, Mutation] = {
    "placeholder dropped": in_translation(_DIRECTIVE, ""),
    "placeholder doubled": in_translation(_DIRECTIVE, r"\g<0> \g<0>"),
    "placeholder added": in_translation(r"\Z| ", " %s ", " %d ", " %(more)s ", " %3$s ", " {more} ", " %m ", " %n "),
    "placeholder renamed": in_translation(r"(?<=%\()\w+|(?<=\{)\w+|(?<=%)\d", r"\g<0>x", "X", "7"),
    "placeholders swapped": in_translation(rf"({_DIRECTIVE})(.+)({_DIRECTIVE})", r"\3\2\1"),
    "type changed": in_translation(
        r"(%(?:\(\w+\)|\d\$)?)[sd]", *(rf"\1{type}" for type in "s d f c x ld a y S .0s *d".split())
    ),
    "placeholder broken": in_translation(r"(?<=\))[sd]|(?<=%)\(|\)(?=[sd])|[{}%$]", "", " ", r"\g<0> ", r"\g<0>\g<0>"),
    "stray sign": in_translation(r"\Z| ", "%", " % ", " 5% ", "{", "}"),
    "line break added": in_translation(r"\A|\Z", r"\\n"),
    "line break dropped": in_translation(r"\A\\n|\\n\Z", "", " "),
    "bad escape": in_translation(r"\Z| ", r"\\q", r"\\'", '"'),
    "form dropped": in_text(r"^msgstr\[\d\].*\n", ""),
    "form added": in_text(r"^msgstr\[(\d)\](.*\n)\Z", r"\g<0>msgstr[2]\2", r"\g<0>msgstr[3]\2"),
    "form renumbered": in_text(r"^msgstr\[\d\]", "msgstr[0]", "msgstr[7]", "msgstr"),
    "keyword dropped": in_text(r"^(msgid_plural|msgstr) .*\n\Z|^msgid_plural .*\n", ""),
    "entry doubled": in_text(r"\n\n(?s:.*)", r"\g<0>\g<0>"),
    "nplurals changed": in_text(r"nplurals=\d", "nplurals=1", "nplurals=2", "nplurals=5", "nplurals=x"),
    "formula changed": in_text(r"(?<= plural=)[^;]*", "n", "n/0", "(n", "n > 1 ? 9 : 0", "n-1"),
    "Plural-Forms dropped": in_text(r"Plural-Forms:.*?\\n", ""),
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of a mutation that `msgfmt -c` rejects, in a case that both tools passed before."""

    mutation: str
    text: str
    is_flagged: bool


def cases(chance: random.Random) -> list[str]:
    """Entries that have a format or plural forms, or a line break at an end, each with its file's header."""
    found = []
    for path in chance.sample(django_catalogues(), _CATALOGUES):
        header, *entries = path.read_text(encoding="utf-8").replace('"\n"', "").strip().split("\n\n")
        for entry in entries:
            if _TRANSLATION.search(entry) and re.search(r'-format|msgid_plural|\\n"', entry) and "#~" not in entry:
                found += [f"{header}\n\n{each}\n" for each in dict.fromkeys((entry, *as_c(entry)))]
    return found


def as_c(entry: str) -> Iterator[str]:
    """With numbers in the place of names, and with neither."""
    names = list(dict.fromkeys(_NAMED.findall(entry)))
    in_c = entry.replace("python-format", "c-format")
    yield _NAMED.sub(lambda match: f"%{names.index(match[1]) + 1}${match[0][-1]}", in_c)
    yield _NAMED.sub(lambda match: f"%{match[0][-1]}", in_c)


def is_rejected(text: str) -> bool:
    return subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=text.encode(), capture_output=True).returncode != 0


def flagged(texts: list[str], folder: Path) -> list[bool]:
    """Whether each is refused as input, or gets an error."""
    documents = []
    for index, text in enumerate(texts):
        (folder / "case.po").write_text(text, encoding="utf-8")
        try:
            documents += [replace(each, doc=str(index)) for each in judge.read(folder / "case.po", source_lang="en")]
        except judge.InputError:
            continue
    assessments = judge.evaluate(documents, "rules").assessments
    clean = {each.document.doc for each in assessments if not any(judgement.errors for judgement in each.judgements)}
    return [str(index) not in clean for index in range(len(texts))]


def outcomes(count: int, seed: int, folder: Path) -> list[Outcome]:
    chance = random.Random(seed)
    originals = cases(chance)
    trials: list[tuple[str, str, str]] = []
    while len(trials) < count:
        name, original = chance.choice(list(MUTATIONS)), chance.choice(originals)
        if (mutated := MUTATIONS[name](original, chance)) != original:
            trials.append((name, original, mutated))
    rejected = [each for each in trials if is_rejected(each[2]) and not is_rejected(each[1])]
    before = flagged([original for _, original, _ in rejected], folder)
    after = flagged([mutated for _, _, mutated in rejected], folder)
    return [
        Outcome(name, text, now) for (name, _, text), was, now in zip(rejected, before, after, strict=True) if not was
    ]


def main(count: int) -> None:
    logging.getLogger("judge").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        found = outcomes(count, seed=0, folder=Path(folder))
    for missed in (each for each in found if not each.is_flagged):
        print(f"Missed, {missed.mutation}:\n{missed.text}")
    flags = Counter(each.mutation for each in found if each.is_flagged)
    for name, total in Counter(each.mutation for each in found).most_common():
        print(f"{name}: {flags[name]} of {total}")
    print(f"Of {count:,} mutations msgfmt -c rejects {len(found):,}, and rules flags {flags.total():,} of these.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3000)
