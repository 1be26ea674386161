import pytest
import sacrebleu

from judge.metrics.corpus import corpora
from judge.problems import InputError
from tests.samples import prose

ONE_CHARACTER_CHANGED = [
    ("ja", "char", "今日は天気がとても良いです。", "今日は天気がとても悪いです。"),
    ("ko", "char", "오늘은 날씨가 좋습니다", "오늘은 날씨도 좋습니다"),
    ("th", "char", "วันนี้อากาศดีมาก", "วันนี้อากาศดีมาย"),
    ("yue", "zh", "今日天氣真係好好呀。", "今日天氣真係好差呀。"),
]


def row_of(language, output, reference):
    (corpus,) = corpora([prose("The weather is fine.", output, target_lang=language, reference=reference)])
    return corpus.row


@pytest.mark.parametrize(("language", "tokenizer", "reference", "output"), ONE_CHARACTER_CHANGED)
def test_one_changed_character_costs_only_part_of_bleu(language, tokenizer, reference, output):
    expected = sacrebleu.corpus_bleu([output], [[reference]], tokenize=tokenizer).score
    assert 40 < row_of(language, output, reference)["bleu"] == pytest.approx(expected)


@pytest.mark.parametrize(("language", "tokenizer", "reference", "output"), ONE_CHARACTER_CHANGED)
def test_the_signature_names_the_tokenizer(language, tokenizer, reference, output):
    assert f"|tok:{tokenizer}|" in row_of(language, output, reference)["bleu_signature"]


def test_two_documents_of_one_name_are_refused():
    with pytest.raises(InputError, match="named translation/default/ende/0"):
        corpora([prose("One.", "Eins."), prose("Two.", "Zwei.")])
