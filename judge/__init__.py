"""MQM evaluation of whole translated documents by an LLM.

>>> documents = judge.read("de.md", source="en.md", source_lang="en", target_lang="de")
>>> judge.evaluate(documents, ["openai:gpt-5.4"], out="runs/mine").scores
"""

from importlib import import_module
from typing import TYPE_CHECKING

from judge.version import VERSION as __version__

if TYPE_CHECKING:
    from judge.accounts import Account, Usage
    from judge.assessments import Judgement
    from judge.commands.audit_run import audit
    from judge.commands.check import check
    from judge.commands.compare import compare
    from judge.commands.diff import diff
    from judge.commands.evaluate import evaluate, evaluate_async
    from judge.commands.export_run import export
    from judge.commands.glossary_drafts import GlossaryDraft
    from judge.commands.make_report import write_report
    from judge.commands.make_terms import terms
    from judge.commands.manage_cache import merge_cache, prune_cache, show_cache
    from judge.commands.meta import meta
    from judge.commands.penalties import penalties, penalties_async
    from judge.commands.probe import probe
    from judge.commands.result_frame import ResultFrame
    from judge.commands.review_run import review
    from judge.commands.score import score
    from judge.documents import Document, Glossary, Segment, Term, Window
    from judge.engine.requests import InvalidReply
    from judge.judges.protocol import Assignment, Findings, Judge, Judging, Setup
    from judge.methods.method import Method, MethodSettings, Reply
    from judge.methods.mqm_method import MqmMethod
    from judge.mqm import Failed, Judged, MqmError, Pending, Typology
    from judge.problems import InputError, StorageError
    from judge.providers.calls import Answer, Call, Ending, Rejection, RejectionKind
    from judge.providers.models import Model
    from judge.providers.prices import Price
    from judge.providers.provider import Provider, Service
    from judge.providers.registry import register_provider
    from judge.readers.any_ratings import read_ratings
    from judge.readers.collection import read
    from judge.readers.rated_segments import RatedSegment
    from judge.runs.gate import GateResult
    from judge.runs.joining import open_runs
    from judge.runs.run import Run
    from judge.signature import Signature

__all__ = [
    "Account",
    "Answer",
    "Assignment",
    "Call",
    "Document",
    "Ending",
    "Failed",
    "Findings",
    "GateResult",
    "Glossary",
    "GlossaryDraft",
    "InputError",
    "InvalidReply",
    "Judge",
    "Judged",
    "Judgement",
    "Judging",
    "Method",
    "MethodSettings",
    "Model",
    "MqmError",
    "MqmMethod",
    "Pending",
    "Price",
    "Provider",
    "RatedSegment",
    "Rejection",
    "RejectionKind",
    "Reply",
    "ResultFrame",
    "Run",
    "Segment",
    "Service",
    "Setup",
    "Signature",
    "StorageError",
    "Term",
    "Typology",
    "Usage",
    "Window",
    "__version__",
    "audit",
    "check",
    "compare",
    "diff",
    "evaluate",
    "evaluate_async",
    "export",
    "merge_cache",
    "meta",
    "open_runs",
    "penalties",
    "penalties_async",
    "probe",
    "prune_cache",
    "read",
    "read_ratings",
    "register_provider",
    "review",
    "score",
    "show_cache",
    "terms",
    "write_report",
]

# Each name is loaded on first use, so that `judge --help` stays quick.
_NAMES_BY_MODULE = {
    "accounts": ("Account", "Usage"),
    "assessments": ("Judgement",),
    "commands.audit_run": ("audit",),
    "commands.check": ("check",),
    "commands.compare": ("compare",),
    "commands.diff": ("diff",),
    "commands.evaluate": ("evaluate", "evaluate_async"),
    "commands.export_run": ("export",),
    "commands.glossary_drafts": ("GlossaryDraft",),
    "commands.make_report": ("write_report",),
    "commands.make_terms": ("terms",),
    "commands.manage_cache": ("merge_cache", "prune_cache", "show_cache"),
    "commands.meta": ("meta",),
    "commands.penalties": ("penalties", "penalties_async"),
    "commands.probe": ("probe",),
    "commands.result_frame": ("ResultFrame",),
    "commands.review_run": ("review",),
    "commands.score": ("score",),
    "documents": ("Document", "Glossary", "Segment", "Term", "Window"),
    "engine.requests": ("InvalidReply",),
    "judges.protocol": ("Assignment", "Findings", "Judge", "Judging", "Setup"),
    "methods.method": ("Method", "MethodSettings", "Reply"),
    "methods.mqm_method": ("MqmMethod",),
    "mqm": ("Failed", "Judged", "MqmError", "Pending", "Typology"),
    "problems": ("InputError", "StorageError"),
    "providers.calls": ("Answer", "Call", "Ending", "Rejection", "RejectionKind"),
    "providers.models": ("Model",),
    "providers.prices": ("Price",),
    "providers.provider": ("Provider", "Service"),
    "providers.registry": ("register_provider",),
    "readers.collection": ("read",),
    "readers.rated_segments": ("RatedSegment",),
    "readers.any_ratings": ("read_ratings",),
    "runs.gate": ("GateResult",),
    "runs.joining": ("open_runs",),
    "runs.run": ("Run",),
    "signature": ("Signature",),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"judge.{module}"), name)
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
