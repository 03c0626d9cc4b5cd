"""The matchers that a team would otherwise build, each on one thread. They need the `bench` extra."""

from benchmarks.peers.splink import Splink
from benchmarks.peers.textbook import Textbook
from benchmarks.peers.tfidf import TfIdf

__all__ = ["Splink", "Textbook", "TfIdf"]
