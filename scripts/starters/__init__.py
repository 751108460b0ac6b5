"""Trains the `accurate` and `fast` starters by distillation from an ensemble of teachers."""
