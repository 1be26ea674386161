"""The files that the docs and `judge check` use, installed as `judge.examples`."""
