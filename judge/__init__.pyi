"""The public names. `__init__.py` reads this file, and loads each name on first use."""

from .accounts import Account as Account, Usage as Usage
from .agreement.meta_evaluation import meta as meta
from .agreement.trials import probe as probe
from .assessments import Judgement as Judgement
from .diagnostics.cache_commands import merge_cache as merge_cache, prune_cache as prune_cache, show_cache as show_cache
from .diagnostics.checkup import check as check
from .documents import Document as Document, Glossary as Glossary, Segment as Segment, Term as Term, Window as Window
from .engine.requests import InvalidReply as InvalidReply
from .evaluation import evaluate as evaluate, evaluate_async as evaluate_async
from .exports.formats import export as export
from .joins.joint_run import open_runs as open_runs
from .judges.protocol import (
    Assignment as Assignment,
    Findings as Findings,
    Judge as Judge,
    Judging as Judging,
    Setup as Setup,
)
from .methods.method import Method as Method, MethodSettings as MethodSettings, Reply as Reply
from .methods.mqm_method import MqmMethod as MqmMethod
from .metrics.all_metrics import score as score
from .mqm import Failed as Failed, Judged as Judged, MqmError as MqmError, Pending as Pending, Typology as Typology
from .problems import InputError as InputError, StorageError as StorageError
from .providers.calls import (
    Answer as Answer,
    Call as Call,
    Ending as Ending,
    Provider as Provider,
    Rejection as Rejection,
    RejectionKind as RejectionKind,
)
from .providers.models import Model as Model, Service as Service
from .providers.prices import Price as Price
from .providers.registry import register_provider as register_provider
from .readers.collection import read as read
from .readers.ratings.any_ratings import read_ratings as read_ratings
from .readers.ratings.rated_segments import RatedSegment as RatedSegment
from .report.folder import write_report as write_report
from .report.updates import audit as audit, diff as diff, review as review
from .results.comparison_tables import compare as compare
from .rewards import penalties as penalties, penalties_async as penalties_async
from .runs.gate import GateResult as GateResult
from .runs.run import Run as Run
from .signature import Signature as Signature
from .tables.result_frame import ResultFrame as ResultFrame
from .terminology.glossary_drafts import GlossaryDraft as GlossaryDraft, terms as terms
from .version import __version__ as __version__
