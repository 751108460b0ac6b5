"""Training from scratch, retraining from cached encodings, and calibration."""
