"""Timings and experiments. Each prints the table that the manual shows."""
