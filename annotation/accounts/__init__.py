"""Who people are, what they may open, and the links and tokens by which they get in."""
