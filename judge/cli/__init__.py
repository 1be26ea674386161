"""The command line. Each command parses, calls its function in `judge`, and prints.

The library is loaded only when a command runs, so that `judge --help` is quick.
"""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from cyclopts import App, CycloptsError, Parameter

from judge.cli import commands
from judge.cli.flags import GROUPS
from judge.cli.terminal import BAD_INPUT, BROKEN_PIPE, INCOMPLETE, INTERRUPTED, notices, say
from judge.garbage import collect_garbage_rarely
from judge.problems import InputError, StorageError
from judge.version import __version__

app = App(
    name="judge",
    help="MQM evaluation of whole translated documents by an LLM.",
    help_epilogue="Exit status: 0 done, 2 bad input, 3 unfinished, 4 gate failed, 130 interrupted.",
    help_format="plaintext",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=False),
)
for order, name in enumerate("run check report compare export review audit diff meta probe score terms".split()):
    app.command(getattr(commands, name), sort_key=order, group_parameters=GROUPS["Options"])
app.command(commands.cache_app)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=True)
    except CycloptsError:
        return BAD_INPUT
    collect_garbage_rarely()
    try:
        with notices(), _sigterm_as_ctrl_c():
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
        return BROKEN_PIPE


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    with ExitStack() as stack:
        # Only the main thread may handle signals.
        with suppress(ValueError):
            before = signal.signal(signal.SIGTERM, _interrupt)
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield


def _interrupt(*_: object) -> None:
    """A running loop is interrupted between its tasks' steps, so that they are cancelled and the run is saved.

    Only the first signal counts: a repeated one would interrupt the saving.
    """
    if signal.signal(signal.SIGTERM, lambda *_: None) is not _interrupt:
        return
    try:
        asyncio.get_running_loop().call_soon_threadsafe(signal.default_int_handler, signal.SIGINT, None)
    except RuntimeError:
        raise KeyboardInterrupt from None
