"""The trained model: its trees, its file, and the scoring of candidates with it."""
