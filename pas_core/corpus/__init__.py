"""Corpora on disk: finding files, deciding what their tags mean, and writing outputs."""
