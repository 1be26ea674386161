import numpy as np
import pytest
import sacrebleu
from hypothesis import given, strategies as st

from judge.metrics.quality import Quality

SENTENCES = "the bank rose today " * 20
MANY_CHARACTERS = "".join(map(chr, range(0x4E00, 0x5400)))
BITS = [
    "the ",
    "bank",
    " 1.5",
    ",",
    ".",
    "-\n",
    "3-",
    "\n",
    "貨幣",
    "。",
    "&amp;",
    "(a)",
    " ",
    "😀",
    "\u3000",
    "<skipped>",
    "—",
    SENTENCES,
]
TEXT = st.lists(st.sampled_from(BITS) | st.text(max_size=4), max_size=25).map("".join)
TOKENIZERS = ["13a", "zh", "char"]


@st.composite
def segments(draw):
    """An output and its reference, which start and end alike."""
    start, end = draw(TEXT), draw(TEXT)
    middle = draw(st.sampled_from(["", SENTENCES, MANY_CHARACTERS]))
    return start[:9] + draw(TEXT) + end, start + middle + end


def summed(quality, corpus):
    return np.sum([quality.statistics(output, reference) for output, reference in corpus], axis=0).tolist()


def score_by(metric, corpus):
    outputs, references = zip(*corpus, strict=True)
    return metric.corpus_score(outputs, [references]).score


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(corpus=st.lists(segments(), min_size=1, max_size=3))
def test_bleu_is_sacrebleus(tokenizer, corpus):
    quality = Quality(tokenizer)
    expected = score_by(sacrebleu.BLEU(tokenize=tokenizer), corpus)
    assert quality.bleu(summed(quality, corpus)) == pytest.approx(expected, rel=1e-12, abs=0)


@given(corpus=st.lists(segments(), min_size=1, max_size=3))
def test_chrf_is_sacrebleus(corpus):
    quality = Quality("13a")
    expected = score_by(sacrebleu.CHRF(word_order=2), corpus)
    assert quality.chrf(summed(quality, corpus)) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_the_signatures_are_sacrebleus(tokenizer):
    metrics = {"bleu": sacrebleu.BLEU(tokenize=tokenizer), "chrf": sacrebleu.CHRF(word_order=2)}
    for metric in metrics.values():
        metric.corpus_score(["An output."], [["A reference."]])
    assert Quality(tokenizer).signatures == {name: str(metric.get_signature()) for name, metric in metrics.items()}
