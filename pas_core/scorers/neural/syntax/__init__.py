"""Small heads that read morphemes, phrases and dependencies off the encoder's pass."""
