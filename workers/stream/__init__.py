"""The worker: listings in, events and dead letters out, each exactly once. Start reading at `loop.py`."""
