"""What the rules find in one segment."""

from dataclasses import replace

import judge
from judge import rules
from judge.readers.units import Unit, join
from judge.rules.checks import DEFAULT_RULES
from judge.settings import Settings
from judge.windows.plan import plan
from tests.samples import segmented


def errors_in(document, settings=DEFAULT_RULES):
    verdicts = rules.judge(plan(document, Settings()), "simplemma", settings)
    return [error for verdict in verdicts for error in verdict.errors]


def found(source, target, language="de", terms=()):
    """The span and type of each error in a translation from English."""
    document = replace(segmented((source, target), languages=("en", language)), glossary=judge.Glossary(tuple(terms)))
    return [(error.span, error.type) for error in errors_in(document)]


def checks(source, target, language="de", settings=DEFAULT_RULES, terms=(), source_lang="en", **facts):
    """The name of the check behind each error in one unit."""
    return [error.check for error in errors_of_unit(source, target, language, settings, terms, source_lang, **facts)]


def errors_of_unit(source, target, language="de", settings=DEFAULT_RULES, terms=(), source_lang="en", **facts):
    document = join([Unit("1", source, target, **facts)], (source_lang, language), "0")
    return errors_in(replace(document, glossary=judge.Glossary(tuple(terms))), settings)
