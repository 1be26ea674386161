"""MQM evaluation of whole translated documents by an LLM.

>>> documents = judge.read("de.md", source="en.md", source_lang="en", target_lang="de")
>>> judge.evaluate(documents, ["openai:gpt-4o"], out="runs/mine").scores
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from judge.version import VERSION as __version__

if TYPE_CHECKING:
    from judge.documents import Document, Glossary, Term, Window
    from judge.evaluation import evaluate, evaluate_async
    from judge.mqm import MqmError
    from judge.problems import InputError, StorageError
    from judge.readers.collection import read
    from judge.report.folder import write_report
    from judge.runs.run import Run

# Loaded on first use, so that `judge --help` stays quick.
_HOMES = {
    "Document": "documents",
    "Glossary": "documents",
    "InputError": "problems",
    "MqmError": "mqm",
    "Run": "runs.run",
    "StorageError": "problems",
    "Term": "documents",
    "Window": "documents",
    "evaluate": "evaluation",
    "evaluate_async": "evaluation",
    "read": "readers.collection",
    "write_report": "report.folder",
}

__all__ = [
    "Document",
    "Glossary",
    "InputError",
    "MqmError",
    "Run",
    "StorageError",
    "Term",
    "Window",
    "__version__",
    "evaluate",
    "evaluate_async",
    "read",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    return getattr(import_module(f"judge.{_HOMES[name]}"), name)
