"""The costly pass: from text to one vector for each phrase."""
