class InputError(Exception):
    """Something that the user gave cannot be used. The message names the cause, and is shown as it is."""
