"""Documents to windows: sentences, alignment, gaps and terms."""
