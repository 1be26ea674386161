"""The table of `judge check`."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.accounts import dollars
from judge.tables.table import Table, text


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckRow:
    """What one judge did with the bundled example. None is what could not be seen."""

    judge: str
    key_works: bool | None
    model_works: bool | None
    schema_works: bool | None
    windows: int
    judged: int
    errors_found: int
    errors_known: int
    longest_prompt_tokens: int | None
    covers_context: bool | None
    cache_hit: bool | None
    thinking_tokens: int | None
    """The mean of a window's reply."""
    latency_seconds: float | None
    """The median of a window's reply."""
    rpm: float | None
    tpm: float | None
    cost: float | None
    problem: str | None


def check_table(rows: Sequence[CheckRow]) -> Table:
    lines = [[row.judge, name, finding] for row in rows for name, finding in _findings(row).items()]
    notes = [f"{row.judge}: {row.problem}" for row in rows if row.problem]
    notes.append("So small an example shows that a judge works, and not how well: for that, see judge meta and probe.")
    return Table("check", "On the bundled example.", [text("Judge"), text("Check"), text("Result")], lines, notes, True)


def _findings(row: CheckRow) -> dict[str, str | None]:
    limits = [f"{limit:,.0f} {unit} a minute" for limit, unit in ((row.rpm, "requests"), (row.tpm, "tokens")) if limit]
    return {
        "Key": _either(row.key_works, "works", "refused"),
        "Model": _either(row.model_works, "answers", "not found"),
        "Schema": _either(row.schema_works, "kept", "not kept"),
        "Windows judged": f"{row.judged} of {row.windows}",
        "Known errors found": f"{row.errors_found} of {row.errors_known}",
        "Longest prompt read whole": _longest_prompt(row),
        "Prefix cache": _either(row.cache_hit, "hit", "no hit"),
        "Thinking tokens": None if row.thinking_tokens is None else f"{row.thinking_tokens:,} a reply",
        "Latency": None if row.latency_seconds is None else f"{row.latency_seconds:.1f} s",
        "Limits": ", ".join(limits) or ("not told" if row.model_works else None),
        "Cost": dollars(row.cost),
    }


def _either(flag: bool | None, yes: str, no: str) -> str | None:
    return None if flag is None else yes if flag else no


def _longest_prompt(row: CheckRow) -> str | None:
    if row.longest_prompt_tokens is None:
        return "none of those tried" if row.covers_context is False else None
    reach = "all that --context needs" if row.covers_context else "less than --context needs"
    return f"{row.longest_prompt_tokens:,} tokens, {reach}"
