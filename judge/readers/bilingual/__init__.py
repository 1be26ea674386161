"""Files that hold the source and the translation side by side."""
