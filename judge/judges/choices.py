"""From what a user names to judges."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from judge.judges.checked import CheckedJudge
from judge.judges.combined import PREFIX, CombinedJudge
from judge.judges.config import Config, read_config
from judge.judges.function import FunctionJudge, JudgeFunction, function_name
from judge.judges.llm import LlmJudge
from judge.judges.protocol import Judge
from judge.judges.rules_judge import RulesJudge
from judge.problems import InputError
from judge.providers import registry
from judge.providers.entries import ModelEntry, build_model
from judge.providers.models import Model
from judge.rules.checks import RulesSettings
from judge.settings import Settings

JudgeChoice = str | Judge | JudgeFunction
JudgeChoices = JudgeChoice | Iterable[JudgeChoice]


def choose_judges(choices: JudgeChoices | None, settings: Settings, for_markdown: bool = False) -> list[Judge]:
    """With no choice, the rules. What is given twice counts once."""
    given = _listed(choices)
    config = read_config(settings.config)
    judges: dict[str, Judge] = {}
    for position, choice in enumerate(given or [RulesJudge.name]):
        if choice in given[:position]:
            continue
        judge = _judge(choice, config, settings, taken=judges.keys() | {c for c in given if isinstance(c, str)})
        if isinstance(judge, LlmJudge) and isinstance(choice, str):
            judge = _with_plain_checks(judge, config.rules, settings, for_markdown)
        if isinstance(judge, RulesJudge) and any(each != choice for each in given):
            judge = replace(judge, is_alone=False)
        if judges.setdefault(judge.name, judge) is not judge:
            raise InputError(f"Two judges are named {judge.name}. Give each its own name.")
    return list(judges.values())


def _listed(choices: JudgeChoices | None) -> list[JudgeChoice]:
    if choices is None:
        return []
    if isinstance(choices, str | Judge) or callable(choices) or not isinstance(choices, Iterable):
        return [choices]
    return list(choices)


def choose_model(name: str, settings: Settings) -> Model:
    """For the jobs that only a language model can do."""
    if not isinstance(name, str):
        raise InputError(f"This job needs a language model's name, such as openai:gpt-5.4, and got {name!r:.60}.")
    if name == RulesJudge.name:
        raise InputError("This job needs a language model, and rules is none. Name one, such as openai:gpt-5.4.")
    return _model(name, read_config(settings.config).judges, settings)


def _judge(choice: JudgeChoice, config: Config, settings: Settings, taken: set[str]) -> Judge:
    if isinstance(choice, str):
        return _named_judge(choice, config, settings)
    if isinstance(choice, type):
        raise InputError(f"The judge {choice.__name__} is a class. Give an instance: {choice.__name__}(...).")
    if isinstance(choice, LlmJudge | RulesJudge | FunctionJudge):
        return choice
    if isinstance(choice, Judge):
        if not isinstance(choice.name, str) or not choice.name:
            raise InputError(f"The name of the judge {type(choice).__name__} is {choice.name!r:.60}. Give it text.")
        return CheckedJudge(choice)
    if not callable(choice):
        raise InputError(f"{choice!r:.60} is not a judge. Give a name, a function or a judge.Judge.")
    return FunctionJudge(choice, _free_name(function_name(choice), taken))


def _named_judge(name: str, config: Config, settings: Settings) -> Judge:
    rules = replace(config.rules, style=True) if settings.delivery else config.rules
    is_entry = name in config.judges
    if name == RulesJudge.name and not is_entry:
        return RulesJudge(settings=rules)
    if name.startswith(PREFIX) and not is_entry:
        model = LlmJudge(_model(name.removeprefix(PREFIX), config.judges, settings))
        return CombinedJudge(name, RulesJudge(is_alone=False, settings=rules), model)
    return LlmJudge(_model(name, config.judges, settings))


def _with_plain_checks(model: LlmJudge, rules: RulesSettings, settings: Settings, for_markdown: bool) -> Judge:
    """A model sees a segment's tags apart from its text, cannot render Markdown, and skims over code."""
    checks = ["tag"] if settings.delivery else []
    if for_markdown and not settings.as_wmt25:
        checks += ["code", "rendering"]
    if not checks:
        return model
    regraded = tuple(f"rules.{check}={rules.checks[check]}" for check in checks if check in rules.checks)
    return CombinedJudge(model.name, RulesJudge(is_alone=False, settings=rules.only(checks)), model, regraded)


def _free_name(name: str, taken: set[str]) -> str:
    """Closures and lambdas share their names."""
    candidates = (name, *(f"{name} #{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _model(name: str, entries: Mapping[str, ModelEntry], settings: Settings) -> Model:
    entry = entries.get(name) or ModelEntry.from_name(name)
    if entry is None and settings.base_url and name and name.partition(":")[0] not in registry.SERVICES:
        entry = ModelEntry(model=name)
    if entry is None:
        providers = ", ".join(f"{provider}:MODEL" for provider in registry.SERVICES)
        own = f" ({', '.join(entries)})" if entries else ""
        raise InputError(f"{name!r} is not a judge. Use rules, {providers} or a name from judge.toml{own}.")
    if "context" in settings.given:
        entry = entry.model_copy(update={"context": settings.context})
    return build_model(name, entry, settings, settings.method_context, sampling=settings.repeats > 1)
