"""The KNP text format."""
