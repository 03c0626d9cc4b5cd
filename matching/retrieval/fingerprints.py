"""Tells equal tokens from others, wherever they stand."""

import numpy as np

from matching.compiled import Array, Record, compiled, int64, kernel
from matching.keys import SPREAD
from matching.text.documents import Documents


@kernel
def take_fingerprints(part: Documents, fingerprints: Array, spellings: Array) -> None:
    """Also writes where each token's letters start."""
    for record in part.records:
        for at in range(record.first_token, record.first_token + record.tokens):
            token = part.tokens[at]
            spellings[at] = record.first_letter + token.start
            fingerprints[at] = _fingerprint(token, part.letters[spellings[at] : spellings[at] + token.length])


@compiled
def _fingerprint(token: Record, spelling: Array) -> int:
    """Of all that does not depend on where the token stands."""
    number, value = np.float32(token.number).view(np.int32), np.float32(token.value).view(np.int32)
    result = _stir(_stir(_stir(int64(token.hash), int64(token.marks)), int64(number)), int64(value))
    result = _stir(
        result,
        int64(token.edges) << 24 | int64(token.kind) << 16 | int64(token.gap) << 8 | int64(token.field),
    )
    for letter in spelling:
        result = _stir(result, int64(letter))
    return result


@compiled
def _stir(fingerprint: int, value: int) -> int:
    return ((fingerprint ^ (fingerprint >> 29 & 0x7FFFFFFFF)) * SPREAD + value) * SPREAD
