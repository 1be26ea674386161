"""Translations whose source is another file: prose, pages and subtitles."""
