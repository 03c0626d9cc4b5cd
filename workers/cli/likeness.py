"""The options that say what "similar" means, which `similar`, `match` and `worker` share."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from matching import Likeness

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
Method = Literal["words", "tfidf", "embedding", "fused"]

SimilarOption = Annotated[
    int,
    typer.Option(
        "--similar",
        envvar="SHELFMATCH_SIMILAR",
        metavar="N",
        min=0,
        max=50,
        help="Add this many similar products to each unmatched event.",
    ),
]
MethodOption = Annotated[
    Method,
    typer.Option(
        "--similar-by",
        "--by",
        envvar="SHELFMATCH_SIMILAR_BY",
        help="How titles are compared for similar products. The last two need the `semantic` extra.",
    ),
]
WeightOption = Annotated[
    list[str] | None,
    typer.Option(
        "--weight",
        envvar="SHELFMATCH_WEIGHT",
        metavar="COLUMN=N",
        help="A column's weight in similar products, as in price=0.5. The title has 1. Can be repeated.",
    ),
]
EncoderOption = Annotated[
    str,
    typer.Option(
        "--encoder",
        envvar="SHELFMATCH_ENCODER",
        metavar="NAME",
        help="The sentence encoder: an ONNX model on the Hugging Face Hub, or a folder.",
    ),
]


def read_likeness(count: int, method: Method, weights: list[str] | None, encoder: str) -> "Likeness":
    from matching import InputError, Likeness
    from matching.similar.likeness import NEEDS_ENCODER
    from workers.encoders import load_encoder

    numbers = {}
    for name, text in assignments("--weight", weights).items():
        try:
            numbers[name] = float(text)
        except ValueError:
            raise InputError(f"--weight {name}={text}: give a number, as in {name}=0.5") from None
    return Likeness(method, numbers, count, load_encoder(encoder) if method in NEEDS_ENCODER else None)


def assignments(option: str, texts: list[str] | None) -> dict[str, str]:
    from matching import InputError

    values = {}
    for text in texts or ():
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
            raise InputError(f"{option} {text}: write a column's name, then =, then its value")
        values[name.casefold()] = value
    return values
