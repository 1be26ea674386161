"""`judge run` in a process of its own. It is forked from one that has done the imports, which take seconds."""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from judge.cli import main

_CONTEXT = multiprocessing.get_context("forkserver")
_LIBRARIES = ["pytest", "aiohttp", "openai", "httpcore2", "genai_prices", "unicode_rbnf"]
_MODULES = ["judge.cli", "judge.cli.outcome", "judge.evaluation", "judge.readers.collection"]
_CONTEXT.set_forkserver_preload([*_LIBRARIES, *_MODULES])


def _run(arguments, environment, output):
    os.environ.clear()
    os.environ.update(environment)
    # Tests that a shell started in the background ignore Ctrl-C, and so would their children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream)
    sys.exit(main(["run", *arguments, "--judge", "gpt-4o", "--concurrency", "4", "--no-report"]))


@contextmanager
def start(*arguments):
    """The block ends once the process has, which must print no traceback."""
    with tempfile.NamedTemporaryFile() as output:
        process = _CONTEXT.Process(target=_run, args=(arguments, dict(os.environ), output.name))
        process.start()
        try:
            yield process
            process.join()
        finally:
            process.kill()
        assert "Traceback" not in Path(output.name).read_text()


def wait_until(condition, process):
    while not condition():
        assert process.is_alive()
        time.sleep(0.005)
