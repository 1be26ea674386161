"""Gather rows into documents, where each row says whose it is, in which languages and of which domain."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

# A hyphen separates the two in `en-de_DE`, where the underscore is inside a tag. Without one it can be an underscore.
_PAIR_SEPARATORS = (re.compile(r"\s*(?:->|→|>)\s*"), re.compile("-"), re.compile("_"))
_TWO_CODES = re.compile(r"([a-z]{2})([a-z]{2})", re.IGNORECASE)
_LONGEST_PAIR = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedUnit:
    unit: Unit
    system: str
    doc: str
    pair: LanguagePair
    domain: str = ""


@lru_cache(maxsize=1024)
def pair_in(text: str) -> LanguagePair | None:
    """The languages of `en-de_DE`, `en-pt-BR`, `en→de` or `ende`."""
    if len(text) > _LONGEST_PAIR:
        return None
    halves = [(text[: cut.start()], text[cut.end() :]) for each in _PAIR_SEPARATORS for cut in each.finditer(text)]
    if codes := _TWO_CODES.fullmatch(text):
        halves.append((codes[1], codes[2]))
    for one, other in halves:
        source, target = languages.recognise(one), languages.recognise(other)
        if source and target:
            return LanguagePair(source, target)
    return None


def chosen_pairs(
    offered: Sequence[LanguagePair], options: ReadOptions, place: object
) -> dict[LanguagePair, LanguagePair]:
    """Those that `--source-lang` and `--target-lang` choose, each with the variants that the flags add."""
    distinct = list(dict.fromkeys(offered))
    chosen = [pair for pair in distinct if _fits(pair.source, options.source_lang)]
    chosen = [pair for pair in chosen if _fits(pair.target, options.target_lang)]
    if distinct and not chosen:
        raise InputError(
            f"{place}: nothing is in the languages of --source-lang and --target-lang (found: {_listed(distinct)})."
        )
    if others := [pair for pair in distinct if pair not in chosen]:
        log.warning("%s: leaving out %s, as the flags choose other languages.", place, _listed(others))
    return {pair: options.pair(place, *pair) for pair in chosen}


def _fits(language: str, wanted: str | None) -> bool:
    return wanted is None or (languages.same(language, wanted) and not languages.are_rivals(language, wanted))


def _listed(pairs: Sequence[LanguagePair]) -> str:
    return ", ".join(f"{pair.source}→{pair.target}" for pair in pairs)


def documents_of(rows: Sequence[NamedUnit], options: ReadOptions, place: object) -> list[Document]:
    """One for each system, language pair and doc. A doc whose rows have several domains gives one for each."""
    pairs = chosen_pairs([row.pair for row in rows], options, place)
    chosen = [row for row in rows if row.pair in pairs]
    domains_by_doc: dict[tuple[LanguagePair, str], set[str]] = defaultdict(set)
    for row in chosen:
        if row.domain:
            domains_by_doc[pairs[row.pair], row.doc].add(row.domain)

    units_by_name: dict[tuple[str, LanguagePair, str, str], list[Unit]] = defaultdict(list)
    for row in chosen:
        pair = pairs[row.pair]
        domains = domains_by_doc[pair, row.doc]
        if len(domains) > 1:
            doc, domain = "/".join(filter(None, (row.doc, row.domain))), row.domain
        else:
            doc, domain = row.doc, next(iter(domains), "")
        units_by_name[row.system, pair, doc, domain].append(row.unit)
    return [
        replace(join(_without_blank_references(units), pair, doc, system), domain=domain)
        for (system, pair, doc, domain), units in units_by_name.items()
    ]


def _without_blank_references(units: list[Unit]) -> list[Unit]:
    """A column that is empty throughout a document is no reference to score against."""
    if any(unit.reference for unit in units):
        return units
    return [unit if unit.reference is None else replace(unit, reference=None) for unit in units]
