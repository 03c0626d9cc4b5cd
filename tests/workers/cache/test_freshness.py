import pytest

from workers.cache.freshness import BLIND_SECONDS, Freshness
from workers.cache.store import Edition


def at(version, topic_id="topic"):
    return Edition(topic_id, version)


@pytest.fixture
def freshness():
    seen = Freshness(grace=5)
    seen.see(at(10), now=0)
    return seen


def test_what_was_there_at_the_start_is_due_at_once(freshness):
    assert Freshness(grace=5).due(now=0) is None
    assert freshness.due(now=0) == at(10)


def test_each_change_has_its_own_grace(freshness):
    freshness.see(at(11), now=1)
    freshness.see(at(12), now=3)
    assert [freshness.due(now).version for now in (5.9, 6, 7.9, 8)] == [10, 11, 11, 12]


def test_a_change_that_is_not_on_its_way_has_none(freshness):
    freshness.see(at(11), now=1)
    freshness.end_grace()
    assert freshness.due(now=1) == at(11)


def test_nothing_is_known_while_kafka_is_silent_and_what_came_meanwhile_is_due(freshness):
    later = BLIND_SECONDS + 1
    assert freshness.due(later) is None
    freshness.see(at(11), later)
    assert freshness.due(later) == at(11)


@pytest.mark.parametrize("edition", [at(3), at(12, "another")], ids=["truncated", "made anew"])
def test_a_topic_that_is_no_longer_the_same_is_due_at_once(freshness, edition):
    freshness.see(edition, now=1)
    assert freshness.due(now=1) == edition


def test_rebuilding_takes_a_third_of_the_time_unless_that_would_make_changes_late():
    assert [Freshness(grace=60).rest_after(building) for building in (0.5, 6, 10, 20)] == [1, 12, 4, 0]
