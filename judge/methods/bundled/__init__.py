"""The methods that `--method` knows by name. Each is the `METHOD` of a module here."""

import pkgutil
from importlib import import_module

from judge.methods.method import Method
from judge.problems import InputError

DEFAULT_METHOD = "fsp"


def bundled_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def bundled_method(name: str) -> Method:
    if name not in bundled_names():
        raise InputError(f"--method {name}: use one of {', '.join(bundled_names())}, or a .toml file.")
    method: Method = import_module(f"{__name__}.{name}").METHOD
    return method
