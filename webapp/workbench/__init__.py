"""The page where annotators work."""
