"""Put a list of requests to one model."""

from collections.abc import Sequence
from typing import Any

from judge.engine.asking import Watch, ask
from judge.engine.jobs import Replied
from judge.evaluation.judging import account
from judge.judges.protocol import Request, Task
from judge.judges.specs import resolve
from judge.problems import InputError
from judge.settings import Settings


async def ask_model(
    name: str, requests: Sequence[Request], task: Task, settings: Settings, watch: Watch | None
) -> tuple[list[Any], dict[str, dict[str, Any]]]:
    """Each parsed reply, or None where there is none, and the model's account."""
    (spec,) = resolve([name], settings)
    if spec.provider == "rules":
        raise InputError("This job needs a language model, and rules is none. Name one, such as openai:gpt-4o.")
    asked = await ask([spec], {name: requests}, task, settings, watch)
    if asked.ended_by:
        raise asked.ended_by
    answers = asked.answers[name]
    values = [result.value if isinstance(result, Replied) else None for result in answers.results]
    return values, {name: account(answers.tally, answers.estimate, settings.dry_run)}
