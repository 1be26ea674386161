"""Ratings of translations, by people or by a metric."""
