"""A trained model, and its file: NumPy arrays and a JSON manifest in one zip, with no pickle."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import as_file, files
from os import PathLike
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from matching.compiled import Array
from matching.errors import InputError
from matching.features.layout import ALL_FEATURES, FIRST_FEATURES
from matching.features.word_weights import WordWeights, word_weights
from matching.learning.extras import Extras
from matching.model.forest import LEVELS, SPLIT, Forest, Scale
from matching.replacing import replacing

FORMAT = 1
DEFAULT_THRESHOLD = 0.89
_LARGEST_UNPACKED = 200_000_000


class _Format(msgspec.Struct):
    format: int


class _Manifest(_Format):
    features: list[str]
    threshold: float
    trained_on: dict[str, int]
    extras: msgspec.Raw = msgspec.Raw(b"{}")


@dataclass(frozen=True, eq=False)
class Model:
    """Two sets of trees: the first scores each pair alone, the second the best few against each other."""

    scale: Scale
    first: Forest
    second: Forest
    words: WordWeights
    threshold: float = DEFAULT_THRESHOLD
    """The score from which a listing is `matched`, unless the rules say otherwise."""
    trained_on: dict[str, int] = field(default_factory=dict)
    """The number of labelled listings from each source."""
    extras: Extras = field(default_factory=Extras)

    @staticmethod
    @cache
    def bundled() -> "Model":
        with as_file(files("matching.model") / "bundled.npz") as path:
            return Model.load(path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Raises InputError for a file that is missing, damaged or from a later version."""
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the model {path}: {error.strerror}") from error
        try:
            return cls._unpack(content)
        except InputError as error:
            raise InputError(f"the model {path} {error}") from error
        except Exception as error:  # Zip, zlib, NumPy and JSON each have their own ways to say "damaged".
            raise InputError(
                f"{path} is damaged or is not a model; copy it again, or train a new one"
            ) from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file whole or not at all. The same model always gives the same bytes."""
        with replacing(Path(path)) as stream, zipfile.ZipFile(stream, "w") as archive:
            for name, content in self._members().items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

    def with_extras(self, **learned: Any) -> Self:
        """With these fields of `extras` replaced. Those that the trees read need training instead."""
        return replace(self, extras=msgspec.structs.replace(self.extras, **learned))

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(b"".join(self._members().values())).digest()

    def _members(self) -> dict[str, bytes]:
        arrays = {
            "scale": np.stack(self.scale),
            "words.keys": self.words.keys.keys,
            "words": self.words.weights,
        }
        for name, forest in (("first", self.first), ("second", self.second)):
            columns = np.stack([forest.splits[column] for column in SPLIT.names or ()])
            arrays |= {
                f"{name}.splits": columns,
                f"{name}.starts": forest.starts,
                f"{name}.leaves": forest.leaves,
                f"{name}.effects": forest.effects.astype(np.float16),
            }
        manifest = _Manifest(
            FORMAT, _feature_names(), self.threshold, self.trained_on, self.extras.to_json(arrays)
        )
        members = {"manifest.json": msgspec.json.encode(manifest)}
        for name, array in arrays.items():
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            members[f"{name}.npy"] = content.getvalue()
        return members

    @classmethod
    def _unpack(cls, content: bytes) -> Self:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _require(sum(member.file_size for member in archive.infolist()) <= _LARGEST_UNPACKED)
            written = msgspec.json.decode(archive.read("manifest.json"), type=_Format).format
            if written != FORMAT:
                raise InputError(f"has format {written}, and this version reads {FORMAT}; upgrade shelfmatch")
            manifest = msgspec.json.decode(archive.read("manifest.json"), type=_Manifest)
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        keys = arrays["words.keys"]
        _require(
            keys.dtype == np.uint32 and keys.shape == arrays["words"].shape and (keys[1:] > keys[:-1]).all()
        )
        _require(np.isfinite(arrays["scale"]).all() and 0 < manifest.threshold <= 1)
        # Features go by name, so that a model keeps working when later versions compute more of them.
        if unknown := set(manifest.features).difference(_feature_names()):
            raise InputError(f"uses the feature {min(unknown)}, which this version lacks; upgrade shelfmatch")
        places = np.array([_feature_names().index(name) for name in manifest.features])
        scale = np.tile(np.array([[0], [1 / (LEVELS - 1)]], np.float32), len(ALL_FEATURES))
        scale[:, places] = arrays["scale"]
        return cls(
            Scale(*scale),
            _forest(arrays, "first", places, len(FIRST_FEATURES)),
            _forest(arrays, "second", places, len(ALL_FEATURES)),
            word_weights(keys, arrays["words"]),
            manifest.threshold,
            manifest.trained_on,
            Extras.from_json(manifest.extras, arrays),
        )


def _feature_names() -> list[str]:
    return [feature.name for feature in ALL_FEATURES]


def _forest(arrays: dict[str, Array], name: str, places: Array, features: int) -> Forest:
    """Compiled code does not check its bounds, so all that it will use as an index is checked here."""
    starts = arrays[f"{name}.starts"].astype(np.int64)
    leaves, effects = (
        arrays[f"{name}.leaves"].astype(np.float32),
        arrays[f"{name}.effects"].astype(np.float32),
    )
    splits = np.zeros(starts[-1], SPLIT)
    for column, values in zip(SPLIT.names or (), arrays[f"{name}.splits"], strict=True):
        splits[column] = values
    splits["feature"] = places[splits["feature"]]
    _require(starts[0] == 0 and (np.diff(starts) >= 0).all() and (splits["feature"] < features).all())
    _require(leaves.shape == (len(splits) + len(starts) - 1,) and np.isfinite(leaves).all())
    _require(effects.shape == (len(splits), 2))
    return Forest(splits, starts, leaves, effects)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the arrays do not fit together")
