"""Documents coming into a project, and going out of it."""
