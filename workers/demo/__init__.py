"""`shelfmatch demo`: the real worker on an invented sample, with stand-ins for Kafka and Redis."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample")
