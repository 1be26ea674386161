"""What the rules find in one segment."""

from dataclasses import replace

import judge
from judge.judges import rules
from judge.settings import Settings
from judge.windows.plan import plan
from tests.samples import segmented


def errors_in(document):
    verdicts = rules.judge(plan(document, Settings()), "simplemma")
    return [error for verdict in verdicts for error in verdict.errors]


def found(source, target, language="de", terms=()):
    """The span and type of each error in a translation from English."""
    document = replace(segmented((source, target), languages=("en", language)), glossary=judge.Glossary(tuple(terms)))
    return [(error.span, error.type) for error in errors_in(document)]
