"""A person's score for a whole run, from a sample that she checks."""
