"""Trains models. The worker never imports this."""

from matching.training.additions import Additions
from matching.training.run import Training, train

__all__ = ["Additions", "Training", "train"]
