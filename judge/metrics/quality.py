"""sacrebleu's BLEU and chrF++, with each reference's statistics shared between systems.

sacrebleu tokenises, scores and signs. Only the counting is done here, and tests hold it equal to sacrebleu's.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

from judge import languages
from judge.metrics.ngrams import Ids, Ngrams
from judge.windows.words import code_points

_SHORT = 150
"""Characters. Below this, sacrebleu's own counting is as fast."""


class _Spacing(dict[int, str]):
    """A `str.translate` table that sets Chinese characters apart."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = f" {character} " if TokenizerZh._is_chinese_char(character) else character
        return self[code]


class Quality:
    """Both metrics for one target language. A segment's statistics are BLEU's 10 numbers, then chrF's 24."""

    def __init__(self, chinese: bool) -> None:
        self._bleu: Any = BLEU(tokenize="zh" if chinese else "13a", force=True)
        self._chrf: Any = CHRF(word_order=2)
        self._bleu.num_refs = self._chrf.num_refs = 1
        self._spacing = _Spacing() if chinese else None
        split = self._bleu.tokenizer._post_tokenizer
        # Both tokenisers work within words, and a corpus has few different ones.
        self._split: Callable[[str], list[str]] = lambda text: split(text).split()
        self._bleu_word = lru_cache(2**18)(lambda word: self._split(f" {word} "))
        self._chrf_word = lru_cache(2**18)(self._chrf._remove_punctuation)
        self._reference = lru_cache(2048)(self._prepare)

    @property
    def signatures(self) -> dict[str, str]:
        return {"bleu": str(self._bleu.get_signature()), "chrf": str(self._chrf.get_signature())}

    def bleu(self, sums: Sequence[float]) -> float:
        return float(self._bleu._compute_score_from_stats(list(sums[:10])).score)

    def chrf(self, sums: Sequence[float]) -> float:
        return float(self._chrf._compute_f_score(list(sums[10:])))

    def statistics(self, output: str, reference: str) -> list[int]:
        return self._reference(reference)(output)

    def _prepare(self, reference: str) -> Callable[[str], list[int]]:
        if len(reference) >= _SHORT:
            try:
                return self._sorting(reference)
            except OverflowError:
                pass
        metrics = (self._bleu, self._chrf)
        known = [metric._extract_reference_info([metric._preprocess_segment(reference)]) for metric in metrics]
        return lambda output: [
            count
            for metric, info in zip(metrics, known, strict=True)
            for count in metric._compute_segment_statistics(metric._preprocess_segment(output), info)
        ]

    def _sorting(self, reference: str) -> Callable[[str], list[int]]:
        alphabet = np.unique(code_points("".join(reference.split())))

        def characters(text: str) -> Ids:
            codes = code_points("".join(text.split()))
            places = alphabet.searchsorted(codes)
            return np.where(np.append(alphabet, 0xFFFFFFFF)[places] == codes, places + 1, 0)

        encoders = [(_numbered(self._tokens, reference), 4), (characters, 6), (_numbered(self._words, reference), 2)]
        counters = [(encode, Ngrams(encode(reference), order)) for encode, order in encoders]

        def compare(output: str) -> list[int]:
            tokens, letters, words = (ngrams.compare(encode(output)) for encode, ngrams in counters)
            bleu = [*tokens[0][:2], *(shared for _, _, shared in tokens), *(given for given, _, _ in tokens)]
            return bleu + [
                n for given, wanted, shared in letters + words for n in (given if wanted else 0, wanted, shared)
            ]

        return compare

    def _words(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._chrf_word, text.split())))

    def _tokens(self, text: str) -> list[str]:
        if self._spacing is None:
            text = text.rstrip().replace("<skipped>", "").replace("-\n", "")
            for entity, character in (("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")):
                text = text.replace(entity, character)
            return list(chain.from_iterable(map(self._bleu_word, text.split())))
        # This tokeniser puts no space around the text, so its first and last words are treated apart.
        spaced = text.strip().translate(self._spacing)
        words = spaced.split()
        if len(words) < 2:
            return self._split(spaced)
        first = self._split((" " if spaced[0] == " " else "") + words[0] + " ")
        last = self._split(" " + words[-1] + (" " if spaced[-1] == " " else ""))
        return [*first, *chain.from_iterable(map(self._bleu_word, words[1:-1])), *last]


def _numbered(split: Callable[[str], list[str]], reference: str) -> Callable[[str], Ids]:
    vocabulary = {word: number for number, word in enumerate(dict.fromkeys(split(reference)), 1)}
    return lambda text: np.fromiter(map(vocabulary.get, split(text), repeat(0)), dtype=np.int64)


@cache
def _shared(chinese: bool) -> Quality:
    return Quality(chinese)


def quality_for(language: str) -> Quality:
    return _shared(languages.base(language) == "zh")
