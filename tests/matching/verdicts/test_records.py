from datetime import UTC, datetime, timedelta

import pytest

from matching import InputError, Listing
from matching.messages import MAX_RECORD_BYTES
from matching.verdicts import Audit, Decision, Verdict, decode_verdict, encode_verdict, estimate_precision
from matching.verdicts.records import KEPT_FIELDS


def after(*claims, listing=None):
    verdict = Verdict("shop", "1")
    for kind, product_id in claims:
        verdict = verdict.deciding(Decision.now(kind, product_id, "ana"), listing)
    return verdict


@pytest.mark.parametrize(
    ("claims", "standing"),
    [
        ([("is", "a"), ("is", "b")], ("b", False, set())),
        ([("is", "a"), ("is_not", "b")], ("a", False, {"b"})),
        ([("is", "a"), ("is_not", "a")], (None, False, {"a"})),
        ([("is_not", "a"), ("none", None), ("is", "a")], ("a", False, set())),
        ([("is", "a"), ("none", None)], (None, True, set())),
    ],
)
def test_a_later_decision_overrules_what_it_contradicts(claims, standing):
    assert after(*claims).standing == standing
    assert after(*claims).undoing().standing == after(*claims[:-1]).standing


def test_a_repeated_decision_takes_one_undo():
    assert after(("is", "a"), ("is", "a")).undoing().decisions == ()


def test_the_largest_verdict_fits_a_message_and_stays_settled():
    listing = Listing(**{name: "\x01" * 4096 for name in KEPT_FIELDS if name != "price"})
    verdict = after(("is", "a"), *(("is_not", str(number)) for number in range(50)), listing=listing)
    assert verdict.standing.product_id == "a"
    assert len(encode_verdict(verdict)) < MAX_RECORD_BYTES
    assert decode_verdict(encode_verdict(verdict)) == verdict


@pytest.mark.parametrize(
    ("payload", "cause"), [(b"\xff", "not a verdict"), (b"{}", "seller"), (b'{"format": 2}', "upgrade")]
)
def test_an_unusable_record_is_refused(payload, cause):
    with pytest.raises(InputError, match=cause):
        decode_verdict(payload)


def test_the_estimate_is_wilsons_over_the_recent_checks():
    now = datetime.now(UTC)
    recent = [Audit(now, number < 81) for number in range(263)]
    estimate = estimate_precision([*recent, Audit(now - timedelta(days=31), True)])
    assert (estimate.low, estimate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (estimate_precision([]).low, estimate_precision([]).high) == (0, 1)
