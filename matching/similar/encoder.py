"""Sentence vectors from an ONNX model, and their cache on disk."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from matching.errors import InputError, ShelfmatchError

TOKENIZER_FILE, MODEL_FILES = "tokenizer.json", ("onnx/model.onnx", "model.onnx")
INSTALL_HINT = "sentence encoders need the `semantic` extra; in the checkout, run pip install '.[semantic]'"
_MOST_TOKENS = 128
_SAVED_AT_ONCE = 200


class Encoder:
    """A folder with a tokenizer.json and a model.onnx, as sentence-transformers exports them."""

    def __init__(self, folder: str | PathLike[str], cache: str | PathLike[str] | None = None) -> None:
        """`cache` is the folder for catalog vectors; by default, the user's cache folder."""
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise InputError(INSTALL_HINT) from error

        tokenizer = Path(folder, TOKENIZER_FILE)
        model = next((Path(folder, name) for name in MODEL_FILES if Path(folder, name).is_file()), None)
        if model is None or not tokenizer.is_file():
            raise InputError(f"{folder} holds no encoder; it needs {TOKENIZER_FILE} and {MODEL_FILES[0]}")
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads, settings.log_severity_level = 1, 4
        try:
            pieces = Tokenizer.from_file(str(tokenizer))
            pieces.padding, pieces.truncation = None, Truncation(_MOST_TOKENS)
            self._tokenizer = pieces.compile()
            self._session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._width = len(self._vector("text"))
        except Exception as error:  # Neither library has a base class for its errors.
            raise InputError(
                f"the encoder in {folder} does not run ({error!s:.200}); get it again"
            ) from error
        self.digest = hashlib.sha256(tokenizer.read_bytes() + model.read_bytes()).hexdigest()[:16]
        self._cache = Path(cache or user_cache_path("shelfmatch")) / f"vectors-{self.digest}.sqlite"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text. They run one by one, so that no vector depends on its batch."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, self._width)

    def encode_cached(
        self, texts: Sequence[str], advance: Callable[[int], None] = lambda steps: None
    ) -> np.ndarray:
        """Like `encode`, for texts that will come again: only those not seen before are computed."""
        vectors = np.empty((len(texts), self._width), np.float32)
        try:
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._cache, timeout=60)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
                for start in range(0, len(texts), _SAVED_AT_ONCE):
                    batch = texts[start : start + _SAVED_AT_ONCE]
                    vectors[start : start + len(batch)] = self._through(cache, batch)
                    advance(len(batch))
        except (OSError, sqlite3.Error) as error:
            raise ShelfmatchError(
                f"cannot keep vectors in {self._cache} ({error}); delete it, or set XDG_CACHE_HOME to a "
                "folder that can be written"
            ) from error
        return vectors

    def _through(self, cache: sqlite3.Connection, texts: Sequence[str]) -> list[np.ndarray]:
        vectors, new = [], []
        for text in texts:
            key = hashlib.sha256(text.encode(errors="replace")).digest()[:16]
            found = cache.execute("SELECT vector FROM vectors WHERE text = ?", (key,)).fetchone()
            vectors.append(np.frombuffer(found[0], np.float32) if found else self._vector(text))
            if not found:
                new.append((key, vectors[-1].tobytes()))
        with cache:
            cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new)
        return vectors

    def _vector(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector = np.atleast_2d(states).mean(axis=0, dtype=np.float32)
        return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))
