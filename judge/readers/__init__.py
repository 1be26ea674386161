"""Files to documents and glossaries, one module a format."""
