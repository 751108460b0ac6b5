"""The pages' forms, by subject."""
