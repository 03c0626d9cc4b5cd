"""A vocabulary as a hash table that compiled code looks phrases up in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from matching.compiled import Array, Record, Records, compiled, int64, kernel
from matching.text import marks
from matching.text.characters import MAX_FOLD, SYMBOL, Characters, characters_of
from matching.text.tokens import APART, TOKEN, extend_hash, mix, split
from matching.text.vocabulary import Vocabulary

ENTRY = np.dtype(
    [
        ("key", np.uint32),
        ("hash", np.uint32),  # of the name that this phrase is a spelling of
        ("marks", np.int64),
        ("unit", np.int32),  # the attribute it measures when it follows a number
        ("factor", np.float32),
        ("value", np.float32),
        ("is_word", np.bool_),
        ("continues", np.bool_),  # longer phrases begin with it
    ],
    align=True,
)
EVERY_CATEGORY = 0


@dataclass(slots=True)
class _Meaning:
    hash: int
    marks: int = 0
    unit: int = 0
    factor: float = 0.0
    value: float = 0.0
    is_word: bool = False
    continues: bool = False


def build_lexicon(layers: Sequence[Vocabulary], by_dialect: Mapping[int, Vocabulary]) -> Records:
    """The table for `layers`. A dialect, numbered from 1, is one category's words on top of them."""
    phrases = sorted({phrase for layer in (*layers, *by_dialect.values()) for phrase in _phrases(layer)})
    prefixes = dict(zip(phrases, _prefix_hashes(phrases), strict=True))
    shared: dict[int, _Meaning] = {}
    for layer in layers:
        _add_layer(shared, layer, prefixes)
    dialects = {EVERY_CATEGORY: shared}
    for dialect, layer in by_dialect.items():
        dialects[dialect] = {key: replace(meaning) for key, meaning in shared.items()}
        _add_layer(dialects[dialect], layer, prefixes)

    rows = [
        (key, m.hash, m.marks, m.unit, m.factor, m.value, m.is_word, m.continues)
        for meanings in dialects.values()
        for key, m in meanings.items()
    ]
    row_dialects = np.repeat(list(dialects), [len(meanings) for meanings in dialects.values()])
    table = np.zeros(1 << (4 * len(rows)).bit_length(), ENTRY)
    _fill(table, np.array(rows, ENTRY), row_dialects)
    return table


def _phrases(layer: Vocabulary) -> Iterator[str]:
    for units in layer.units.values():
        for name, unit in units.items():
            yield from (name, *unit.words)
    for spellings in (*layer.choices.values(), layer.synonyms):
        for name, words in spellings.items():
            yield from (name, *words)
    for words in (*layer.alike, *layer.multipacks.values(), *layer.roles.values()):
        yield from words


def _add_layer(meanings: dict[int, _Meaning], layer: Vocabulary, prefixes: dict[str, list[int]]) -> None:
    def meaning_of(phrase: str) -> _Meaning:
        *beginnings, whole = prefixes[phrase] or [0]
        for beginning in beginnings:
            meanings.setdefault(beginning, _Meaning(beginning)).continues = True
        return meanings.setdefault(whole, _Meaning(whole))

    def spell(name: str, words: list[str]) -> None:
        named = meaning_of(name)
        for meaning in (named, *map(meaning_of, words)):
            meaning.hash, meaning.marks, meaning.value = named.hash, named.marks, named.value
            meaning.is_word = True
            if named.unit:
                meaning.unit, meaning.factor = named.unit, named.factor

    for attribute, units in layer.units.items():
        for name, unit in units.items():
            for meaning in map(meaning_of, (name, *unit.words)):
                meaning.unit, meaning.factor = marks.UNITS[attribute], unit.factor
    for attribute, spellings in layer.choices.items():
        for name, words in spellings.items():
            named = meaning_of(name)
            named.marks |= marks.CHOICES[attribute]
            named.value = named.value or named.hash % 2**24  # Exact in a float32.
            spell(name, words)
    for group in layer.alike:
        named_group = [meaning_of(name) for name in group]
        hashes = {meaning.hash for meaning in named_group}
        for meaning in meanings.values():
            if meaning.hash in hashes:
                meaning.value = named_group[0].value
    for count, words in layer.multipacks.items():
        for meaning in map(meaning_of, words):
            meaning.marks, meaning.value, meaning.is_word = marks.MULTIPACK, float(count), True
    for role, words in layer.roles.items():
        for meaning in map(meaning_of, words):
            replaces = role in ("plain", "ignored")
            meaning.marks = marks.ROLES[role] | (0 if replaces else meaning.marks)
            meaning.is_word = True
    for name, words in layer.synonyms.items():
        spell(name, words)


def _prefix_hashes(phrases: list[str]) -> list[list[int]]:
    """For each phrase, the hashes of its first token, its first two, and so on."""
    text = characters_of(phrases)
    room = MAX_FOLD * len(text.points) + 1
    hashes, ends = np.empty(room, np.int64), np.zeros(len(phrases) + 1, np.int64)
    _hash_prefixes(text, np.empty(room, np.int32), np.empty(room, TOKEN), hashes, ends)
    found, bounds = hashes[: ends[-1]].tolist(), ends.tolist()
    return [found[bounds[index] : bounds[index + 1]] for index in range(len(phrases))]


@kernel
def _hash_prefixes(text: Characters, letters: Array, tokens: Records, hashes: Array, ends: Array) -> None:
    for index in range(len(ends) - 1):
        count, _ = split(text, index, letters, int64(0), tokens)
        for at in range(count):
            place = ends[index] + at
            hashes[place] = tokens[0].hash if at == 0 else _continue(hashes[place - 1], tokens[at], letters)
        ends[index + 1] = ends[index] + count


@compiled
def _continue(phrase: int, token: Record, letters: Array) -> int:
    if token.kind == SYMBOL:
        return phrase  # Quotes inside an abbreviation, as in the Hebrew for "kg", are optional.
    return extend_hash(phrase, letters, int64(token.start), int64(token.start + token.length))


@kernel
def _fill(table: Records, entries: Records, dialects: Array) -> None:
    for index in range(len(entries)):
        key = mix(entries[index].key, dialects[index])
        slot = _slot(table, key)
        table[slot] = entries[index]
        table[slot].key = key


@compiled
def _slot(table: Records, key: int) -> int:
    """Where `key` is, or else an empty slot, whose entry means nothing."""
    slot = key & (len(table) - 1)
    while table[slot].key != key and table[slot].key != 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@compiled
def longest_phrase(
    table: Records, dialect: int, tokens: Records, at: int, letters: Array, as_unit: bool
) -> tuple[int, int]:
    """The slot of the longest word or unit that starts at token `at`, and its tokens (0 for none)."""
    found, length = 0, 0
    phrase = int64(tokens[at].hash)
    for last in range(at, len(tokens)):
        if last > at:
            if tokens[last].gap == APART:
                break
            phrase = _continue(phrase, tokens[last], letters)
        slot = _slot(table, mix(phrase, dialect))
        entry = table[slot]
        if (entry.unit != 0 if as_unit else entry.is_word) and (last == at or tokens[last].kind != SYMBOL):
            found, length = slot, last - at + 1
        if not entry.continues:
            break
    return found, length
