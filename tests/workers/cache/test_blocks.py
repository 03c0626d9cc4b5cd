from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from workers.cache import blocks
from workers.cache.blocks import BLOCK_RECORDS, Blocks, digest, records_of

keys = st.integers(0, 30).map(lambda number: b"%d" % number)
edits = st.tuples(keys, st.sampled_from(["", "a", "a#1", None]), st.integers(0, 3))


@given(st.lists(st.lists(edits, max_size=30), max_size=8))
def test_whoever_applies_the_changes_has_the_table(rounds):
    table, expected, cached = Blocks(), {}, {}
    with patch.object(blocks, "BLOCK_RECORDS", 2):
        for round_of_edits in rounds:
            for key, category, value in round_of_edits:
                if category is None:
                    table.delete(key)
                    expected.pop(key, None)
                else:
                    expected[key] = (key, category, value)
                    table.put(key, category, expected[key])
            changes = table.pack()
            cached = {name: block for name, block in cached.items() if name not in changes.removed}
            cached |= changes.written

            assert {name: digest(block) for name, block in cached.items()} == table.digests
            records = [record for block in cached.values() for record in records_of(block, tuple)]
            assert sorted(records) == sorted(expected.values())
            assert set(table.sizes) == {category for _, category, _ in expected.values()}


def filled(numbers):
    table = Blocks()
    for number in numbers:
        table.put(b"%d" % number, "", number)
    table.pack()
    return table


def test_an_edit_of_a_large_category_rewrites_one_small_block():
    table = filled(range(30 * BLOCK_RECORDS))
    table.put(b"7", "", -1)
    [block] = table.pack().written.values()
    assert len(records_of(block, int)) < 2 * BLOCK_RECORDS


def test_the_order_of_arrival_makes_no_difference():
    assert filled(range(2000)).digests == filled(reversed(range(2000))).digests
