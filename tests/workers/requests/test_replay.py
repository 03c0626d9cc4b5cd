import json

from tests.installation import CAMERA, failing_on
from workers.requests.replay import replay_dead_letters
from workers.requests.sending import Requester


def refuse_then_mend(site, scrapes):
    """A faulty matcher refuses the listings whose price is odd; then a sound one takes over."""
    site.load()
    for listing_id, price in scrapes:
        site.scrape(listing_id, CAMERA.title, price=price)
    faulty = site.start_worker(matcher_for=failing_on(lambda one: one.seller == "shop" and one.price % 2))
    site.events()
    faulty.stop()
    site.start_worker()


def test_dlq_summarises_and_replays_only_what_is_usable_and_newest(site):
    site.send(site.topics.listings, b"k", b"\x1b[2J<html>")
    refuse_then_mend(site, [("a", 101), ("b", 101), ("b", 90), ("c", 100), ("c", 81), ("c", 71)])

    summary = site.command("dlq").stdout
    assert "matcher_error: 4" in summary and "invalid_json: 1" in summary
    assert "\\x1b[2J<html>" in summary and "\x1b" not in summary
    [letter] = map(json.loads, site.command("dlq", "--json", "--reason", "invalid_json").stdout.splitlines())
    assert (letter["topic"], letter["payload"]) == (site.topics.listings, "\x1b[2J<html>")

    report = site.command("dlq", "--replay").stderr
    assert "sent to the workers: 2" in report and "still unusable" in report
    assert {name: event["price"] for name, event in site.current().items()} == {"a": 101, "b": 90, "c": 71}
    assert replay_dead_letters(site.cluster) == {"sent": 0, "unusable": 1, "superseded": 4}


def test_a_replay_that_races_a_scrape_gives_way(site, monkeypatch):
    refuse_then_mend(site, [("a", 101)])
    send = Requester.send

    def scrape_then_send(*arguments):
        site.scrape("a", CAMERA.title, price=90)
        send(*arguments)

    monkeypatch.setattr(Requester, "send", scrape_then_send)

    assert replay_dead_letters(site.cluster)["sent"] == 1
    # The scrape is answered again, unless it shares a batch with the request.
    assert [event["price"] for event in site.events()] in ([90], [90, 90])


def test_a_rematch_that_races_a_replay_gives_way(site):
    refuse_then_mend(site, [("a", 100), ("a", 91)])
    requester = Requester(site.cluster)
    [(key, old)] = requester.current_events()

    replay_dead_letters(site.cluster)
    requester.send(key, bytes(old.listing), old.source, old.observed_at)
    requester.flush()

    assert [event["price"] for event in site.events()] == [100, 91]
