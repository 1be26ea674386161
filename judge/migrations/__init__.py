"""Bring what earlier releases stored up to date. No other code knows of their formats."""
