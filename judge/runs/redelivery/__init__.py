"""Pair the documents, passages and errors of two runs, and move verdicts and decisions from one to the other."""
