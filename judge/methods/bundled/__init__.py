"""The methods that `--method` knows by name. Each is the `METHOD` of a module here."""

import pkgutil
from importlib import import_module

from judge.methods.method import Method
from judge.problems import InputError

DEFAULT_METHOD = "fsp"


def bundled_method(name: str) -> Method:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    if name not in names:
        raise InputError(f"--method {name}: use one of {', '.join(names)}.")
    method: Method = import_module(f"{__name__}.{name}").METHOD
    return method
