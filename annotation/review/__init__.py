"""Annotators at work: the queue, judgements, and finding earlier ones."""
