"""The Redis cache: a compacted topic is copied into blocks, and workers follow the blocks."""
