"""Several runs as one, and several judges as one: their consensus."""
