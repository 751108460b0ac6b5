"""Finding phrases and documents in a project."""
