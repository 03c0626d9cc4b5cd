import json
import threading
from datetime import datetime

import pytest

from matching import Matcher, ShelfmatchError
from tests.installation import CAMERA, KETTLE, eventually, failing_on, http_get
from workers.stream.answers import MatcherBroken


def test_a_listing_gets_one_event_and_its_tombstone_withdraws_it(site):
    version = site.load()
    worker = site.start_worker()
    site.scrape("1", CAMERA.title, seller="a/b", price="449,00 €", scraped_at="2027-01-02T09:30:00Z")
    site.send(site.topics.listings, b"a%2Fb/1", None)

    offer, withdrawal = site.events()

    assert [message.key() for message in site.read(site.topics.matches)] == [b"a%2Fb/1"] * 2
    assert (offer["status"], offer["product_id"], offer["price"]) == ("matched", "camera", 449)
    assert (offer["catalog_version"], offer["observed_at"]) == (version, "2027-01-02T09:30:00Z")
    assert (withdrawal["status"], withdrawal["reason"]) == ("unmatched", "withdrawn")
    tombstone = site.read(site.topics.listings)[1]
    assert withdrawal["source"] == {"partition": tombstone.partition(), "offset": 1}
    assert datetime.fromisoformat(withdrawal["observed_at"]).timestamp() == tombstone.timestamp()[1] / 1000
    assert worker.metric("listings_total", status="unmatched", reason="withdrawn") == 1
    assert worker.metric("seller_listings_total", seller="a/b", status="matched") == 1


def test_without_a_catalog_the_worker_waits_and_says_so(site, caplog):
    site.scrape("1", CAMERA.title)
    worker = site.start_worker(wait=False)

    eventually(lambda: "shelfmatch catalog load" in caplog.text)
    status, reason = http_get(worker.worker.port, "/readyz")
    assert (status, "waiting for a catalog" in reason) == (503, True)
    assert http_get(worker.worker.port, "/healthz")[0] == 200
    assert site.read(site.topics.matches) == []

    site.load()
    assert [event["product_id"] for event in site.events()] == ["camera"]
    assert http_get(worker.worker.port, "/readyz")[0] == 200


def test_while_its_first_catalog_is_indexed_the_worker_does_not_ask_for_one(site):
    indexing, finish = threading.Event(), threading.Event()

    def slow(catalog, earlier):
        indexing.set()
        finish.wait()
        return Matcher(catalog)

    worker = site.start_worker(matcher_for=slow, wait=False).worker
    site.callback(finish.set)
    eventually(lambda: "holds no products" in worker.readiness())

    site.load()
    eventually(indexing.is_set)
    eventually(lambda: "holds no products" not in worker.readiness(), seconds=20)
    assert worker.readiness() == "waiting for the current catalog: loading it"


