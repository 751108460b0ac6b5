"""Models at work: proposing, retraining, and where their files are kept."""
