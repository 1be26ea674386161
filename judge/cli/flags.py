"""Flags that several commands share. None stands for the library's default."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

import judge as library
from judge.exports import FORMATS
from judge.mqm import Severity
from judge.options import CallOptions, LemmatizerName, MethodOptions, Options, ScoringOptions

if TYPE_CHECKING:
    from judge.documents import Document

# `--help` has the groups in this order, after the arguments.
_GROUP_NAMES = ("Most used", "Options", "Input", "Scoring", "Rankings", "Method", "Calls")
GROUPS = {name: Group(name, sort_key=order) for order, name in enumerate(_GROUP_NAMES)}
USUAL = Parameter(group=GROUPS["Most used"])

Judges = Annotated[
    list[str] | None,
    USUAL,
    Parameter(
        help="PROVIDER:MODEL, rules (the default), rules+MODEL or a name from judge.toml. Repeatable. The providers "
        "are openai, anthropic, gemini, openrouter, azure, ollama, vllm and local."
    ),
]
Json = Annotated[bool, Parameter(help="Print a list of rows as JSON.")]
Formats = Annotated[list[str] | None, Parameter(choices=list(FORMATS))]


def keywords_of(*groups: Options, **more: object) -> dict[str, Any]:
    """The same settings for the command's function."""
    return {name: value for group in groups for name, value in asdict(group).items()} | more


@Parameter(name="*", group=GROUPS["Input"])
@dataclass(frozen=True, kw_only=True)
class InputFlags(Options):
    source: Annotated[Path | None, USUAL] = None
    """The original, or a folder of them, for translations that do not hold it."""
    testset: Path | None = None
    """The folder of a WMT25 or WMT26 Terminology test set."""
    glossary: Annotated[Path | None, USUAL] = None
    """A term base: CSV, TSV, XLSX, TBX or JSON."""
    source_lang: Annotated[str | None, USUAL] = None
    """A tag or a name, where the file has none."""
    target_lang: Annotated[str | None, USUAL] = None
    """A tag or a name, where the file has none or several."""
    system: list[str] | None = None
    """Only this system. Repeatable."""
    mode: list[str] | None = None
    """Only this terminology mode. Repeatable."""
    domain: list[str] | None = None
    """Only this domain. Repeatable."""
    ignore: Annotated[list[str] | None, USUAL] = None
    """Leave out a file, a key or a section: NAME, FILE#NAME or re:PATTERN. Repeatable."""
    name: str | None = None
    """The system's name in the results, for input that has one system."""
    skip_bad_rows: bool = False
    """Go on past a malformed row and list it. Its segment is left out for every system."""
    input_format: Annotated[str | None, Parameter(name="--format")] = None
    """Where the suffix does not say: text, markdown, html, subtitles, lines, xliff, tmx, po, json, arb, yaml,
    properties, android, strings, stringsdict, xcstrings, fluent, resx, qt, table, jsonl, wmt-xml, ratings or sgml."""
    encoding: str | None = None
    """For files that are not Unicode, such as cp1252, big5 or gb18030."""
    doc_ids: Path | None = None
    """For parallel lines: a file with each line's document."""
    source_column: str | None = None
    """The column or JSON key of the source."""
    target_column: str | None = None
    """The column or JSON key of the translation."""
    id_column: str | None = None
    """The column or JSON key of the segment id."""
    doc_column: str | None = None
    """The column or JSON key of the document."""

    def read(self, inputs: list[Path], reference: Path | None = None) -> "list[Document]":
        renamed = {"system": "systems", "mode": "modes", "domain": "domains", "input_format": "format"}
        keywords = {renamed.get(name, name): value for name, value in asdict(self).items()}
        return library.read(inputs, reference=reference, **keywords)


@Parameter(name="*", group=GROUPS["Method"])
@dataclass(frozen=True, kw_only=True)
class MethodFlags(MethodOptions):
    method: str | None = None
    """What a model is asked: fsp (the default), wmt25, segment, esa, lqa, or a TOML file."""
    gaps: Annotated[bool | None, Parameter(negative="--no-gaps")] = None
    terms: Annotated[bool | None, Parameter(negative="--no-terms")] = None


@Parameter(name="*", group=GROUPS["Scoring"])
@dataclass(frozen=True, kw_only=True)
class ScoringFlags(ScoringOptions):
    fail_on: Annotated[Severity | None, USUAL] = None


@Parameter(name="*", group=GROUPS["Scoring"])
@dataclass(frozen=True, kw_only=True)
class ConsensusFlags:
    consensus: bool = False
    """Add a judge that has the errors which half of the others found, and at least two. It alone decides the gate."""
    votes: int | None = None
    """The same, for the errors that so many judges found."""

    @property
    def votes_needed(self) -> bool | int:
        return self.consensus if self.votes is None else self.votes


@Parameter(name="*", group=GROUPS["Calls"])
@dataclass(frozen=True, kw_only=True)
class CallFlags(CallOptions):
    dry_run: Annotated[bool, USUAL] = False
    max_cost: Annotated[float | None, USUAL] = None
    workers: int = min(4, os.cpu_count() or 1)
    lemmatizer: Annotated[LemmatizerName | None, Parameter(group=GROUPS["Method"])] = None
    seed: Annotated[int | None, Parameter(group=GROUPS["Method"])] = None


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class CheckFlags(Options):
    max_cost: float | None = None
    """A hard cap in dollars on what this command spends."""
    context: int | None = None
    """The --context whose longest prompt is tried. Default: 10000."""
    flex: bool = False
    """Use the flex tier where a model has one."""
    timeout: float | None = None
    """The deadline of each call, in seconds."""
    base_url: str | None = None
    """A compatible endpoint. It gets no key unless --api-key-env names one."""
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    config: Path | None = None
    """The file of named judges. Default: judge.toml."""