def test_no_message_stops_the_stream(site):
    def padded(size, filler="x"):
        empty = json.dumps({"id": "big", "title": KETTLE.title, "page": ""}).encode()
        return empty[:-2] + filler.encode() * (size - len(empty)) + empty[-2:]

    unusable = [
        (b"k", b"", "empty"),
        (b"k", b"{not json", "invalid_json"),
        (b"k", b'{"id": "1", "title": "caf\xe9"}', "invalid_utf8"),
        (b"k", b"[1, 2]", "not_an_object"),
        (b"k", b'{"id": "1", "title": 7}', "no_title"),
        (b"k", b'{"title": "no id"}', "no_id"),
        (b"k", b'{"id": "1", "title": "t", "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "too_deep"),
        (b"k", padded(1_048_400), "too_large"),
        (b"k", b"\x01" * 899_000, "invalid_json"),
        (b"\xff" * 1_000_000, None, "bad_tombstone"),
        (None, None, "bad_tombstone"),
    ]
    usable = [
        b'{"id": "nan", "title": "t", "price": NaN}',
        b'{"id": "half", "title": "cut \\ud83d"}',
        b'{"id": 12, "title": "t", "brand": {"name": []}}',
        padded(900_000),
    ]
    site.load()
    worker = site.start_worker()
    for key, value, *_ in [*unusable, *((None, value) for value in usable)]:
        site.send(site.topics.listings, key, value, partition=0)
    site.send(site.topics.listings, b"k", usable[0], partition=0, headers={"shelfmatch-request": b"\xff"})

    letters = site.dead_letters()

    assert sorted(event["listing_id"] for event in site.events()) == ["12", "big", "half", "nan"]
    assert [letter["reason"] for letter in letters] == [reason for *_, reason in unusable] + ["bad_request"]
    assert [letter["offset"] for letter in letters[:-1]] == list(range(len(unusable)))
    assert [letter["size"] for letter in letters if letter["cut"]] == [1_048_400, 899_000]
    assert worker.metric("dead_letters_total", reason="invalid_json") == 2
    assert worker.metric("unreadable_fields_total", field="brand") == 1
    assert worker.metric("miskeyed_listings_total") == len(usable)


def test_a_listing_that_breaks_the_matcher_is_set_aside_alone(site):
    site.load()
    for number in range(9):
        site.scrape(str(number), "poison" if number == 4 else CAMERA.title)
    site.start_worker(matcher_for=failing_on(lambda listing: listing.title == "poison"))

    assert sorted(site.current()) == list("01235678")
    [letter] = site.dead_letters()
    assert (letter["reason"], json.loads(letter["payload"])["id"]) == ("matcher_error", "4")


def test_a_broken_matcher_stops_the_worker_and_costs_nothing(site):
    broken = threading.Event()
    site.load()
    worker = site.start_worker(matcher_for=failing_on(lambda _: broken.is_set()))
    broken.set()
    site.scrape("1", CAMERA.title)

    with pytest.raises(MatcherBroken, match="known-good"):
        worker.outcome.result(60)

    site.start_worker()
    assert [event["product_id"] for event in site.events()] == ["camera"]
    assert site.dead_letters() == []


@pytest.mark.parametrize("protocol", ["classic", "consumer"])
def test_a_worker_that_was_expelled_mid_batch_cannot_publish_it(site, protocol):
    entered, release = threading.Event(), threading.Event()

    def stall(listing):
        if listing.id == "slow" and not entered.is_set():
            entered.set()
            release.wait(120)

    properties = [f"group.protocol={protocol}", "max.poll.interval.ms=2000"]
    properties += ["session.timeout.ms=2000", "heartbeat.interval.ms=300"] * (protocol == "classic")
    site.load()
    zombie = site.start_worker(matcher_for=failing_on(stall), properties=properties)
    site.callback(release.set)
    site.scrape("slow", CAMERA.title)
    eventually(entered.is_set)
    successor = site.start_worker(properties=properties)
    eventually(site.is_drained)

    release.set()
    eventually(lambda: zombie.metric("transaction_aborts_total"))
    successor.stop()
    site.scrape("slow", CAMERA.title, price=5)

    assert [event["price"] for event in site.events()] == [None, 5]
    assert zombie.metric("batch_size_sum") == 1


def test_a_fenced_worker_recovers_but_a_twin_ends_it(site):
    site.load()
    worker = site.start_worker(worker_id="a")

    def fence_and_scrape(listing_id):
        site.cluster.producer({"transactional.id": site.settings.named("worker-a")}).init_transactions(30)
        site.scrape(listing_id, CAMERA.title)

    for count, listing_id in enumerate("12", 1):
        fence_and_scrape(listing_id)
        assert len(site.events()) == count
    fence_and_scrape("3")
    with pytest.raises(ShelfmatchError, match="its own --worker-id"):
        worker.outcome.result(60)


def test_lag_is_measured_while_the_worker_is_paused(site):
    site.load()
    worker = site.start_worker()
    site.scrape("1", CAMERA.title)
    partition = str(site.events()[0]["source"]["partition"])
    site.load([])
    eventually(lambda: not worker.ready())
    for _ in range(3):
        site.scrape("1", CAMERA.title)

    eventually(lambda: worker.metric("lag_messages", partition=partition) == 3)

    site.load()
    assert [event["product_id"] for event in site.events()] == ["camera"] * 4
    eventually(lambda: worker.metric("lag_messages", partition=partition) == 0)
