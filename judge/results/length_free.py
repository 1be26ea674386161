"""The agreement of two judges that the documents' lengths and sources do not explain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge.assessments import Assessment
from judge.stats.agreement import pearson
from judge.stats.resampling import DECIMALS, Array

# With fewer scores to spare, a correlation is near 1 or -1 whatever the judges do.
_LEAST_FREEDOM = 3
# What is left of scores that length and source explain wholly is rounding, of about this share of their size.
_ROUNDING = 1e-9


def length_free_pearson(
    assessments: Sequence[Assessment], one: Sequence[float], other: Sequence[float]
) -> float | None:
    """The partial correlation of two judges' scores for these documents. None where too little is left of them.

    Any judge finds more errors in more windows, and in a harder source. So each score is taken less its source's mean
    over the systems, and less what the numbers of windows and characters predict.
    """
    documents = [each.document for each in assessments]
    windows = np.array([len(each.judgements) for each in assessments], dtype=float)
    lengths = [windows, [len(each.source) for each in documents], [len(each.translation) for each in documents]]
    _, sources = np.unique([f"{each.direction}/{each.doc}" for each in documents], return_inverse=True)
    if 2 * (sources.max() + 1) > len(documents):
        # Most sources have one translation, so their means would explain everything.
        sources = np.zeros_like(sources)
    # A sum over more windows varies more, and one runaway document would otherwise decide the result.
    weights = 1 / windows
    predictors = np.column_stack([_centred(np.array(each, dtype=float), sources, weights) for each in lengths])
    scores = np.column_stack([_centred(np.array(each, dtype=float), sources, weights) for each in (one, other)])
    coefficients, _, rank, _ = np.linalg.lstsq(predictors, scores, rcond=_ROUNDING)
    left = scores - predictors @ coefficients
    is_explained = np.abs(left).max(axis=0) <= _ROUNDING * np.abs([one, other]).max(axis=1)
    if len(documents) - (sources.max() + 1) - rank < _LEAST_FREEDOM or is_explained.any():
        return None
    return pearson(left[:, 0].tolist(), left[:, 1].tolist())


def _centred(values: Array, groups: NDArray[np.intp], weights: Array) -> Array:
    """Less their group's weighted mean, and scaled for weighted least squares."""
    means = np.bincount(groups, values * weights) / np.bincount(groups, weights)
    return np.asarray(np.round(values - means[groups], DECIMALS) * np.sqrt(weights))
