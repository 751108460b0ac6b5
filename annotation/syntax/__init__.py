"""Mending the syntax of a project's documents, with the work on them carried along."""
