"""Finds a sentence encoder's files. This is apart from the library, which uses no network."""

from pathlib import Path

from matching import InputError, ShelfmatchError
from matching.similar.encoder import INSTALL_HINT, MODEL_FILES, TOKENIZER_FILE, Encoder


def load_encoder(name: str) -> Encoder:
    """`name` is a folder, or else a model on the Hugging Face Hub, which is downloaded the first time."""
    if Path(name).exists():
        return Encoder(name)
    try:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
    except ImportError as error:
        raise InputError(INSTALL_HINT) from error

    def fetch(file: str) -> str:
        # The copy at hand is never refreshed, so that scores do not change unasked.
        cached = try_to_load_from_cache(name, file)
        return cached if isinstance(cached, str) else hf_hub_download(name, file)

    try:
        fetch(MODEL_FILES[0])
        return Encoder(Path(fetch(TOKENIZER_FILE)).parent)
    except errors.HFValidationError as error:
        raise InputError(f"{name!r} is neither a folder nor a model's name; check --encoder") from error
    except (OSError, errors.EntryNotFoundError) as error:
        raise ShelfmatchError(
            f"cannot download {MODEL_FILES[0]} and {TOKENIZER_FILE} of {name!r} ({type(error).__name__}); "
            "check the name and the network, or give --encoder a folder that holds them"
        ) from error
