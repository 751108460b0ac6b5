"""What the systems that need no pretrained encoder have in common: features, confidences and files."""
