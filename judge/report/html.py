"""`report.html`: one file that holds the overview, the documents, and the script that shows them."""

import base64
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup
from pydantic_core import to_json

from judge.report.page_data import page_data
from judge.report.table import Table
from judge.runs.run import Run
from judge.runs.writing import write_files

# Each uses only those before it, as it loads.
_SCRIPTS = ("data.js", "elements.js", "decisions.js", "document.js", "page.js")


def write_page(run: Run, tables: Sequence[Table], images: Mapping[str, bytes], path: Path) -> None:
    """`images` has PNGs by their captions."""
    data = page_data(run)
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(_asset("report.html"))
    parts = template.generate(
        run=run,
        rules_notice=_rules_notice(run),
        tables=tables,
        images={caption: base64.b64encode(image).decode() for caption, image in images.items()},
        style=Markup(_asset("report.css")),
        script=Markup("\n".join(_asset(name) for name in _SCRIPTS)),
        index=_script_text(data.index),
        chunks=(_script_text(chunk) for chunk in data.chunks),
    )
    write_files({path: (part.encode() for part in parts)})


def _asset(name: str) -> str:
    return (files("judge.report") / "page" / name).read_text(encoding="utf-8")


def _script_text(value: object) -> Markup:
    """JSON with no `<`, so that no text can end the script element or open a comment."""
    return Markup(to_json(value).replace(b"<", b"\\u003c").decode())


def _rules_notice(run: Run) -> str | None:
    if all(record.signature.judge != "rules" for record in run.judge_records.values()):
        return None
    # Imported here, so that other runs do not wait for the rules to load.
    from judge.judges.rules import NOTICE

    return NOTICE
