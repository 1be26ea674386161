"""Metrics from references and glossaries: BLEU, chrF++, term accuracy and consistency."""
