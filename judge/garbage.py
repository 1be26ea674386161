"""Python's garbage collector, for the processes that are ours alone."""

import gc


def collect_garbage_rarely() -> None:
    """A run makes millions of small records and no cycles, so frequent collections find nothing."""
    gc.set_threshold(100_000, 50, 100)
