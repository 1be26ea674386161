"""Statistics over scores: intervals, tests, agreement and rankings."""

ALL = "all"
"""The direction that stands for all of them."""
