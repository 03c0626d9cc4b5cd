"""Where verdicts are kept, and how they reach the workers."""
