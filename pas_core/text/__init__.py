"""From plain text to parsed documents. Nothing here imports torch until there is text to parse."""
