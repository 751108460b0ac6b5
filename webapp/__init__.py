"""Settings, pages and commands. Each calls a function of `annotation` or `pas_core`, and adds no rule of its own."""
