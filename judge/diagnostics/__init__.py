"""Try a judge before a run, and look after the cache."""
