"""`report.html`: one file that holds the overview, the documents, and the script that shows them."""

import base64
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup
from pydantic_core import to_json

from judge.report.page_data import PageData, page_data
from judge.results.results import Results
from judge.runs.run import Run
from judge.tables.table import Table

# They are joined into one module. As it loads, each uses only those before it.
_SCRIPTS = {
    "model": ("lists", "texts", "data", "documents"),
    "review": ("storage", "decisions", "standing", "gate", "actions", "download"),
    "parts": ("elements", "wording", "direction", "address", "passage", "error"),
    "documents": ("filters", "filter_form", "list", "row", "document", "focus", "missed", "compare", "keys"),
    "overview": ("answer", "ranking", "scorecard", "history", "overview", "print"),
    "audit": ("checks", "marks", "window", "view", "keys"),
    "frame": ("review_bar", "start"),
}
_STYLES = ("base", "overview", "documents", "audit", "phone", "print")
# The script draws these itself, as decisions change them. They are shown as given only where it cannot run.
_LIVE_TABLES = ("summary", "scorecard", "review")
# Browsers unpack only after the page has loaded. Below this a page is not packed, so that it is whole on loading.
_PACKED_FROM_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class _Part:
    """The content of a script element that holds data."""

    type: str
    text: Markup


def write_page(results: Results, tables: Sequence[Table], images: Mapping[str, bytes], path: Path) -> None:
    """`images` has PNGs by their captions."""
    run = results.run
    scripts = [f"{folder}/{name}.js" for folder, names in _SCRIPTS.items() for name in names]
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(_asset("report.html"))
    data = page_data(results)
    pieces = template.generate(
        run=run,
        rules_notice=_rules_notice(run),
        audit=data.index.audit,
        tables=tables,
        live_tables=_LIVE_TABLES,
        images={caption: base64.b64encode(image).decode() for caption, image in images.items()},
        style=Markup("\n".join(_asset(f"style/{name}.css") for name in _STYLES)),
        script=Markup("\n".join(map(_asset, scripts))),
        parts=_parts(data),
    )
    with path.open("wb") as file:
        file.writelines(piece.encode() for piece in pieces)


def _asset(name: str) -> str:
    return files("judge.report").joinpath(f"page/{name}").read_text(encoding="utf-8")


def _parts(data: PageData) -> Iterator[_Part]:
    """The index, then each chunk."""
    contents = [to_json(each) for each in (data.index, *data.chunks)]
    is_large = sum(map(len, contents)) >= _PACKED_FROM_BYTES
    return map(_packed if is_large else _plain, contents)


def _plain(content: bytes) -> _Part:
    """JSON with no `<`, so that no text can end the script element or open a comment."""
    return _Part("application/json", Markup(content.replace(b"<", b"\\u003c").decode()))


def _packed(content: bytes) -> _Part:
    return _Part("application/zlib", Markup(base64.b64encode(zlib.compress(content)).decode()))


def _rules_notice(run: Run) -> str | None:
    if all(record.signature.judge != "rules" for record in run.judge_records.values()):
        return None
    # Imported here, so that other runs do not wait for the rules to load.
    from judge.rules import NOTICE

    return NOTICE
