"""Print our metrics beside the published ones, and time them against a plain loop.

python analysis/wmt25_metrics.py DATA [--no-timing]

DATA holds wmt25/ (track1, track2 and published/, with the organisers' two score_dict files) and wmt21/.
"""

import json
import math
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

import pandas as pd
import sacrebleu
from wmt25_appendix import folders

import judge
from judge.evaluation.blocking import wait_for
from judge.metrics.corpus import corpora
from judge.metrics.tagged import score_tagged, window_overlaps
from judge.readers import wmt21
from judge.settings import Settings
from judge.stats.agreement import kendall
from judge.stats.rankings import pareto_ranks
from judge.studies.scoring import score
from judge.windows.lemmas import lemmatizer

KEYS = ["system", "mode", "direction"]
METRICS = {
    "bleu": "bleu4",
    "chrf": "chrf2++",
    "proper_term_accuracy": "proper_term_success_rate",
    "random_term_accuracy": "random_term_success_rate",
}
WMT21 = {
    "BLEU": 45.339,
    "exact match": 0.8590,
    "window overlap 2": 0.2969,
    "window overlap 3": 0.2907,
    "1 − TERm": 0.5976,
}


def points(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """Every metric from 0 to 100."""
    return pd.DataFrame(rows).set_index(KEYS)[list(METRICS)].astype(float) * [1, 1, 100, 100]


def published(data: Path, track: str) -> pd.DataFrame:
    content = json.loads((data / f"wmt25/published/{track}_score_dict.json").read_text(encoding="utf-8"))
    return points(
        [
            {"system": system, "mode": mode, "direction": direction if len(direction) == 4 else f"en{direction}"}
            | {ours: figures.get(theirs) for ours, theirs in METRICS.items()}
            for direction, modes in content.items()
            for mode, systems in modes.items()
            for system, figures in systems.items()
            if figures
        ]
    )


def documents(data: Path, track: str) -> list[judge.Document]:
    systems, testset = folders(data, track)
    return judge.read(systems, testset=testset)


def pareto(scores: pd.DataFrame) -> dict[int, list[str]]:
    proper = scores[scores.index.get_level_values("mode") == "proper"][["chrf", "proper_term_accuracy"]].dropna()
    systems = proper.groupby("system")
    ranks = pareto_ranks(systems.mean()[systems.size() == systems.size().max()])
    return {rank: [str(name) for name in ranks.index[ranks == rank]] for rank in (1, 2, 3)}


def compare(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    both = ours.join(theirs.add_suffix(" published"), how="inner")
    print(both[[name for metric in METRICS for name in (metric, f"{metric} published")]].round(2).to_string())
    print(f"{len(both)} of our {len(ours)} rows are published.")
    for metric in METRICS:
        pair = both[[metric, f"{metric} published"]].dropna()
        gaps = pair[metric] - pair[f"{metric} published"]
        tau = kendall(pair[metric].tolist(), pair[f"{metric} published"].tolist())
        print(f"  {metric}: mean difference {gaps.mean():+.4f}, largest {gaps.abs().max():.4f}, τ {tau and tau[0]:.3f}")
    print(f"  Pareto ranks, ours: {pareto(ours)}\n  Pareto ranks, published: {pareto(theirs)}\n")


def plain_loop(translations: Sequence[judge.Document]) -> pd.DataFrame:
    """The baseline: sacrebleu and `str.count` for each system, with nothing shared."""
    groups: dict[tuple[str, str, str], list[judge.Document]] = {}
    for each in translations:
        groups.setdefault((each.system, each.mode, each.direction), []).append(each)
    rows = []
    for key, group in groups.items():
        outputs, references = [each.translation for each in group], [[each.reference or "" for each in group]]
        row: dict[str, Any] = dict(zip(KEYS, key, strict=True))
        row["bleu"] = sacrebleu.corpus_bleu(outputs, references, tokenize="zh" if key[2] == "enzh" else "13a").score
        row["chrf"] = sacrebleu.corpus_chrf(outputs, references, word_order=2).score
        for name in ("proper", "random"):
            shares = []
            for each in group:
                source, output, reference = (
                    t.strip().lower() for t in (each.source, each.translation, each.reference or "")
                )
                for term in (each.glossary if name == "proper" else each.random_glossary).terms:
                    text = term.source.strip().lower()
                    if text and (wanted := source.count(text)):
                        renderings = [rendering.strip().lower() for rendering in term.renderings]
                        if any(rendering in reference for rendering in renderings):
                            shares.append(min(1, sum(map(output.count, renderings)) / wanted))
            row[f"{name}_term_accuracy"] = sum(shares) / len(shares)
        rows.append(row)
    return points(rows)


def misplaced_overlap(output: Sequence[str], reference: wmt21.TaggedSegment, size: int) -> float:
    """Window overlap with each term where the organisers' script puts it.

    That is at the first occurrence of its words in the segment, and for a term of two words at the second alone.
    """
    lemmas, shares = lemmatizer("simplemma", "fr"), []
    for term in reference.terms:
        start, last = (reference.tokens.index(reference.tokens[place]) for place in (term.start, term.end - 1))
        start = start if last - start > 1 else last
        moved = [*reference.tokens[:start], *reference.tokens[term.start : term.end], *reference.tokens[last + 1 :]]
        texts = (lemmas(output), lemmas(moved)) if term.inflected else (output, moved)
        shares += window_overlaps(*texts, [replace(term, start=start, end=start + term.end - term.start)], size)
    return sum(shares) / len(shares) if shares else 0.0


def wmt21_figures(data: Path) -> pd.DataFrame:
    """Ours beside the published, and two variants that explain the differences."""
    output, reference, source = (
        data / "wmt21" / name for name in ("en-fr.dev.txt.truecased.sgm", "dev.en-fr.fr.sgm", "dev.en-fr.en.sgm")
    )
    outputs, references = wmt21.parallel(output, reference, None)
    tokens, segments = [outputs.segments[key].tokens for key in references.segments], list(references.segments.values())
    bleu = corpora(judge.read(output, source=source, reference=reference))[0].row["bleu"]
    columns = {"published": list(WMT21.values())}
    for name, lemmas in (("ours", lemmatizer("simplemma", "fr")), ("ours, no lemmas", lambda words: words)):
        found = score_tagged(tokens, segments, lemmas)
        columns[name] = [bleu, found.exact_match or 0, *found.window_overlap.values(), found.one_minus_term]
        print(f"{name}: {found.by_surface} by surface, {found.by_lemma} by lemma, {len(found.missed)} missed")
    unweighted = [replace(segment, terms=()) for segment in segments]
    print("published: 759 by surface, 15 by lemma, 127 missed")
    print(f"1 − TER with no term weight: {score_tagged(tokens, unweighted, lambda words: words).one_minus_term:.4f}")
    misplaced = [sum(map(misplaced_overlap, tokens, segments, repeat(size))) / len(tokens) for size in (2, 3)]
    columns["ours, their term positions"] = [math.nan, math.nan, *misplaced, math.nan]
    return pd.DataFrame(columns, index=list(WMT21))


def main(data: Path, timing: bool) -> None:
    print("Track 2")
    translations, start = documents(data, "track2"), time.perf_counter()
    ours = points([corpus.row for corpus in corpora(translations)])
    seconds = time.perf_counter() - start
    compare(ours, published(data, "track2"))
    if timing:
        start = time.perf_counter()
        wait_for(score(translations, Settings()))
        everything, start = time.perf_counter() - start, time.perf_counter()
        gap = (plain_loop(translations) - ours).abs().to_numpy().max()
        plain = time.perf_counter() - start
        print(f"Plain loop {plain:.1f} s, ours {seconds:.1f} s: {plain / seconds:.1f}×, differing by {gap:.1e}.")
        print(f"Again, with consistency and the term lists, which the loop lacks: {everything:.1f} s.\n")
    print("Track 1")
    compare(points([corpus.row for corpus in corpora(documents(data, "track1"))]), published(data, "track1"))
    print("WMT21")
    print(wmt21_figures(data).round(4).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--no-timing" not in sys.argv) if len(sys.argv) > 1 else sys.exit(__doc__)
