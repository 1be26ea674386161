"""Judges that make their errors up, in about the numbers that a model finds. They say nothing about quality."""

import random

import judge
from judge.mqm import MQM_TYPOLOGY, SEVERITIES, Judged
from tests.report.samples import assessment_of, run_from

KINDS = [(category, type) for category, types in MQM_TYPOLOGY.types.items() for type in types]
JUDGES = ("openai:gpt-4o-2024-08-06", "anthropic:claude-sonnet-4-5-20250929")


def run_by_stand_ins(documents, judges=JUDGES, most_errors=40):
    assessments = []
    for harshness, name in enumerate(judges, 1):
        for document in documents:
            draw = random.Random(f"{name} {document.id}")
            difficulty = random.Random(document.system).uniform(0.4, 1) * random.Random(document.doc).uniform(0.3, 1)
            count = round(most_errors * difficulty * harshness / len(judges))
            kinds = draw.choices(KINDS, [1 / rank**2 for rank in range(1, len(KINDS) + 1)], k=count)
            severities = draw.choices(SEVERITIES, [5, 4, 1], k=count)
            errors = tuple(
                judge.MqmError(
                    span=document.translation[at : at + 1],
                    start=at,
                    end=at + 1,
                    category=category,
                    type=type,
                    severity=severity,
                )
                for at, ((category, type), severity) in enumerate(zip(kinds, severities, strict=True))
            )
            assessments.append(assessment_of(name, document, Judged(errors)))
    return run_from(assessments)
