"""A table in four formats, and the plots' style. Nothing here knows of runs."""
