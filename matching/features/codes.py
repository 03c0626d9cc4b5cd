"""Features of one side's model codes, looked for in the other side with spaces and hyphens squeezed out."""

import numpy as np

from matching.compiled import Array, Record, compiled, int64
from matching.features.alignment import ASIDE, common_ends
from matching.features.columns import EITHER, HARMS, HELPS, Feature
from matching.features.words import is_mentioned
from matching.text import marks
from matching.text.characters import DIGIT
from matching.text.documents import Document, word_end, word_hash

FEATURES = (
    Feature("code_length", EITHER, "the length of the {own}'s main model code"),
    Feature("code_share", HELPS, "how much of the {own}'s main model code the {other} has"),
    Feature("code_distance", HARMS, "how far the {own}'s main model code is from the {other}'s nearest"),
    Feature("best_code_found", HELPS, "the longest stretch of a code of the {own} that the {other} has"),
    Feature("best_code_run", HELPS, "the length of the shared text around the {own}'s best code"),
    Feature("best_code_head", HARMS, "the start of the {own}'s best code, which the {other} lacks"),
    Feature("best_code_tail", HARMS, "the suffix of the {own}'s best code, which the {other} lacks"),
    Feature("best_code_other_tail", HARMS, "a suffix that the {other} adds to the {own}'s best code"),
    Feature("best_code_cut_number", HARMS, "whether the {own}'s best code differs within a number"),
    Feature("longest_whole_code", HELPS, "the longest code of the {own} that the {other} has whole"),
    Feature("longest_missing_code", HARMS, "the longest code of the {own} that the {other} lacks"),
    Feature("near_miss_code", EITHER, "a code of the {own} that the {other} has with a small change"),
    Feature("mentioned_code", HELPS, "a code of the {own} that is in the {other}'s description"),
)

_LONGEST = 24
_FIRST_LETTER = 2**15 - 1
"""The bits of a token's `edges` that stand for its first letter."""


@compiled
def describe_codes(own: Document, other: Document, strengths: Array, out: Record) -> None:
    out.code_share = out.code_distance = out.best_code_head = out.best_code_tail = np.nan
    out.best_code_other_tail = out.best_code_cut_number = np.nan
    main_rank = best_rank = 0.0
    start = int64(0)
    while start < len(own.tokens):
        if not own.tokens[start].marks & marks.IN_CODE or strengths[start] == ASIDE:
            start += 1
            continue
        stop = word_end(own.tokens, start)
        word = own.tokens[start:stop]
        first, end = int64(word[0].start), int64(word[len(word) - 1].start + word[len(word) - 1].length)
        left, right, shift = _longest_stretch(own, start, stop, other)
        length, found = end - first, max(min(right, end) - max(left, first), 0)
        rarity, all_found = 0.0, True
        for at in range(start, stop):
            rarity = max(rarity, own.tokens[at].weight * (own.tokens[at].kind == DIGIT))
            all_found &= strengths[at] >= 0.9
        other_tail = _rest_of_word(other, right + shift) if found and right <= end else 0

        whole = found == length and (other_tail == 0 or all_found)
        distance = 0 if whole else _distance_to_nearest(own.letters[first:end], other)
        if whole:
            out.longest_whole_code = max(out.longest_whole_code, min(length, _LONGEST))
        elif length > 3 and is_mentioned(other.mentions, word_hash(word, own.letters)):
            out.mentioned_code = max(out.mentioned_code, min(length, _LONGEST))
        elif not all_found:
            out.longest_missing_code = max(out.longest_missing_code, min(length, _LONGEST))
            if distance <= 2 and length > 2 * distance:
                out.near_miss_code = max(out.near_miss_code, min(length, _LONGEST) / max(distance, 1))

        if min(length, 10) * rarity > main_rank:
            main_rank = min(length, 10) * rarity
            out.code_length, out.code_share = min(length, _LONGEST), found / length
            out.code_distance = min(distance, 10)
        if found > 1 and found * (rarity + 0.2) > best_rank:
            best_rank = found * (rarity + 0.2)
            out.best_code_found, out.best_code_run = min(found, _LONGEST), min(right - left, _LONGEST)
            out.best_code_head, out.best_code_tail = min(max(left - first, 0), 6), min(max(end - right, 0), 6)
            out.best_code_other_tail = min(other_tail, 6)
            goes_on = _is_digit(own.letters, right) and right < end
            goes_on |= other_tail > 0 and _is_digit(other.letters, right + shift)
            out.best_code_cut_number = goes_on and _is_digit(own.letters, right - 1)
        start = stop


@compiled
def _longest_stretch(own: Document, start: int, stop: int, other: Document) -> tuple[int, int, int]:
    """The stretch of own letters, through a number of the code, that covers most of it and is in `other`.

    Returns its bounds, which may reach outside the code, and how far along it lies in `other`.
    """
    a, b = own.letters, other.letters
    first, end = (
        int64(own.tokens[start].start),
        int64(own.tokens[stop - 1].start + own.tokens[stop - 1].length),
    )
    best, best_left, best_right, best_shift = 0, first, first, 0
    for ours in own.tokens[start:stop]:
        if ours.kind != DIGIT:
            continue
        anchor = int64(ours.start)
        for theirs in other.tokens:
            if (theirs.edges & ours.edges & _FIRST_LETTER == 0) | (theirs.kind != DIGIT) or b[
                theirs.start
            ] != a[anchor]:
                continue
            shift = int64(theirs.start) - anchor
            left = right = anchor
            while left > 0 and left + shift > 0 and a[left - 1] == b[left + shift - 1]:
                left -= 1
            while right < len(a) and right + shift < len(b) and a[right] == b[right + shift]:
                right += 1
            rank = 64 * (min(right, end) - max(left, first)) + min(right - left, 63)
            if rank > best:
                best, best_left, best_right, best_shift = rank, left, right, shift
    return best_left, best_right, best_shift


@compiled
def _rest_of_word(text: Document, position: int) -> int:
    """How many letters of a word are left, when a shared stretch ends before letter `position`."""
    for at in range(len(text.tokens)):
        if text.tokens[at].start + text.tokens[at].length >= position:
            last = text.tokens[word_end(text.tokens, at) - 1]
            return int(last.start + last.length - position)
    return 0


@compiled
def _distance_to_nearest(code: Array, other: Document) -> int:
    """The fewest letters between the shared start and the shared end of `code` and a code of `other`."""
    nearest, start = len(code), int64(0)
    while start < len(other.tokens):
        stop = start + 1
        if other.tokens[start].marks & marks.IN_CODE:
            stop = word_end(other.tokens, start)
            last = other.tokens[stop - 1]
            theirs = other.letters[other.tokens[start].start : last.start + last.length]
            head, tail = common_ends(code, theirs)
            nearest = min(nearest, max(len(code), len(theirs)) - head - tail)
        start = stop
    return nearest


@compiled
def _is_digit(letters: Array, position: int) -> bool:
    return bool(position < len(letters) and 48 <= letters[position] <= 57)
