"""The run folder: write, open, join, score and export."""
