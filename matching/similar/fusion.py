"""Joins the TF-IDF cosine x and the encoder's cosine y into one score."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
_FLOOR = 0.05
"""Added under the logarithm, so that titles with no word in common can still be ranked."""


class Fusion(Struct, frozen=True):
    """a*x + b*y, or a*log x + b*log y. Only the ratio changes a ranking, so b is 1 - a."""

    form: Literal["linear", "log"] = "linear"
    a: Share = 0.4
    encoder: str = ""
    """The digest of the encoder that it was fitted with."""

    def __call__(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """From 0 to 1 in either form: the second is given as a geometric mean, which ranks the same."""
        if self.form == "linear":
            return np.asarray(self.a * x + (1 - self.a) * y)
        return np.asarray((x + _FLOOR) ** self.a * (y + _FLOOR) ** (1 - self.a) - _FLOOR)

    def __str__(self) -> str:
        log = "log " * (self.form == "log")
        return f"{self.a:.2f} {log}TF-IDF + {1 - self.a:.2f} {log}embedding"
