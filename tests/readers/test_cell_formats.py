from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

import judge
from tests.rules.findings import errors_in

DAY = date(2025, 3, 5)
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


def read(source, value, format):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Texts", 0)
    sheet["B2"], sheet["C2"], sheet["B3"], sheet["C3"] = "en", "de", source, value
    sheet["C3"].number_format = format
    book.save("a.xlsx")
    [document] = judge.read("a.xlsx")
    return document


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (0.15, "0%", "15%"),
        (0.155, r"0.0\ %", "15.5 %"),
        (15, '0"%"', "15%"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (1.5, "0.0#", "1.5"),
        (-1234567, "#,##0", "-1,234,567"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0;[Red]-0", "-5"),
        (42, "00000", "00042"),
        (125550123, "(000) 000-0000", "125550123"),
        (1500000, '0.0,,"M"', "1.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (5, 'General" kg"', "5 kg"),
        (0.1 + 0.2, "General", "0.3"),
        (5, "@", "5"),
        (1.5, "# ?/?", "1.5"),
        ("0.15", "0%", "0.15"),
        (DAY, "dd.mm.yyyy", "05.03.2025"),
        (DAY, "d-mmm-yy", "5-Mar-25"),
        (DAY, r"[$-407]dddd\,\ d\.\ mmmm\ yyyy;@", "2025-03-05"),
        (DAY, 'yyyy"年"m"月"d"日"', "2025年3月5日"),
        (DAY, "[$-409]dddd, mmmm d", "Wednesday, March 5"),
        (DAY, 'ggge"年"m"月"d"日"', "2025-03-05"),
        (DAY, "[$-F800]dddd, mmmm dd, yyyy", "2025-03-05"),
        (DAY, "[$-1070409]d/m/yyyy", "2025-03-05"),
        (DAY, "[$-10409]d/m/yyyy", "5/3/2025"),
        (time(14, 7), "h:mm A/P", "14:07:00"),
        (time(0, 7, 3, 500000), "mm:ss.0", "00:07:03.500000"),
        (12, "[DBNum1]0.0", "12"),
        (-5, "[<-9]0.0;0.00", "-5"),
        (5, "[$€-x-euro2] 0.00", "€ 5.00"),
        (DAY, "mm-dd-yy", "2025-03-05"),
        (datetime(2025, 3, 5, 14, 7), "m/d/yyyy hh:mm", "3/5/2025 14:07"),
        (time(14, 7), "h:mm AM/PM", "2:07 PM"),
        (timedelta(hours=6, minutes=5), "[h]:mm:ss", "6:05:00"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, format, text):
    assert read("x", value, format).translation == text


def test_the_separators_of_a_number_cell_are_not_the_translators():
    assert errors_in(read("1,500", 1500, "#,##0")) == []
