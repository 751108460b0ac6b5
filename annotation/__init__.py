"""The tables, and one function for each action that changes them."""
