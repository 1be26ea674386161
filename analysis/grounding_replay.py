"""Replay real judges' errors, and check where they are placed, which are doubted and how they are labelled.

python analysis/grounding_replay.py DATA [--leftovers]     # DATA is data/ of GitHub trotacodigos/Rubric-MQM

The checks use substrings and regular expressions of their own, and nothing of the package's matching.
"""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import judge

# `accuracy/omission - "span" (remark)`
_LABEL_FIRST = re.compile(r'(?:- )?(?P<label>[A-Za-z][\w /()-]*?) - ["“](?P<span>.+?)["”](?!\w)(?P<remark>.*)')
# `"span" - mistranslation - 70 remark`
_SPAN_FIRST = re.compile(r'(?:- |\d\. )?["“](?P<span>.+?)["”] - (?P<label>.+?) - \d+(?P<remark>.*)')
# `"hope" vs "wish"` is a span and a remark.
_SECOND_QUOTATION = re.compile(r'" (?:translated as|as|and|vs|should be) ".*')
_LATIN_WORD = re.compile(r"[A-Za-z0-9]+")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_METHOD = judge.MqmMethod(name="replay", template="")
_TYPES = {type for types in _METHOD.typology.types.values() for type in types} - {"other"}


@dataclass(frozen=True, slots=True)
class Item:
    """One error as the judge wrote it."""

    span: str
    label: str
    remark: str


@dataclass(frozen=True, slots=True)
class Replayed:
    item: Item
    document: judge.Document
    error: judge.MqmError

    @property
    def is_in_translation(self) -> bool:
        return _bare(self.item.span) in _bare(self.document.translation)

    @property
    def quotes_source(self) -> bool:
        """Also where it misquotes the source: it is Chinese, and in neither text."""
        is_chinese = _HAN.search(self.item.span) and not _LATIN_WORD.search(self.item.span)
        return self.stands_in_source or (bool(is_chinese) and not self.is_in_translation)

    @property
    def stands_in_source(self) -> bool:
        return not self.is_in_translation and _bare(self.item.span) in _bare(self.document.source)

    @property
    def gives_missing_words(self) -> bool:
        """An omission whose words are not a run of the translation's words, nor of the source's."""
        is_omission = re.fullmatch(r"(accuracy/)?omission( \(.*)?", self.item.label.lower())
        is_there = _spaced(self.item.span) in _spaced(self.document.translation)
        return bool(is_omission and _LATIN_WORD.search(self.item.span)) and not is_there and not self.quotes_source

    @property
    def is_placed_on_its_source(self) -> bool:
        place = self.error.source_place
        return place is not None and _bare(self.document.source[slice(*place)]) == _bare(self.item.span)

    @property
    def cuts_a_word(self) -> bool:
        words = _LATIN_WORD.finditer(self.document.translation)
        return any(word.start() < edge < word.end() for word in words for edge in self.error.place or ())


def _bare(text: str) -> str:
    """Letters and digits alone. Punctuation stands for itself only where there is nothing else."""
    return re.sub(r"[\W_]", "", text.lower()) or text.strip()


def _spaced(text: str) -> str:
    return f" {' '.join(_LATIN_WORD.findall(text.lower()))} "


def _items(review: str, form: re.Pattern[str]) -> list[Item]:
    """Lines of free prose are passed over."""
    lines = filter(None, (form.match(line.strip()) for line in review.split("\n")))
    items = [Item(_SECOND_QUOTATION.sub("", line["span"]), line["label"], line["remark"].strip()) for line in lines]
    return [item for item in items if item.label.lower() != "no-error"]


