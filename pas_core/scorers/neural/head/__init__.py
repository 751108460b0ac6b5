"""The cheap pass: from phrases to scores, and from scores to proposals."""
