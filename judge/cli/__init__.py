"""The command line. Each command parses, calls the library and prints; it imports the library only when it runs."""

import gc
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from judge.cli import cache, compare, export, meta, probe, report, review, run, score, terms
from judge.cli.status import BAD_INPUT, INCOMPLETE, INTERRUPTED
from judge.problems import InputError, StorageError
from judge.version import VERSION

app = App(
    name="judge",
    help="MQM evaluation of whole translated documents by an LLM.",
    help_epilogue="Exit status: 0 done, 2 bad input, 3 unfinished, 4 gate failed, 130 interrupted.",
    help_format="plaintext",
    version=VERSION,
    default_parameter=Parameter(negative=(), show_default=False),
)
for order, module in enumerate((run, report, compare, export, review, meta, probe, score, terms)):
    app.command(getattr(module, module.__name__.rpartition(".")[2]), sort_key=order)
app.command(cache.app)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=True)
    except CycloptsError:
        return BAD_INPUT
    from judge.cli.terminal import notices, say

    # A run makes millions of small records and no cycles, so frequent collections find nothing.
    gc.set_threshold(100_000, 50, 100)
    try:
        with notices():
            return int(command(*bound.args, **bound.kwargs) or 0)
    except (InputError, StorageError) as error:
        say(f"judge: {error}")
        return INCOMPLETE if isinstance(error, StorageError) and error.after_sending else BAD_INPUT
    except KeyboardInterrupt:
        say("Interrupted. Every reply that came is in the cache: run the same command to go on.")
        return INTERRUPTED
    except BrokenPipeError:
        # Whoever read the output has stopped. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
