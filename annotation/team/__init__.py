"""Several people on one corpus: double annotation, practice, questions, reverts, and the figures of their work."""
