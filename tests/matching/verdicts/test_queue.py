from hypothesis import given
from hypothesis import strategies as st

from matching import Match
from matching.verdicts import Entry, Filters, Queue, queue, usefulness

KEYS = st.tuples(st.sampled_from("ab"), st.sampled_from("123"))
ENTRIES = st.builds(Entry, st.integers(0, 3), KEYS, st.sampled_from(["", "x", "y"]), st.just(b"{}"))


@given(st.lists(ENTRIES | KEYS, max_size=30))
def test_the_queue_keeps_the_worthiest_entry_of_each_listing_in_order(steps):
    held, expected = Queue(limit=4), []
    for step in steps:
        if isinstance(step, Entry):
            held.put(step)
            expected = sorted([step, *(e for e in expected if e.key != step.key)], reverse=True)[:4]
        else:
            held.remove(step)
            expected = [entry for entry in expected if entry.key != step]
    assert list(held.entries()) == expected
    assert list(held.entries(Filters("a", "x"))) == [
        e for e in expected if (e.key[0], e.category) == ("a", "x")
    ]
    assert held.sellers["b"] == held.count(Filters("b")) == sum(entry.key[0] == "b" for entry in expected)


def test_large_events_are_bounded_by_their_size(monkeypatch):
    monkeypatch.setattr(queue, "MAX_BYTES", 250)
    held = Queue(limit=100)
    for number in range(5):
        held.put(Entry(number, ("shop", str(number)), "", bytes(100)))
    assert [entry.worth for entry in held.entries()] == [4, 3]


def test_lapsed_verdicts_come_first_and_then_mostly_the_doubtful():
    kinds = [(0.99, "lapsed"), (0.75, "model"), (0.99, "price_gap")] * 200
    answers = {("shop", str(n)): Match("review", None, *kind, []) for n, kind in enumerate(kinds)}
    reasons = [answers[key].reason for key in sorted(answers, key=lambda key: -usefulness(key, answers[key]))]
    assert set(reasons[:200]) == {"lapsed"}
    assert reasons[200:300].count("model") > 85
