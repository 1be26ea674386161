from pathlib import Path

import msgfmt_oracle
import pytest

import judge
from judge.documents import PluralForm
from judge.readers.units import Unit, join
from tests.rules.findings import errors_in

RUSSIAN = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
TWO_FORMS = "nplurals=2; plural=n != 1;"


def in_po(language, rule, *forms):
    entry = "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    Path("app.po").write_text(
        f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: {rule}\\n"\n\n'
        f'#, c-format\nmsgid "One seat"\nmsgid_plural "%d seats"\n{entry}',
        encoding="utf-8",
    )
    (document,) = judge.read("app.po")
    return [(error.check, error.severity) for error in errors_in(document)]


def by_category(language, **forms):
    units = [
        Unit(form, "One seat" if form == "one" else "%d seats", text, plural=PluralForm("seats", form))
        for form, text in forms.items()
    ]
    return [error.explanation for error in errors_in(join(units, ("en", language), "0"))]


def test_a_form_that_also_serves_21_may_have_the_count_that_its_source_lacks():
    assert in_po("ru", RUSSIAN, "%d место", "%d места", "%d мест") == []


def test_a_form_that_also_serves_21_needs_the_count():
    assert in_po("ru", RUSSIAN, "Одно место", "%d места", "%d мест") == [("placeholder", "major")]


def test_a_form_for_one_number_can_say_it_in_words():
    assert (
        by_category("ar", zero="لا مقاعد", one="مقعد", two="مقعدان", few="%d مقاعد", many="%d مقعدًا", other="%d مقعد")
        == []
    )


def test_a_po_entry_needs_as_many_forms_as_its_header_says():
    assert in_po("ru", RUSSIAN, "%d место", "%d места") == [("plural-forms", "major")]


def test_a_form_that_is_never_shown_is_minor():
    assert in_po("de", TWO_FORMS, "Ein Platz", "%d Plätze", "%d Plätze") == [("plural-forms", "minor")]


@pytest.mark.parametrize("rule", [TWO_FORMS, "nplurals=2; plural=n;", "nplurals=2; plural=n/0;", ""])
def test_a_header_that_does_not_fit_the_language_is_an_error(rule):
    assert ("plural-forms", "major") in in_po("ru", rule, "%d место", "%d места")


def test_a_missing_category_is_named_with_its_numbers():
    assert by_category("pl", one="Miejsce", many="%d miejsc", other="%d miejsca") == [
        'A plural form is missing ("few", for 2, 3, 4…).'
    ]


def test_a_language_that_does_not_inflect_after_numbers_needs_one_form():
    assert by_category("tr", other="%d koltuk") == []


def test_every_mutation_that_msgfmt_rejects_is_flagged(program, tmp_path):
    program("msgfmt")
    outcomes = msgfmt_oracle.outcomes(count=150, seed=1, folder=tmp_path)
    assert len(outcomes) > 50
    assert [each.text for each in outcomes if not each.is_flagged] == []
