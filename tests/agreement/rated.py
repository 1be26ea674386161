"""Ratings made from arrays, and judges whose agreement with them is known."""

import numpy as np

import judge
from judge.agreement.scorers import Opinion, Scorer
from judge.agreement.standings import meta_evaluation
from judge.readers.ratings.rated_segments import RatedSegment
from tests.samples import write

HEADER = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
RATINGS = HEADER + (
    "good\ttalk\t1\tr1\tIt has 12 legs.\tEs hat 12 Beine.\tNo-error\tNo-error\n"
    "bad\ttalk\t1\tr1\tIt has 12 legs.\tEs hat <v>21</v> Beine.\tAccuracy/Mistranslation\tMajor\n"
    "ref\ttalk\t1\tr1\tIt has 12 legs.\tEs hat 13 Beine.\tNo-error\tNo-error\n"
)


def rated_file(segments=12):
    """System `a` has a wrong word in every sixth segment, `b` in every third and `c` in every second."""
    rows = []
    for system, every in ("a", 6), ("b", 3), ("c", 2):
        for id in range(1, segments + 1):
            word, error = ("<v>FALSCH</v>", "Accuracy\tMajor") if id % every == 0 else ("Wasser", "No-error\tNo-error")
            rows.append(f"{system}\ttalk\t{id}\tr1\tPump {id} moves water.\tPumpe {id} fördert {word}.\t{error}\n")
    return write("rated_ende.tsv", HEADER + "".join(rows))


def rows_by_judge(*runs, **keywords):
    return {row["judge"]: row for row in judge.meta(list(runs), **keywords).json_rows}


def evaluation_of(people, lengths=None, seed=0, **judges):
    """Each array is (systems, segments) of penalties, and NaN in `people` is unrated."""
    lengths = np.ones(people.shape, dtype=int) if lengths is None else lengths
    cells = [cell for cell in np.ndindex(people.shape) if not np.isnan(people[cell])]
    ratings = [
        RatedSegment(f"s{row}", "", str(column), "x", "y" * lengths[row, column], penalty=float(people[row, column]))
        for row, column in cells
    ]
    scorers = [
        Scorer(name, dict(enumerate(ratings)), {n: Opinion(float(scores[cell]), None) for n, cell in enumerate(cells)})
        for name, scores in judges.items()
    ]
    return meta_evaluation(ratings, scorers, "acc_eq", seed)


def measure_of(people, judged, name):
    return evaluation_of(people, mine=judged).standings[0].measures[name]
