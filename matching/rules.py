"""What a person can change without retraining: thresholds, primary attributes and words, per category."""

import copy
import hashlib
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import msgspec
from msgspec import Meta, Struct

from matching.catalog import block_name
from matching.compiled import Records
from matching.errors import InputError
from matching.text import marks
from matching.text.lexicon import EVERY_CATEGORY, build_lexicon
from matching.text.vocabulary import Spellings, Unit, Vocabulary, bundled_vocabulary

FORMAT = 1
Probability = Annotated[float, Meta(gt=0, le=1)]
Shape = TypeVar("Shape")


class Section(Struct, forbid_unknown_fields=True):
    """The settings at the top of the file, or of one category. None leaves a setting to the level below."""

    match_threshold: Probability | None = None
    review_threshold: Probability | None = None
    max_price_ratio: Annotated[float, Meta(gt=1)] | None = None
    primary: list[str] | None = None
    consumable: bool | None = None
    ignore: list[str] = []
    synonyms: Spellings = {}
    vocabulary: Vocabulary = msgspec.field(default_factory=Vocabulary)

    def words(self) -> Vocabulary:
        own = self.vocabulary
        ignored = {"ignored": own.roles.get("ignored", []) + self.ignore} if self.ignore else {}
        return msgspec.structs.replace(own, roles=own.roles | ignored, synonyms=own.synonyms | self.synonyms)


class Rules:
    """A category's section comes first, then the top of the file, then the model, then the defaults."""

    def __init__(self, settings: dict[str, Any] | None = None) -> None:
        """`settings` has the shape of the TOML file. Raises InputError, naming the key, on a mistake."""
        top = dict(settings or {})
        if top.pop("format", FORMAT) != FORMAT:
            raise InputError(f"format: this version reads format {FORMAT}; upgrade shelfmatch")
        self._categories: dict[str, Section] = {}
        for name, section in _convert(top.pop("category", {}), dict[str, Any], "category").items():
            if block_name(name) in self._categories:
                raise InputError(f'category."{name}": this category has two sections; join them')
            self._categories[block_name(name)] = _read_section(section, f'category."{name}".')
        self._top = _read_section(top, "")
        self._aliases: Spellings = {}
        worded = sorted(name for name, section in self._categories.items() if section.words() != Vocabulary())
        self._dialects = {name: number for number, name in enumerate(worded, EVERY_CATEGORY + 1)}

    @staticmethod
    @cache
    def default() -> "Rules":
        return Rules()

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls(tomllib.loads(Path(path).read_text("utf-8-sig")))
        except OSError as error:
            raise InputError(f"cannot read the rules file {path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"the rules file {path} is not UTF-8; save it as UTF-8") from error
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"mistake in the rules file {path}: {error}") from error

    def with_aliases(self, aliases: Spellings) -> Self:
        """These rules over a model's brand aliases, which are synonyms that the rules can overrule."""
        if aliases == self._aliases:
            return self
        rules = copy.copy(self)
        rules._aliases = aliases
        vars(rules).pop("lexicon", None)
        return rules

    @property
    def categories(self) -> list[str]:
        """The blocks that have a section."""
        return list(self._categories)

    def setting(self, block: str, name: str, default: Shape) -> Shape:
        for section in (self._categories.get(block), self._top):
            value: Shape | None = getattr(section, name, None)
            if value is not None:
                return value
        return default

    def dialect(self, block: str) -> int:
        return self._dialects.get(block, EVERY_CATEGORY)

    @cached_property
    def lexicon(self) -> Records:
        dialects = {number: self._categories[name].words() for name, number in self._dialects.items()}
        return build_lexicon(
            [*bundled_vocabulary(), Vocabulary(synonyms=self._aliases), self._top.words()], dialects
        )

    @cached_property
    def digest(self) -> bytes:
        """Changes whenever the rules or the vocabulary do."""
        everything = (bundled_vocabulary(), self._top, sorted(self._categories.items()))
        return hashlib.sha256(msgspec.json.encode(everything)).digest()


def _read_section(raw: Any, prefix: str) -> Section:
    settings = _convert(raw, dict[str, Any], prefix.rstrip("."))
    _check_names(settings, [*Section.__struct_fields__, *([] if prefix else ["category"])], prefix)
    # msgspec does not name the keys of a table in its errors, so the tables are walked here.
    _check_table(settings.get("synonyms", {}), list[str], f"{prefix}synonyms")
    words = _convert(settings.get("vocabulary", {}), dict[str, Any], f"{prefix}vocabulary")
    _check_names(words, Vocabulary.__struct_fields__, f"{prefix}vocabulary.")
    for table, names, shape in (("units", marks.UNITS, Unit), ("choices", marks.CHOICES, list[str])):
        key = f"{prefix}vocabulary.{table}"
        _check_names(_convert(words.get(table, {}), dict[str, Any], key), names, f"{key}.")
        for attribute, entries in words.get(table, {}).items():
            _check_table(entries, shape, f"{key}.{attribute}")
    for table in ("roles", "multipacks", "synonyms"):
        _check_table(words.get(table, {}), list[str], f"{prefix}vocabulary.{table}")
    _check_names(words.get("roles", {}), marks.ROLES, f"{prefix}vocabulary.roles.")
    for count in words.get("multipacks", {}):
        if not count.isdecimal() or int(count) < 1:
            raise InputError(f"{prefix}vocabulary.multipacks.{count}: use the pack's count as the key")

    section = _convert(settings, Section, prefix.rstrip("."))
    _check_names(section.primary or [], marks.ATTRIBUTES, f"{prefix}primary: ")
    if (section.review_threshold or 0) > (section.match_threshold or 1):
        raise InputError(f"{prefix}review_threshold: it is above match_threshold; lower it")
    return section


def _check_table(table: Any, shape: Any, key: str) -> None:
    for name, entry in _convert(table, dict[str, Any], key).items():
        _convert(entry, shape, f"{key}.{name}")


def _check_names(given: Iterable[str], allowed: Iterable[str], prefix: str) -> None:
    for name in given:
        if name not in allowed:
            raise InputError(f"{prefix}{name} is not known; use one of {', '.join(allowed)}")


def _convert(value: Any, shape: type[Shape], key: str) -> Shape:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        raise InputError(f"{(key + path.rstrip('`')).lstrip('.')}: {problem}") from error
