"""Turns the pairs' separate scores into one ranking, in which probabilities add up to 1 at most."""

from matching.compiled import Array, Record, Records, compiled
from matching.decision.outcomes import NONE
from matching.retrieval.pins import SAME_GTIN, SETTLED
from matching.text import marks

_BARCODE_SCORE = 0.995


@compiled
def share_probability(pairs: Records) -> None:
    """A listing has one product, so good candidates must share. Those ruled out get what is left."""
    open_total = ruled_out_total = 0.0
    for pair in pairs:
        if _is_ruled_out(pair):
            ruled_out_total += pair.score
        else:
            open_total += pair.score
    left = max(1 - open_total, 0.0)
    for pair in pairs:
        if not _is_ruled_out(pair):
            pair.score /= max(open_total, 1.0)
        elif ruled_out_total > left:
            pair.score *= left / ruled_out_total


@compiled
def _is_ruled_out(pair: Record) -> bool:
    return bool(pair.vetoes or (pair.pack_factor != 1 and not pair.any_pack))


@compiled
def weigh_identifiers(pairs: Records, sides: Records) -> None:
    """Let a verdict or a barcode override the trees' scores."""
    holders, held, settled, best_other = 0, 0.0, False, 0.0
    for at in range(len(pairs)):
        settled |= pairs[at].evidence == SETTLED
        if _holds_barcode(pairs[at], sides[at]):
            holders, held = holders + 1, held + pairs[at].score + 1e-9
        elif pairs[at].vetoes & ~marks.GTIN == 0:
            best_other = max(best_other, pairs[at].score)
    # A title that plainly names another product is a conflict like any other.
    if not settled and (holders == 0 or (best_other > 0.9 and held < 0.02)):
        return
    for at in range(len(pairs)):
        pair = pairs[at]
        if settled:
            pair.score = pair.evidence == SETTLED
        elif _holds_barcode(pair, sides[at]):
            pair.score = max(_BARCODE_SCORE, held) * (pair.score + 1e-9) / held
        else:
            pair.score *= 1 - _BARCODE_SCORE


@compiled
def _holds_barcode(pair: Record, sides: Records) -> bool:
    """A barcode is believed unless an attribute conflicts or the titles have nothing in common."""
    return bool(pair.evidence == SAME_GTIN and pair.vetoes == 0 and sides[0].found_weight > 0)


@compiled
def rank(pairs: Records, rows: Array, scores: Array) -> tuple[int, float]:
    """Fill in the best candidates. Returns the position of the first, and the score of the second."""
    best, runner_up = -1, 0.0
    for place in range(len(rows)):
        rows[place], scores[place] = NONE, 0.0
    for at in range(len(pairs)):
        pair, place = pairs[at], 0
        for other in pairs:
            place += other.score > pair.score or (other.score == pair.score and other.row < pair.row)
        if place < len(rows):
            rows[place], scores[place] = pair.row, pair.score
        if place == 0:
            best = at
        elif place == 1:
            runner_up = pair.score
    return best, runner_up
