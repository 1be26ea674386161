"""HTML and XML tags, BBCode and Phrase's tags: which there are, and how they nest."""

import re
from collections.abc import Sequence

from judge.rules.stretches import Fault
from judge.rules.syntax.tokens import Mismatch, Token

_TAG = re.compile(
    r"""
      < (?P<closes>/)? (?P<name>[A-Za-z][\w:.-]{0,40}|\d{1,3}) (?P<attributes>\s[^<>]{0,2000}?)? (?P<alone>/)? >
    | \[ (?P<closes_bb>/)? (?P<bb>b|i|u|s|url|color|size|quote|code) (?:=[^\[\]]{1,300})? \]
    | \{ (?P<opens_phrase>\d{1,4}|[biu_^]{1,4}) >
    | < (?P<closes_phrase>\d{1,4}|[biu_^]{1,4}) \}
    """,
    re.VERBOSE,
)
# Any other word in angle brackets, such as <file>, may be text to translate.
_HTML = re.compile(r"a|b|i|u|p|br|hr|em|strong|span|div|code|li|ul|ol|img|sub|sup|h\d|\d+", re.IGNORECASE)
_VOID = {"br", "hr", "img", "input", "wbr"}
# How XLIFF's halves of a pair are described where the file has no code for them.
_HALF = re.compile(r'<(?:(?P<opens>bx|bpt|sc)|ex|ept|ec) (?:id|startRef)="(?P<id>[^"]*)"')


def find(text: str, other_side: str = "") -> list[Token]:
    """Attributes are left out, as they may be translated. A name is a tag's if either side closes it."""
    matches = list(_TAG.finditer(text))
    both = [*matches, *_TAG.finditer(other_side)] if matches else []
    closed = {(match["name"] or match["bb"]).lower() for match in both if match["closes"] or match["closes_bb"]}
    return [_token(match) for match in matches if _is_markup(match, closed)]


def _is_markup(match: re.Match[str], closed: set[str]) -> bool:
    name = match["name"] or match["bb"]
    if name is None or name.lower() in closed or match["alone"]:
        return True
    return not match["bb"] and (bool(_HTML.fullmatch(name)) or "=" in (match["attributes"] or ""))


def _token(match: re.Match[str]) -> Token:
    written = match[0]
    if name := match["name"]:
        is_alone = match["alone"] and name.lower() not in _VOID
        written = f"<{match['closes'] or ''}{name.lower() if _HTML.fullmatch(name) else name}{'/' if is_alone else ''}>"
    elif match["bb"]:
        written = f"[{match['closes_bb'] or ''}{match['bb']}]"
    return Token(written, written, match.span(), "tag", is_counted=True)


def taken_out(tags: Sequence[str]) -> list[Token]:
    """Those that a reader lists beside the text."""
    return [Token(tag, tag, None, "tag", is_counted=True) for tag in tags]


def compare(wanted: Sequence[Token], given: Sequence[Token]) -> Mismatch:
    return Mismatch.between(wanted, given) or nesting(wanted, given)


def nesting(wanted: Sequence[Token], given: Sequence[Token]) -> Mismatch:
    if _first_misplaced(wanted) is None and (misplaced := _first_misplaced(given)):
        explanation = f"The tag {misplaced.written} is out of order, so the tags do not nest as in the source."
        return Mismatch(faults=[Fault("tag", explanation, misplaced.span)])
    return Mismatch()


def _first_misplaced(tags: Sequence[Token]) -> Token | None:
    """The first closing tag that does not close the innermost open one, or else one that is left open."""
    halves = [(token, half) for token in tags if (half := _half(token.written))]
    paired = {name for _, (name, opens) in halves if not opens}
    still_open: list[tuple[str, Token]] = []
    for token, (name, opens) in halves:
        if opens and name in paired:
            still_open.append((name, token))
        elif not opens and (not still_open or still_open.pop()[0] != name):
            return token
    return still_open[0][1] if still_open else None


def _half(written: str) -> tuple[str, bool] | None:
    """The name of its pair, and whether it opens that."""
    if described := _HALF.match(written):
        return described["id"], bool(described["opens"])
    match = _TAG.fullmatch(written)
    if match is None or match["alone"]:
        return None
    name = match["name"] or match["bb"] or match["opens_phrase"] or match["closes_phrase"]
    return name, not (match["closes"] or match["closes_bb"] or match["closes_phrase"])
