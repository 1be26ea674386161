"""A workbook's numbers and dates as their cells show them (ECMA-376, 18.8.30 and 18.8.31), with English separators."""

import datetime
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal, localcontext

from babel.dates import format_datetime
from babel.numbers import format_decimal

from judge.readers.markup import children, descendants, parse_xml

# Those that a file names by number alone. The others depend on the reader's country, as the short date does.
_BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    **dict.fromkeys(("37", "38", "41"), "#,##0;(#,##0)"),
    **dict.fromkeys(("39", "40", "43"), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys(("5", "6", "42"), "$#,##0;($#,##0)"),
    **dict.fromkeys(("7", "8", "44"), "$#,##0.00;($#,##0.00)"),
    "45": "mm:ss",
}
_SECTION = re.compile(r'(?:\A|;)((?:"[^"]*"|\\.|[^;])*)')
# Quoted text, an escaped character; and what shows nothing: padding, a colour, the locale of English.
_LITERAL = r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|[_*].|\[(?:[a-z]{3,7}|\$-1?0?409|\$-en-US)\]'
_NUMBER_TOKEN = re.compile(
    rf"{_LITERAL}|\[\$(?P<currency>[^\]-]*)[^\]]*\]|(?P<code>\.?[0#?][0#?,.]*(?:E[+-]0+)?|General|%)", re.IGNORECASE
)
_DATE_TOKEN = re.compile(rf"(?P<code>AM/PM|y+|m+|d+|h+|s+)|{_LITERAL}", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z0#?\[]")
"""Outside a token, these belong to a code that is not read, such as a condition or an era."""
_MOST_DIGITS = 1000
"""More than a float and its format can have between them."""


def formats_by_sheet(parts: Mapping[str, bytes], place: object) -> dict[str, dict[str, str]]:
    """The format of each cell that has one, by a reference such as `B2`. `parts` are the workbook's files."""
    if "xl/styles.xml" not in parts:
        return {}
    names = ("styles.xml", "workbook.xml", "_rels/workbook.xml.rels")
    styles, book, links = (parse_xml(parts[f"xl/{name}"], place) for name in names)
    own = (each for group in children(styles, "numFmts") for each in children(group))
    codes = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    ids = (each.get("numFmtId", "") for group in children(styles, "cellXfs") for each in children(group))
    by_style = {str(index): codes[id] for index, id in enumerate(ids) if id in codes}
    files = {link.get("Id"): posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in children(links)}
    formats = {}
    for sheet in descendants(book, "sheet") if by_style else ():
        link = next((str(value) for name, value in sheet.attrib.items() if str(name).endswith("}id")), "")
        cells = descendants(parse_xml(parts[files[link]], place), "c")
        styled = ((cell.get("r", ""), cell.get("s", "0")) for cell in cells)
        formats[sheet.get("name", "")] = {cell: by_style[style] for cell, style in styled if style in by_style}
    return formats


def shown(value: object, format: str) -> str:
    """With no format, or one that is not read, a number has all its digits and a date is as in ISO 8601."""
    # A code that is not read is refused, by us or by Babel.
    with suppress(ValueError, ArithmeticError):
        if format and isinstance(value, int | float) and not isinstance(value, bool):
            return _number(value, format)
        if format and isinstance(value, datetime.date | datetime.time):
            return _date(value, _SECTION.findall(format)[0])
    if isinstance(value, float):
        # Excel keeps 15 digits. Further ones are noise from binary fractions.
        return f"{value:.15g}"
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def _codes(pattern: re.Pattern[str], section: str) -> list[str]:
    """Raises `ValueError` if one is left unread."""
    if _CODE.search(pattern.sub("", section)):
        raise ValueError(section)
    return [token["code"].lower() for token in pattern.finditer(section) if token["code"]]


def _filled(pattern: re.Pattern[str], section: str, texts: list[str]) -> str:
    """`texts` has one for each code."""

    def text_of(token: re.Match[str]) -> str:
        return texts.pop(0) if token["code"] else "".join(token.groups(""))

    return pattern.sub(text_of, section).strip()


def _number(value: float, format: str) -> str:
    """A format has sections for a positive number, a negative one, zero and text."""
    sections = [each for each in _SECTION.findall(format) if "@" not in each] or ["General"]
    index = 1 if value < 0 else 2 if value == 0 else 0
    sign, section = ("", sections[index]) if index < len(sections) else ("-" * (value < 0), sections[0])
    # A condition in one section decides when the others apply, so all must be read.
    codes = {each: _codes(_NUMBER_TOKEN, each) for each in sections}[section]
    if len(codes) - codes.count("%") > 1:
        raise ValueError(f"{section} is a fraction or a mask")
    number = Decimal(shown(float(abs(value)), "")) * 100 ** codes.count("%")
    return sign + _filled(_NUMBER_TOKEN, section, [code if code == "%" else _digits(number, code) for code in codes])


def _digits(number: Decimal, code: str) -> str:
    if code == "general":
        return shown(float(number), "")
    if number == 0 and "0" not in code:
        return ""
    # Each comma at the end stands for a thousand.
    pattern = code.rstrip(",")
    with localcontext(rounding=ROUND_HALF_UP, prec=_MOST_DIGITS):
        scaled = number / 1000 ** (len(code) - len(pattern))
        return format_decimal(scaled, pattern.replace("?", "#").upper(), locale="en")


def _date(value: datetime.date | datetime.time, section: str) -> str:
    codes = _codes(_DATE_TOKEN, section)
    moment = datetime.datetime.combine(datetime.date.today(), value) if isinstance(value, datetime.time) else value
    neighbours = zip(["", *codes], codes, [*codes[1:], ""], strict=False)
    fields = [_cldr_field(code, "h" in before or "s" in after, "am/pm" in codes) for before, code, after in neighbours]
    return _filled(_DATE_TOKEN, section, [format_datetime(moment, field, locale="en") for field in fields])


def _cldr_field(code: str, is_in_time: bool, has_am_pm: bool) -> str:
    match code[0]:
        case "a":
            return "a"
        case "y":
            return "yyyy" if len(code) > 2 else "yy"
        case "m" if len(code) > 2 or not is_in_time:
            return code[:5].upper()
        case "d" if len(code) > 2:
            return "E" * len(code[:4])
        case "h" if not has_am_pm:
            return code[:2].upper()
    return code[:2]
