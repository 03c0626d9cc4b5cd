"""How the per-pair code is compiled, and where the result is kept."""

import hashlib
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray
from platformdirs import user_cache_path

Array: TypeAlias = NDArray[Any]
Records: TypeAlias = Any
"""A structured array. Compiled code reads its columns as attributes, which no type checker follows."""
Record: TypeAlias = Any

# Casts. To the type checker they give the plain numbers that compiled code treats them as.
int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]
uint64: Callable[[Any], int] = np.uint64  # type: ignore[assignment]
uint32: Callable[[Any], int] = np.uint32  # type: ignore[assignment]
float32: Callable[[Any], float] = np.float32  # type: ignore[assignment]

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder() -> str:
    # Numba notices a change to a function's own file, but not to the functions and constants it uses.
    # So the folder is named after every module that takes part.
    digest = hashlib.sha256()
    for module in sorted(Path(__file__).parent.rglob("*.py")):
        source = module.read_bytes()
        if b"matching.compiled import" in source or module.name in ("compiled.py", "marks.py", "answers.py"):
            digest.update(source)
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("shelfmatch"))
    return str(root / digest.hexdigest()[:16])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and cannot allocate.

    Without Numba's runtime there is no reference counting, which would cost more than the work itself
    in small functions over arrays.
    """
    shared_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder()
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = shared_folder


def compiled(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `compiled`, for a function that returns a record inside a tuple, which a real call cannot."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says, once, why the first run is slow."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("matching."):
            self.said = True
            logging.getLogger("matching").warning(
                "Compiling for this machine, which can take half a minute. The result is kept for next time."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