def _document(file: Path, id: object, source: str, translation: str) -> judge.Document:
    source, translation = (re.sub("</?v>", "", text) for text in (source, translation))
    return judge.Document(
        source=source, translation=translation, source_lang="zh", target_lang="en", system=file.stem, doc=str(id)
    )


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def replies(data: Path) -> Iterator[tuple[judge.Document, list[Item]]]:
    for file in sorted(data.glob("gpt_review/GEMBA_*.jsonl")):
        with (data / "metadata" / f"{file.stem.removeprefix('GEMBA_')}.csv").open(encoding="utf-8") as table:
            texts = {row["id"]: row for row in csv.DictReader(table)}
        for row in _rows(file):
            text = texts[str(row["id"])]
            yield _document(file, row["id"], text["source"], text["target"]), _items(row["review"], _LABEL_FIRST)
    for file in sorted(data.glob("referenceA/review_*.jsonl")):
        for row in _rows(file):
            yield _document(file, row["id"], row["source"], row["reference"]), _items(row["review"], _SPAN_FIRST)


def replay(data: Path) -> list[Replayed]:
    """Each reply goes through the usual parser as JSON, and is then grounded in a window of its whole text."""
    with_errors = [(document, items) for document, items in replies(data) if items]
    items_by_id = {document.id: items for document, items in with_errors}

    async def replayed(document: judge.Document, window: judge.Window) -> list[judge.MqmError]:
        errors = [
            {"error_span": item.span, "error_type": item.label, "explanation": item.remark, "severity": "major"}
            for item in items_by_id[document.id]
        ]
        return list(_METHOD.parse(json.dumps({"errors": errors})).errors)

    run = judge.evaluate([_as_one_segment(document) for document, _ in with_errors], replayed)
    found = []
    for assessment in run.assessments:
        (judgement,) = assessment.judgements
        for item, error in zip(items_by_id[assessment.document.id], judgement.errors, strict=True):
            found.append(Replayed(item, assessment.document, error))
    return found


def _as_one_segment(document: judge.Document) -> judge.Document:
    whole = judge.Segment("1", (0, len(document.source)), (0, len(document.translation)))
    return replace(document, segments=(whole,))


@dataclass(frozen=True, slots=True)
class Check:
    """Of the errors that it `concerns`, those that it `faults` are left over."""

    concerns: Callable[[Replayed], object]
    faults: Callable[[Replayed], object]

    def leftovers(self, errors: list[Replayed]) -> list[Replayed]:
        return [each for each in errors if self.concerns(each) and self.faults(each)]

    def total(self, errors: list[Replayed]) -> int:
        return sum(bool(self.concerns(each)) for each in errors)


def _is_doubted_for_its_place(each: Replayed) -> bool:
    return each.error.doubt is not None and "repeats" not in each.error.doubt


CHECKS = {
    "placed spans that cut a word": Check(lambda each: each.error.place, lambda each: each.cuts_a_word),
    "source quotes not placed on their words": Check(
        lambda each: each.stands_in_source, lambda each: not each.is_placed_on_its_source
    ),
    "source quotes, with misquotes, that have no place there": Check(
        lambda each: each.quotes_source, lambda each: not each.error.source_place
    ),
    "source quotes doubted": Check(lambda each: each.stands_in_source, _is_doubted_for_its_place),
    "omissions in the target language doubted": Check(lambda each: each.gives_missing_words, _is_doubted_for_its_place),
    "omissions in the target language placed on other words": Check(
        lambda each: each.gives_missing_words, lambda each: each.error.place
    ),
    "errors in the category other": Check(lambda each: True, lambda each: each.error.category == "other"),
    "errors with no type of the typology": Check(lambda each: True, lambda each: each.error.type not in _TYPES),
    "errors doubted for their place": Check(lambda each: True, _is_doubted_for_its_place),
}


def main(data: Path, show_leftovers: bool) -> None:
    errors = replay(data)
    for name, check in CHECKS.items():
        leftovers, total = check.leftovers(errors), check.total(errors)
        print(f"{name}: {len(leftovers):,} of {total:,} ({len(leftovers) / total:.1%})")
        for each in leftovers if show_leftovers else ():
            print(f"    {each.item.label} | {each.item.span!r} -> {each.error.span!r} | {each.document.id}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--leftovers" in sys.argv) if len(sys.argv) > 1 else sys.exit(__doc__)
