"""What is worth a person's time, how good the corpus is so far, and whether a new model may be trusted."""
