"""`report.html`: one file with the run's data, the script that shows it, and all that no decision can change."""

import base64
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import ChainableUndefined, Environment, PackageLoader, Template

from judge.assessments import Judgement
from judge.audits.sample import hides_judge
from judge.mqm import Judged
from judge.report.page_data import PageData
from judge.results.results import Results
from judge.runs.review_log import Review
from judge.runs.run import Run
from judge.tables.labels import mode_name
from judge.tables.table import MISSING, Table

# Browsers unpack only after the page has loaded. Below this a page is not packed, so that it is whole on loading.
_PACKED_FROM_BYTES = 1_000_000


def write_page(results: Results, tables: Sequence[Table], images: Mapping[str, bytes], path: Path) -> None:
    """`images` has PNGs by their captions."""
    if is_blind := hides_judge(results.run):
        results, tables, images = Results(_without_marks(results.run)), [], {}
    run = results.run
    data = PageData(results, is_blind)
    is_packed = len(data.content) >= _PACKED_FROM_BYTES
    pieces = _template().generate(
        run=run,
        results=results,
        index=data.index,
        # A document that was not read from a file has only its name.
        file_names=list(dict.fromkeys(data.files.get(each.file, each.doc) for each in run.documents)),
        source_count=len({(each.direction, each.doc) for each in run.documents}),
        rules_limits=_rules_limits(run),
        tables=tables,
        images=images,
        is_packed=is_packed,
        data=_base64(zlib.compress(data.content)) if is_packed else data.content.decode(),
        imports=dict(_modules()),
    )
    with path.open("wb") as file:
        file.writelines(map(str.encode, pieces))


@cache
def _template() -> Template:
    loader = PackageLoader("judge.report", "page")
    pages = Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=ChainableUndefined
    )
    pages.filters.update(base64=_base64, fixed=_fixed, mode_name=mode_name)
    pages.tests.update(known=_is_known)
    return pages.get_template("report.html")


def _without_marks(run: Run) -> Run:
    """What a blind reviewer must not see is not in her page at all. A decision would describe its error."""
    assessments = [
        replace(each, judgements=tuple(Judgement(one.window, Judged(())) for one in each.judgements))
        for each in run.assessments
    ]
    return replace(run, assessments=tuple(assessments), review=Review(), changes=None)


def _modules() -> Iterator[tuple[str, str]]:
    """The import map: the name by which each module is imported, and an address that holds its text."""
    for file in sorted(files("judge.report").joinpath("page").iterdir(), key=lambda each: each.name):
        if file.name.endswith(".js"):
            name = f"page/{file.name}"
            # A browser's stack traces then give the name, and not the whole address.
            script = file.read_bytes() + f"//# sourceURL={name}".encode()
            yield name, f"data:text/javascript;base64,{_base64(script)}"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _is_known(value: object) -> bool:
    return isinstance(value, int | float) and not math.isnan(value)


def _fixed(value: object, digits: int = 0) -> str:
    return f"{value:,.{digits}f}" if _is_known(value) else MISSING


def _rules_limits(run: Run) -> str | None:
    if all(record.signature.judge != "rules" for record in run.judge_records.values()):
        return None
    # Imported here, so that other runs do not wait for the rules to load.
    from judge.rules import LIMITS

    return LIMITS
