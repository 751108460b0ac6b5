"""The REST API. Each endpoint checks its input, and calls the function that the page calls."""
