"""The review loop, replayed with gold in the annotator's place."""
