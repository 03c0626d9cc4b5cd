"""Trains models. The worker never imports this."""

from matching.training.run import Training, train

__all__ = ["Training", "train"]
