"""Features of one side's model codes, looked for in the other side with spaces and hyphens squeezed out."""

import numpy as np

from matching.compiled import Array, Record, compiled, int64
from matching.features.alignment import ASIDE, common_ends
from matching.features.columns import EITHER, HARMS, HELPS, Feature
from matching.text.characters import DIGIT
from matching.text.documents import Document
from matching.text.mentions import is_mentioned
from matching.text.tokens import extend_hash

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


@compiled
def describe_codes(own: Document, other: Document, strengths: Array, out: Record) -> None:
    out.code_share = out.code_distance = out.best_code_head = out.best_code_tail = np.nan
    out.best_code_other_tail = out.best_code_cut_number = np.nan
    main_rank = best_rank = 0.0
    following = int64(own.record.first_code)
    while following < len(own.tokens):
        start, opening = following, own.tokens[following]
        stop, following = int64(opening.word_stop), int64(opening.next_code)
        if strengths[start] == ASIDE:
            continue
        first, end = int64(opening.start), int64(opening.word_end)
        left, right, shift, anchor = _longest_stretch(own, start, other)
        length, found = end - first, max(min(right, end) - max(left, first), 0)
        rarity, all_found = 0.0, True
        for at in range(start, stop):
            rarity = max(rarity, own.tokens[at].weight * (own.tokens[at].kind == DIGIT))
            all_found &= strengths[at] >= 0.9
        other_tail = _rest_of_word(other, anchor, right + shift) if found and right <= end else 0

        whole = found == length and (other_tail == 0 or all_found)
        distance = 0 if whole else _distance_to_nearest(own.letters[first:end], other)
        if whole:
            out.longest_whole_code = max(out.longest_whole_code, min(length, _LONGEST))
        elif (
            length > 3
            and other.record.described
            and is_mentioned(other, extend_hash(int64(0), own.letters, first, end))
        ):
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


@compiled
def _longest_stretch(own: Document, start: int, other: Document) -> tuple[int, int, int, int]:
    """The stretch of own letters, through a number of the code, that covers most of it and is in `other`.

    Returns its bounds, which may reach outside the code, how far along it lies in `other`, and a token there.
    """
    a, b, opening = own.letters, other.letters, own.tokens[start]
    first, end = int64(opening.start), int64(opening.word_end)
    best, stretch = 0, (first, first, 0, 0)
    i = start if opening.kind == DIGIT else int64(opening.next_number)
    while i < opening.word_stop and best < 64 * (end - first):
        anchor, j = int64(own.tokens[i].start), int64(other.record.first_number)
        while j < len(other.tokens):
            shift = int64(other.tokens[j].start) - anchor
            if b[anchor + shift] == a[anchor]:
                left, right, leftmost, rightmost = (
                    anchor,
                    anchor + 1,
                    max(-shift, 0),
                    min(len(a), len(b) - shift),
                )
                while left > leftmost and a[left - 1] == b[left + shift - 1]:
                    left -= 1
                while right < rightmost and a[right] == b[right + shift]:
                    right += 1
                rank = 64 * (min(right, end) - max(left, first)) + min(right - left, 63)
                if rank > best:
                    best, stretch = rank, (left, right, shift, j)
            j = int64(other.tokens[j].next_number)
        i = int64(own.tokens[i].next_number)
    return stretch


@compiled
def _rest_of_word(text: Document, at: int, position: int) -> int:
    """How many letters of a word are left, when a stretch through token `at` ends before `position`."""
    while text.tokens[at].word_end < position:
        at = int64(text.tokens[at].word_stop)
    return int(text.tokens[at].word_end - position)


@compiled
def _distance_to_nearest(code: Array, other: Document) -> int:
    """The fewest letters between the shared start and the shared end of `code` and a code of `other`."""
    nearest, start = len(code), other.record.first_code
    while start < len(other.tokens):
        opening = other.tokens[start]
        theirs = other.letters[opening.start : opening.word_end]
        head, tail = common_ends(code, theirs)
        nearest, start = min(nearest, max(len(code), len(theirs)) - head - tail), opening.next_code
    return nearest


@compiled
def _is_digit(letters: Array, position: int) -> bool:
    return bool(position < len(letters) and 48 <= letters[position] <= 57)
