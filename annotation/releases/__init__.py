"""Named snapshots of a corpus, for publishing."""
