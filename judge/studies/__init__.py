"""Jobs beside the main one, built from the same parts: probing a judge, scoring, and making glossaries."""
