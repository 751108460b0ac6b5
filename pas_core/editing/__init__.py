"""Mending a document's syntax. No edit changes its characters, so a place in it is an offset in its surface."""
