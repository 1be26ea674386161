"""Flags that several commands share. None stands for the library's default."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import judge as library

if TYPE_CHECKING:
    from judge.documents import Document

Judges = Annotated[
    list[str] | None,
    Parameter(
        help="PROVIDER:MODEL, rules (the default), rules+MODEL or a name from judge.toml. Repeatable. The providers "
        "are openai, anthropic, gemini, openrouter, azure, ollama, vllm and local."
    ),
]
Json = Annotated[bool, Parameter(help="Print a list of rows as JSON.")]
Format = Literal["xlsx", "csv", "tsv", "mtme", "xliff", "pearmut", "sarif", "junit", "notes"]


@dataclass(frozen=True)
class Flags:
    def keywords(self) -> dict[str, Any]:
        """The same settings for the command's function."""
        return asdict(self)


def keywords_of(*groups: Flags, **more: object) -> dict[str, Any]:
    return {name: value for group in groups for name, value in group.keywords().items()} | more


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class InputFlags(Flags):
    source: Path | None = None
    """The original, or a folder of them, for translations that do not hold it."""
    testset: Path | None = None
    """The folder of a WMT25 or WMT26 Terminology test set."""
    glossary: Path | None = None
    """A term base: CSV, TSV, XLSX, TBX or JSON."""
    source_lang: str | None = None
    """A tag or a name, where the file has none."""
    target_lang: str | None = None
    """A tag or a name, where the file has none or several."""
    system: list[str] | None = None
    """Only this system. Repeatable."""
    mode: list[str] | None = None
    """Only this terminology mode. Repeatable."""
    domain: list[str] | None = None
    """Only this domain. Repeatable."""
    name: str | None = None
    """The system's name in the results, for input that has one system."""
    skip_bad_rows: bool = False
    """Go on past a malformed row and list it. Its segment is left out for every system."""
    input_format: Annotated[str | None, Parameter(name="--format")] = None
    """Where the suffix does not say: text, markdown, html, subtitles, lines, xliff, tmx, po, json, arb, yaml,
    properties, android, strings, xcstrings, table, jsonl, wmt-xml, ratings or sgml."""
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
        keywords = {renamed.get(name, name): value for name, value in self.keywords().items()}
        return library.read(inputs, reference=reference, **keywords)


@Parameter(name="*", group="Method")
@dataclass(frozen=True, kw_only=True)
class MethodFlags(Flags):
    method: str | None = None
    """What a model is asked: fsp (the default), wmt25, segment, esa, lqa, or a TOML file."""
    window: int | None = None
    """Sentences or segments in a window. Default: 3."""
    no_gaps: bool = False
    """No windows for source that has no translation."""
    no_terms: bool = False
    """Show the judge no glossary."""
    document_terms: bool = False
    """Show every window all the terms of its document."""
    prompt: Path | None = None
    """A Jinja template in the place of the built-in prompt."""
    instructions: Path | None = None
    """A style guide or brief for the judge."""
    repeats: int | None = None
    """Samples of each window. Default: 1."""

    def keywords(self) -> dict[str, Any]:
        values = asdict(self)
        return {"gaps": not values.pop("no_gaps"), "terms": not values.pop("no_terms"), **values}


@Parameter(name="*", group="Scoring")
@dataclass(frozen=True, kw_only=True)
class ScoringFlags(Flags):
    weights: str | None = None
    """paper (1,5,10, a new run's default), wmt, council (1,5,25), or MINOR,MAJOR,CRITICAL."""
    aggregate: Literal["mean", "rrwa"] | None = None
    """How repeats are joined: the mean, or GEMBA-MQM V2's reciprocal-rank weighted mean."""
    fail_above: float | None = None
    """Exit with 4 above this penalty for each 1,000 source words."""
    fail_on: Literal["minor", "major", "critical"] | None = None
    """Exit with 4 on any error of this severity or worse."""


@Parameter(name="*", group="Scoring")
@dataclass(frozen=True, kw_only=True)
class ConsensusFlags:
    consensus: bool = False
    """Add a judge that has the errors which half of the others found, and at least two. It alone decides the gate."""
    votes: int | None = None
    """The same, for the errors that so many judges found."""

    @property
    def votes_needed(self) -> bool | int:
        return self.consensus if self.votes is None else self.votes


@Parameter(name="*", group="Calls")
@dataclass(frozen=True, kw_only=True)
class CallFlags(Flags):
    dry_run: bool = False
    """Send nothing. Print the calls, tokens and dollars."""
    max_cost: float | None = None
    """A hard cap in dollars on what this command spends."""
    batch: bool = False
    """Use the provider's batch service: half the price, within 24 hours."""
    flex: bool = False
    """Use the flex tier where a model has one: half the price with prefix caching on top, and slower."""
    timeout: float | None = None
    """The deadline of each call, in seconds. Default: 1200."""
    offline: bool = False
    """Use only the cache."""
    cache: Path | None = None
    """The cache's folder. Default: $JUDGE_CACHE, else cache/."""
    concurrency: int | None = None
    """Calls in flight for each judge. Default: 32."""
    rpm: int | None = None
    """Requests a minute for each judge. Default: just under the provider's limit."""
    tpm: int | None = None
    """Tokens a minute for each judge. Default: just under the provider's limit."""
    workers: int = min(4, os.cpu_count() or 1)
    """Processes that lay out windows and apply the rules. Default: one for each core, up to 4."""
    context: int | None = None
    """The most tokens of source and translation in one prompt. Default: 10000."""
    base_url: str | None = None
    """A compatible endpoint. It gets no key unless --api-key-env names one."""
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    config: Path | None = None
    """The file of named judges. Default: judge.toml."""
    lemmatizer: Annotated[Literal["simplemma", "stanza"] | None, Parameter(group="Method")] = None
    """Where lemmas come from. Default: simplemma."""
    seed: Annotated[int | None, Parameter(group="Method")] = None
    """For resampling and random draws. Default: 0."""
