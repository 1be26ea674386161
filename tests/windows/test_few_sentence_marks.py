"""Sentences in scripts and texts that mark few of them, and full stops that end none."""

import random

import pytest

import judge
from judge.windows.sentences import sentences

ENGLISH = [
    "The ferry leaves the old pier at sunrise.",
    "Buy your ticket before you go on board.",
    "Children must stay with an adult at all times.",
    "Life jackets are kept under every seat.",
    "Smoking is not allowed anywhere on the boat.",
    "The crossing takes longer when the wind is strong.",
    "Food and drinks are sold on the upper deck.",
    "Take all your bags with you when you leave.",
    "The last boat comes back before it gets dark.",
]
CLAUSES = {
    "th": "เรือข้ามฟากออกจากท่าเก่าตอนพระอาทิตย์ขึ้น|กรุณาซื้อตั๋วก่อนที่จะขึ้นเรือ|เด็กต้องอยู่กับผู้ใหญ่ตลอดเวลาการเดินทาง|เสื้อชูชีพเก็บอยู่ใต้ที่นั่งทุกที่|ห้ามสูบบุหรี่ในทุกบริเวณบนเรือลำนี้|การข้ามฟากจะใช้เวลานานขึ้นเมื่อลมแรง|อาหารและเครื่องดื่มมีขายที่ดาดฟ้าชั้นบน|นำกระเป๋าทั้งหมดติดตัวไปเมื่อลงจากเรือ|เรือเที่ยวสุดท้ายจะกลับมาก่อนฟ้ามืด",
    "zh": "渡轮在日出时从旧码头出发|请在上船之前买好船票|儿童必须始终由成年人陪同|救生衣放在每个座位下面|船上任何地方都不准吸烟|风大的时候航程会更长一些|上层甲板有食物和饮料出售|下船时请带走所有的行李|末班船会在天黑之前返回",
    "de": "die Fähre verlässt den alten Steg bei Sonnenaufgang|kaufen Sie Ihr Ticket bevor Sie an Bord gehen|Kinder müssen stets bei einem Erwachsenen bleiben|Schwimmwesten liegen unter jedem Sitz bereit|Rauchen ist nirgends auf dem ganzen Boot erlaubt|die Überfahrt dauert bei starkem Wind etwas länger|Speisen und Getränke gibt es auf dem Oberdeck|nehmen Sie beim Aussteigen all Ihre Taschen mit|das letzte Boot kommt vor der Dunkelheit zurück",
}


def paragraphs(language, orders):
    clauses, joint, end = CLAUSES[language].split("|"), *(("，", "。") if language == "zh" else (" ", ""))
    return "\n\n".join(joint.join(clauses[index] for index in order) + end for order in orders)


def english(orders):
    return "\n\n".join(" ".join(ENGLISH[index] for index in order) for order in orders)


def judged(source, translation, source_lang, target_lang):
    document = judge.Document(source=source, translation=translation, source_lang=source_lang, target_lang=target_lang)
    return judge.evaluate([document], "rules")


def gaps(run):
    return [judgement.window for judgement in run.assessments[0].judgements if judgement.window.gap]


@pytest.mark.parametrize("language", CLAUSES)
def test_nine_sentences_without_a_full_stop_between_them_have_no_error(language):
    texts = english([range(9)]), paragraphs(language, [range(9)])
    assert judged(*texts, "en", language).errors.empty
    assert judged(*reversed(texts), language, "en").errors.empty


@pytest.mark.parametrize("language", CLAUSES)
@pytest.mark.parametrize("first_lost", [0, 3, 6])
def test_three_of_them_taken_out_are_an_omission(language, first_lost):
    kept = [index for index in range(9) if not first_lost <= index < first_lost + 3]
    run = judged(english([range(9)]), paragraphs(language, [kept]), "en", language)
    assert set(run.errors["type"]) == {"omission"}


@pytest.mark.parametrize("language", ["th", "zh"])
def test_many_such_paragraphs_have_no_gap(language):
    draw = random.Random(1)
    orders = [draw.sample(range(9), draw.randint(2, 9)) for _ in range(20)]
    assert gaps(judged(english(orders), paragraphs(language, orders), "en", language)) == []
    assert gaps(judged(paragraphs(language, orders), english(orders), language, "en")) == []


def test_one_such_paragraph_among_ordinary_ones_has_no_gap():
    source = " ".join(f"Boat {number} was checked again in dock {number + 40}." for number in range(30))
    translation = " ".join(f"Boot {number} wurde in Dock {number + 40} erneut geprüft." for number in range(30))
    run = judged(f"{source}\n\n{english([range(9)])}", f"{translation}\n\n{paragraphs('de', [range(9)])}", "en", "de")
    assert gaps(run) == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", ["Im 19. Jahrhundert kam er in den 4. Stock. ", "Die 2. Fähre fuhr am 30. Tag. ", "Sein 80. Fest kam."]),
        (
            "de",
            ["Er kam auf Platz 3. ", "Niemand klatschte. ", "Es waren 25. ", "Die Leute gingen 1990. ", "Regen fiel."],
        ),
        ("tr", ["Bu 2. Cihan Harbi idi. ", "Herkes gitti."]),
        ("en", ["We were 25. ", "People left."]),
        ("km", ["ខ្ញុំទៅ។ ", "អ្នកមក។"]),
        ("my", ["သွားမည်။ ", "လာမည်။"]),
        ("en", ["**Mind the gap.** ", "It is wide."]),
    ],
)
def test_where_sentences_end(language, expected):
    text = "".join(expected)
    assert [text[slice(*span)] for span in sentences(text, language)] == expected


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        ("th", "It opened in 2019.", "เปิดเมื่อปี 2562", "เปิดเมื่อปี 2563"),
        ("de", "It opened in B.E. 2562.", "Es öffnete 2019.", "Es öffnete 2018."),
        ("ja", "It opened in 2023.", "令和5年に開業した。", "令和15年に開業した。"),
        ("ja", "It opened in 2019.", "令和元年に開業した。", "平成30年に開業した。"),
        ("ja", "It opened in 2020.", "令和二年に開業した。", "令和三年に開業した。"),
        ("zh-TW", "It opened in 2019.", "於民國108年開幕。", "於民國109年開幕。"),
        ("fa", "It opened on 15 March 2027.", "در ۲۴ اسفند ۱۴۰۵ باز شد.", "در ۲۴ اسفند ۱۴۰۱ باز شد."),
        ("ar", "It opened in 2019.", "افتتح عام 1440 هـ.", "افتتح عام 1430 هـ."),
        (
            "de",
            "We added i18n to 12 tools.",
            "Wir haben 12 Werkzeuge internationalisiert.",
            "Wir haben 21 internationalisiert.",
        ),
        ("de", "Oven 18 is out. Oven 18 is hot.", "Oven 18 ist da. Er ist heiß.", "Oven 18 ist da. Oven 19 ist heiß."),
    ],
)
def test_a_year_of_another_calendar_is_the_same_year_and_a_name_is_no_number(language, source, right, wrong):
    assert judged(source, right, "en", language).errors.empty
    assert "number" in set(judged(source, wrong, "en", language).errors["check"])
