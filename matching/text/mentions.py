"""The words of a description and a category, which only excuse what a title leaves out."""

from matching.compiled import Array, Record, Records, compiled, int64, uint32
from matching.text import marks
from matching.text.documents import Document, find_word_stop
from matching.text.tokens import extend_hash

_PLURAL_ENDING = ord("s")


@compiled
def note_mentions(record: Record, tokens: Records, letters: Array, mentions: Array) -> None:
    """Add the tokens, and the words that they make, to the record's `mentions`."""
    start = int64(0)
    while start < len(tokens):
        stop = find_word_stop(tokens, start)
        for at in range(start, stop):
            _note(record, int64(tokens[at].hash), mentions)
            if tokens[at].marks & marks.SURELY_NOT_NEW and not (
                at > 0 and tokens[at - 1].marks & marks.WITHOUT
            ):
                record.marks |= marks.DESCRIBED_NOT_NEW
        first, end = int64(tokens[start].start), int64(tokens[stop - 1].start + tokens[stop - 1].length)
        if stop - start > 1:
            _note(record, extend_hash(int64(0), letters, first, end), mentions)
        elif end - first > 3 and letters[end - 1] == _PLURAL_ENDING:
            # Categories are named in the plural, and titles in the singular.
            _note(record, extend_hash(int64(0), letters, first, end - 1), mentions)
        start = stop


@compiled
def _note(record: Record, value: int, mentions: Array) -> None:
    mentions[record.mentions] = value
    record.mentions += 1
    record.mention_bits |= 1 << (value & 63)


@compiled
def is_mentioned(source: Document, value: int) -> bool:
    if not source.record.mention_bits >> (value & 63) & 1:
        return False
    mentioned, wanted = False, uint32(value)
    for at in range(len(source.mentions)):
        mentioned |= source.mentions[at] == wanted
    return mentioned
