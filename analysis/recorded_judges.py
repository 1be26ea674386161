"""Replay six real LLM judges' recorded spans as Python judges, and measure them against people with `judge.meta`.

python analysis/recorded_judges.py DATA [--out DIR]

DATA/llm-spans is the GitHub repository llm-span-annotators/span-annotation. The models answered its authors' prompt,
a segment at a time, and not ours. No model is called.
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import judge

PEOPLE = "human/mt-eval"
MODELS = {
    "Claude 3.7 Sonnet": "model/mt-eval/zeroshot/claude-3-7-sonnet",
    "o3-mini": "model/mt-eval/zeroshot/o3-mini",
    "Gemini 2.0 Flash Thinking": "model/mt-eval/zeroshot/gemini-2-0-flash-thinking",
    "GPT-4o": "model/mt-eval/zeroshot/gpt4o",
    "DeepSeek-R1": "model/mt-eval/cot/deepseek-r1",
    "Llama 3.3": "model/mt-eval/zeroshot/llama3-3",
}
VOTERS = list(MODELS)[:4]

Row = dict[str, Any]
Key = tuple[str, str, str]
"""A translation's direction, system and source."""


@dataclass(frozen=True, slots=True)
class Translation:
    source: str
    text: str


def rows_of(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def key_of(row: Row) -> Key:
    system = row.get("setup_id", "").lower().replace(".", "-").replace("_", "-")
    return row["split"], system, f"{row['dataset']}/{row['orig_example_idx']}"


def read_translations(folder: Path) -> dict[Key, Translation]:
    sources = {key_of(row): row["src"] for path in folder.glob("inputs/*/*/*.jsonl") for row in rows_of(path)}
    translations = {}
    for row in (row for path in sorted(folder.glob("outputs/*/*/*.jsonl")) for row in rows_of(path)):
        direction, _, source = key = key_of(row)
        if row.get("output") and (direction, "", source) in sources:
            translations[key] = Translation(sources[direction, "", source], row["output"])
    return translations


def read_spans(folder: Path, name: str) -> dict[Key, list[Row]]:
    """Of the first rater, where there are several."""
    spans: dict[Key, list[Row]] = {}
    for row in sorted(
        rows_of(folder / "annotations" / name / "annotations.jsonl"), key=lambda row: row["annotator_group"]
    ):
        spans.setdefault(key_of(row), row["annotations"])
    return spans


def errors_in(text: str, spans: list[Row]) -> list[judge.MqmError]:
    errors = []
    for span in spans:
        start, end = span["start"], min(len(text), span["start"] + len(span["text"]))
        severity: Any = "major" if span["type"] == 0 else "minor"
        errors.append(judge.MqmError(span=text[start:end], start=start, end=end, severity=severity))
    return errors


def document_of(key: Key, translation: Translation) -> judge.Document:
    direction, system, doc = key
    source_lang, target_lang = direction.split("-")
    return judge.Document(
        source=translation.source,
        translation=translation.text,
        source_lang=source_lang,
        target_lang=target_lang,
        system=system,
        doc=f"{direction}/{doc}",
        segments=(judge.Segment("1", (0, len(translation.source)), (0, len(translation.text))),),
    )


def replaying(name: str, spans: dict[Key, list[Row]]) -> Callable[[judge.Document, judge.Window], list[judge.MqmError]]:
    def recorded(document: judge.Document, window: judge.Window) -> list[judge.MqmError]:
        direction, _, doc = document.doc.partition("/")
        return errors_in(document.translation, spans[direction, document.system, doc])

    recorded.__name__ = name
    return recorded


def write_ratings(path: Path, documents: list[judge.Document], people: list[list[Row]]) -> None:
    """As WMT's MQM table, which has a row for each error with its span marked in the text."""
    rows = []
    for document, spans in zip(documents, people, strict=True):
        text = document.translation
        marked: list[tuple[str, str]] = [
            (f"{text[: error.start]}<v>{error.span}</v>{text[error.end :]}", error.severity)
            for error in errors_in(text, spans)
        ]
        for target, severity in marked or [(text, "No-error")]:
            rows.append([document.system, document.doc, "1", "first", document.source, target, "Other", severity])
    columns = ["system", "doc", "seg_id", "rater", "source", "target", "category", "severity"]
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)


def mean_tau(run: judge.Run, ratings: list[judge.RatedSegment]) -> dict[str, float]:
    """Kendall's τ-b over all the translations of a direction, as the mean over directions."""
    people = {(each.system, each.doc): each.score for each in ratings}
    scores = run.rescored(weights="wmt").segment_scores
    scores["people"] = [people.get(key) for key in zip(scores["system"], scores["doc"], strict=True)]
    lengths = scores[scores["judge"] == VOTERS[0]].assign(
        judge="length", mqm=lambda rows: rows["translation"].str.len()
    )
    by_judge = pd.concat([scores, lengths]).groupby("judge", sort=False)
    return {
        str(name): statistics.fmean(
            rows["mqm"].corr(rows["people"], method="kendall") for _, rows in own.groupby("direction")
        )
        for name, own in by_judge
    }


def measure(data: Path, out: Path | None = None) -> tuple[judge.ResultFrame, dict[str, float]]:
    folder = data / "llm-spans"
    people = read_spans(folder, PEOPLE)
    recorded = {name: read_spans(folder, path) for name, path in MODELS.items()}
    translations = read_translations(folder)
    keys = [key for key in translations if key in people and all(key in spans for spans in recorded.values())]
    documents = [document_of(key, translations[key]) for key in keys]
    judges = {name: replaying(name, spans) for name, spans in recorded.items()}
    voters = judge.evaluate(documents, [judges.pop(name) for name in VOTERS], consensus=True)
    run = judge.open_runs([voters, judge.evaluate(documents, judges.values())])
    with tempfile.TemporaryDirectory() as scratch:
        ratings = Path(scratch, "ratings.csv")
        write_ratings(ratings, documents, [people[key] for key in keys])
        print(f"{len(documents):,} of {len(translations):,} translations have spans from people and from every model.")
        return judge.meta(run, human=ratings, rank_by="mpp_f1", out=out), mean_tau(run, judge.read_ratings(ratings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    result, taus = measure(arguments.data, arguments.out)
    for table in result.tables:
        print(table.markdown())
    print("Segment τ:", ", ".join(f"{name} {tau:.3f}" for name, tau in taus.items()))


if __name__ == "__main__":
    main()
