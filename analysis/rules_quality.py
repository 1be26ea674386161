"""Measure the rules judge: on human references, on the real accidents of Track 2, and against people.

python analysis/rules_quality.py DATA      # DATA holds wmt25/track2 and mqm/
"""

import logging
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from wmt25_appendix import folders

import judge

ACCIDENTS = (
    ("stitch", "random", "2019/1"),
    ("organizers_gpt-4.1-nano", "noterm", "2016/7"),
    ("MeGuMa", "random", "2021/5"),
    ("MeGuMa", "random", "2024/9"),
)


def on_references(references: list[judge.Document]) -> None:
    errors = judge.evaluate(references).errors
    numbers = errors[errors["explanation"].str.match("The number|The source has")]
    print(f"{len(references)} references: {dict(Counter(errors['type']))}\n{len(numbers)} are about numbers:")
    by_doc = {document.doc: document for document in references}
    for row in numbers.to_dict("records"):
        side, start = ("translation", row["start"]) if row["span"] else ("source", row["source_start"])
        text = getattr(by_doc[row["doc"]], side)
        print(f"  {row['doc']}: {row['explanation']} {text[max(0, start - 25) : start + 25]!r}")


def on_outputs(outputs: list[judge.Document]) -> None:
    sources = list({document.doc: document for document in outputs}.values())
    empty = [replace(document, system="empty", translation="") for document in sources]
    copied = [replace(document, system="copy", translation=document.source) for document in sources]
    scores = judge.evaluate([*outputs, *empty, *copied], workers=2).scores
    mqm = scores.set_index(["system", "mode", "doc"])["mqm"]
    for system, mode, doc in ACCIDENTS:
        print(f"{system} {mode} {doc}: {mqm[system, mode, doc]:g}, Erlendur {mqm['Erlendur', mode, doc]:g}")
    worst = scores[~scores["system"].isin(["empty", "copy"])].groupby("doc")["mqm"].max()
    for name in ("empty", "copy"):
        margin = scores[scores["system"] == name].set_index("doc")["mqm"] - worst
        print(f"{name}: worse than every real translation of {(margin > 0).sum()} of {len(margin)} documents", end="")
        print(f" {margin[margin <= 0].to_dict()}" if (margin <= 0).any() else "")


def main(data: Path) -> None:
    logging.getLogger("judge").setLevel(logging.ERROR)
    systems, testset = folders(data)
    references = judge.read(testset, testset=testset)
    on_references(references)
    talks = judge.read(data / "mqm/mqm_ted_ende.tsv", systems="ref")
    for name, documents in (("Track 2 references", references), ("TED reference", talks)):
        print(f"\n{name}\n{judge.probe(documents, samples=100).tables[0].markdown()}")
    for ratings in sorted(data.glob("mqm/*.tsv*")):
        if "avg_seg_scores" not in ratings.name:
            run = judge.evaluate(judge.read(ratings), weights="wmt")
            print(f"{ratings.name}\n{judge.meta(run, human=ratings).tables[0].markdown()}")
    on_outputs(judge.read(systems, testset=testset))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
