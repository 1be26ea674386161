from pathlib import Path

import judge as library
from judge.cli.options import Json


def check(
    *,
    judge: list[str],
    max_cost: float | None = None,
    context: int | None = None,
    flex: bool = False,
    timeout: float | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    config: Path | None = None,
    json: Json = False,
) -> int:
    """Try a judge on the bundled example, for a few cents: key, model, schema, context, cache, latency and limits.

    Args:
        judge: As for judge run. Repeatable.
        max_cost: A hard cap in dollars on what this command spends.
        context: The --context whose longest prompt is tried. Default: 10000.
        flex: Use the flex tier where a model has one.
        timeout: The deadline of each call, in seconds.
        base_url: A compatible endpoint. It gets no key unless --api-key-env names one.
        api_key_env: The environment variable that holds the key.
        config: The file of named judges. Default: judge.toml.
    """
    from judge.cli.outcome import show_result
    from judge.cli.progress import progress

    with progress() as watch:
        result = library.check(
            judge,
            watch=watch,
            max_cost=max_cost,
            context=context,
            flex=flex,
            timeout=timeout,
            base_url=base_url,
            api_key_env=api_key_env,
            config=config,
        )
    return show_result(result, json)
