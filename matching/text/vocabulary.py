"""The words that carry meaning in a title: units, colours, conditions and so on, read from TOML."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

Spellings = dict[str, list[str]]
"""Each name, with the other ways to write it."""


class Unit(Struct, forbid_unknown_fields=True):
    factor: Annotated[float, Meta(gt=0)]
    """Its size in the attribute's base unit."""
    words: list[str] = []


class Vocabulary(Struct, forbid_unknown_fields=True):
    """One layer of words. Where layers disagree about a word, the later one wins."""

    units: dict[str, dict[str, Unit]] = {}
    choices: dict[str, Spellings] = {}
    alike: list[list[str]] = []
    """Choices that sellers confuse, so that they do not conflict."""
    multipacks: dict[str, list[str]] = {}
    """Words that state a pack count without a number, by that count."""
    roles: Spellings = {}
    synonyms: Spellings = {}


@cache
def bundled_vocabulary() -> tuple[Vocabulary, ...]:
    data = sorted((files("matching.text") / "data").iterdir(), key=lambda file: file.name)
    return tuple(msgspec.convert(tomllib.loads(file.read_text("utf-8")), Vocabulary) for file in data)
