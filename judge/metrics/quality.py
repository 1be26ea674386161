"""sacrebleu's BLEU and chrF++, with each reference's n-grams counted once for all systems.

sacrebleu tokenises, computes BLEU from the counts and writes the signatures. Tests hold the scores equal to its own.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from judge.metrics.ngrams import Symbols, ngram_totals, reference_ngrams
from judge.metrics.tokenizers import BleuTokenizer, TokenizerName, chrf_characters, chrf_words, tokenizer_for

# The metrics' standard settings: Papineni et al. 2002, and Popović 2017.
_BLEU_ORDER = 4
_CHRF_CHARACTER_ORDER = 6
_CHRF_WORD_ORDER = 2
_CHRF_BETA = 2

# A row of statistics has three blocks: the output's n-grams, the reference's, and those that they share.
# Each block has one count for each of BLEU's orders, and then for each of chrF's.
_BLOCK_LENGTH = _BLEU_ORDER + _CHRF_CHARACTER_ORDER + _CHRF_WORD_ORDER
_BLEU_ORDERS = slice(0, _BLEU_ORDER)
_CHRF_ORDERS = slice(_BLEU_ORDER, _BLOCK_LENGTH)

_CACHED_REFERENCES = 2048
"""About the segments of a WMT test set, which each system goes through in turn."""


@dataclass(frozen=True, slots=True)
class _NgramCounts:
    """Each field has one count for each order."""

    in_output: Sequence[float]
    in_reference: Sequence[float]
    shared: Sequence[float]


def _counts_in(row: Sequence[float], orders: slice) -> _NgramCounts:
    blocks = [row[start : start + _BLOCK_LENGTH] for start in range(0, len(row), _BLOCK_LENGTH)]
    return _NgramCounts(*(block[orders] for block in blocks))


class _Comparer:
    """Compares outputs with one reference, in one kind of symbol: BLEU's tokens, or chrF's characters or words."""

    def __init__(self, reference: str, split: Callable[[str], Symbols], max_order: int) -> None:
        symbols = split(reference)
        self._split = split
        self._max_order = max_order
        self._ngrams = reference_ngrams(symbols, max_order)
        self._totals = ngram_totals(len(symbols), max_order)

    def compare(self, output: str) -> _NgramCounts:
        symbols = self._split(output)
        in_output = ngram_totals(len(symbols), self._max_order)
        return _NgramCounts(in_output, self._totals, self._ngrams.shared_with(symbols))


class Quality:
    """BLEU and chrF++ with one tokeniser. Both are functions of the sum of the segments' `statistics`."""

    def __init__(self, tokenizer: TokenizerName) -> None:
        # sacrebleu signs only once it has seen how many references a segment has.
        one_reference = [[""]]
        self._bleu = BLEU(tokenize=tokenizer, max_ngram_order=_BLEU_ORDER, references=one_reference)
        chrf = CHRF(_CHRF_CHARACTER_ORDER, _CHRF_WORD_ORDER, _CHRF_BETA, references=one_reference)
        self.signatures = {"bleu": str(self._bleu.get_signature()), "chrf": str(chrf.get_signature())}
        self._bleu_tokens = BleuTokenizer(tokenizer, self._bleu.tokenizer)
        self._comparers = lru_cache(_CACHED_REFERENCES)(self._new_comparers)

    def statistics(self, output: str, reference: str) -> list[float]:
        """One segment's counts, as a flat row that can be summed and resampled."""
        tokens, characters, words = (comparer.compare(output) for comparer in self._comparers(reference))
        return [
            *(*tokens.in_output, *_chrf_output_totals(characters), *_chrf_output_totals(words)),
            *(*tokens.in_reference, *characters.in_reference, *words.in_reference),
            *(*tokens.shared, *characters.shared, *words.shared),
        ]

    def bleu(self, sums: Sequence[float]) -> float:
        """From 0 to 100."""
        counts = _counts_in(sums, _BLEU_ORDERS)
        result = BLEU.compute_bleu(
            correct=list(map(round, counts.shared)),
            total=list(map(round, counts.in_output)),
            sys_len=round(counts.in_output[0]),
            ref_len=round(counts.in_reference[0]),
            smooth_method=self._bleu.smooth_method,
            max_ngram_order=_BLEU_ORDER,
        )
        return float(result.score)

    def chrf(self, sums: Sequence[float]) -> float:
        """From 0 to 100: the F-score of the mean precision and recall, over the orders that both sides have."""
        counts = _counts_in(sums, _CHRF_ORDERS)
        if not any(counts.shared):
            return 0.0
        precisions = []
        recalls = []
        for in_output, in_reference, shared in zip(counts.in_output, counts.in_reference, counts.shared, strict=True):
            if in_output and in_reference:
                precisions.append(shared / in_output)
                recalls.append(shared / in_reference)
        precision = sum(precisions) / len(precisions)
        recall = sum(recalls) / len(recalls)
        recall_weight = _CHRF_BETA**2
        f_score = (1 + recall_weight) * precision * recall / (recall_weight * precision + recall)
        return 100 * f_score

    def _new_comparers(self, reference: str) -> list[_Comparer]:
        return [
            _Comparer(reference, self._bleu_tokens, _BLEU_ORDER),
            _Comparer(reference, chrf_characters, _CHRF_CHARACTER_ORDER),
            _Comparer(reference, chrf_words, _CHRF_WORD_ORDER),
        ]


def _chrf_output_totals(counts: _NgramCounts) -> list[float]:
    """chrF does not hold an output's n-grams against it where the reference is too short to have any."""
    totals = zip(counts.in_output, counts.in_reference, strict=True)
    return [in_output if in_reference else 0 for in_output, in_reference in totals]


_quality_with = cache(Quality)


def quality_for(language: str, references: Iterable[str] = ()) -> Quality:
    """The metrics with the tokeniser that fits. Systems get the same object, and so share their references' counts."""
    return _quality_with(tokenizer_for(language, references))
