import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from matching import Listing, Matcher, Rules
from matching.verdicts import Decision, Verdict, encode_verdict
from tests.installation import CAMERA, DRILL, KETTLE, PRODUCTS, eventually
from workers.kafka.errors import KafkaFailure
from workers.kafka.tables import NewerFormat
from workers.requests.sending import Requester
from workers.verdicts import corrections
from workers.verdicts.events import current_listings, newest_events
from workers.verdicts.topic import TopicStore

KEY = ("shop", "1")


@pytest.fixture
def store(site):
    with closing(TopicStore(site.cluster)) as store:
        yield store


def decide(store, kind, product_id, key=KEY, audited=None):
    store.change(lambda: [store[key].deciding(Decision.now(kind, product_id, "ana", audited))])


def answer(site, listing_id="1"):
    event = site.current()[listing_id]
    return event["status"], event["reason"], event["product_id"], event["price"]


def test_the_command_corrects_the_event_and_undoes(site, store):
    site.load()
    site.start_worker()
    site.scrape("1", CAMERA.title, price=700)
    site.scrape("1", CAMERA.title, price=650)
    first = site.current()["1"]

    site.command("verdict", "shop", "1", "--product", "kettle", "--by", "ana")
    assert answer(site) == ("matched", "verdict", "kettle", 650)
    assert site.current()["1"]["observed_at"] == first["observed_at"]
    store.refresh()
    assert (store[KEY].decisions[0].by, store[KEY].listing["title"]) == ("ana", CAMERA.title)

    assert "before this: is kettle (ana" in site.command("verdict", "shop", "1", "--none").stderr
    assert answer(site) == ("unmatched", "verdict", None, 650)
    site.command("verdict", "shop", "1", "--undo")
    site.command("verdict", "shop", "1", "--undo")
    assert answer(site) == ("matched", "model", "camera", 650)
    assert site.read(site.topics.verdicts)[-1].value() is None

    assert "no verdict to undo" in site.command("verdict", "shop", "1", "--undo", status=2).stderr
    assert "not in the catalog" in site.command("verdict", "shop", "1", "--not", "kettel", status=2).stderr


def test_a_verdict_survives_a_flush_and_other_rules_and_lapses(site, store, redis_server, tmp_path):
    site.load()
    site.scrape("1", "Offer of the week")
    site.scrape("2", "Item 7")
    worker = site.start_worker()
    site.events()
    (tmp_path / "old.csv").write_text("seller,listing_id,product_id\nshop,1,drill\nshop,2,kettle\n")
    site.command("verdicts", "import", tmp_path / "old.csv")
    assert answer(site) == ("matched", "verdict", "drill", None)

    worker.stop()
    redis_server.client().flushall()
    (tmp_path / "rules.toml").write_text("match_threshold = 0.999\n")
    rules = Rules.load(tmp_path / "rules.toml")
    worker = site.start_worker(matcher_for=lambda catalog, earlier: Matcher(catalog, rules=rules))
    site.scrape("1", "Offer of the week", price=99)
    assert answer(site) == ("matched", "verdict", "drill", 99)

    site.scrape("1", KETTLE.title)
    assert answer(site) == ("review", "lapsed", None, None)
    version = site.load([product for product in PRODUCTS if product != KETTLE])
    eventually(lambda: worker.holds(version))
    site.scrape("2", "Item 7")
    assert answer(site, "2") == ("review", "lapsed", None, None)

    site.command("verdicts", "export", tmp_path / "new.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "new.jsonl").read_text().splitlines()]
    assert [(row["title"], row["product_id"]) for row in rows] == [
        ("Offer of the week", "drill"),
        ("Item 7", "kettle"),
    ]


def test_a_scrape_that_overtakes_the_request_is_corrected_in_its_place(site, store):
    site.load()
    site.start_worker()
    site.scrape("1", CAMERA.title, price=700)
    site.events()
    decide(store, "is", "drill", key=("shop", "other"))
    requester = Requester(site.cluster)
    [stale] = newest_events(site.cluster, requester.ends, [KEY]).values()

    site.scrape("1", CAMERA.title, price=650)
    assert answer(site) == ("matched", "model", "camera", 650)
    decide(store, "is", "kettle")
    requester._needs = Requester(site.cluster)._needs
    requester.repeat([stale])
    assert [(event["product_id"], event["price"]) for event in site.events()] == [
        ("camera", 700),
        ("camera", 650),
        ("kettle", 650),
    ]


def test_events_are_still_corrected_after_a_broker_outage(site, store, kafka):
    site.load()
    worker = site.start_worker()
    site.scrape("1", CAMERA.title)
    site.events()
    decide(store, "is", "drill")
    corrections.correct(site.cluster, [KEY])
    site.events()
    kafka.stop()
    with pytest.raises(KafkaFailure):
        decide(store, "none", None)
    kafka.start()

    eventually(worker.ready)
    decide(store, "is", "kettle")
    corrections.correct(site.cluster, [KEY])
    eventually(site.is_drained, 35)
    assert answer(site) == ("matched", "verdict", "kettle", None)


def test_an_old_event_is_found_and_a_withdrawn_one_is_not(site, monkeypatch):
    monkeypatch.setattr("workers.verdicts.events.FIRST_STRETCH", 2)
    site.load()
    site.start_worker()
    for number in range(30):
        site.scrape(str(number), DRILL.title)
    site.send(site.topics.listings, b"shop/2", None)
    site.events()
    found = current_listings(site.cluster, [KEY, ("shop", "2"), ("shop", "never")])
    assert {key: listing.title for key, listing in found.items()} == {KEY: DRILL.title}


def test_writers_in_several_places_lose_no_decision(site, store):
    def reject_some(name):
        with closing(TopicStore(site.cluster)) as own:
            for number in range(4):
                decide(own, "is_not", f"{name}{number}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(reject_some, "abc"))
    store.refresh()
    assert len(store[KEY].standing.excluded) == len(store[KEY].decisions) == 12


def test_the_audit_is_a_metric_and_a_bad_record_is_counted(site, store):
    site.load()
    worker = site.start_worker()
    for number in range(10):
        decide(store, "is" if number else "is_not", "drill", key=("shop", str(number)), audited="drill")
    site.send(site.topics.verdicts, b"shop/elsewhere", encode_verdict(store[KEY]))
    eventually(lambda: worker.metric("verdicts_unreadable") == 1)
    assert (worker.metric("verdicts"), worker.metric("audit_checked")) == (10, 10)
    bounds = [worker.metric("audit_precision", bound=bound) for bound in ("low", "estimate", "high")]
    assert bounds == pytest.approx([0.596, 0.9, 0.982], abs=0.001)


def test_training_reads_the_topic(site, store, run, monkeypatch, tmp_path):
    for name, value in site.env.items():
        monkeypatch.setenv(name, value)
    site.load()
    command = f"train --from-verdicts -o {tmp_path}/model.npz"
    assert "holds no verdict" in run(command, status=2).err
    store.change(
        lambda: [
            Verdict("shop", product.id).deciding(
                Decision.now("is", product.id, "ana"), Listing(product.title)
            )
            for product in PRODUCTS
        ]
    )
    assert f"On {len(PRODUCTS)} held-out listings" in run(command).out


def test_a_newer_format_is_refused(site, store):
    site.send(site.topics.verdicts, b"shop/1", b"{}", headers={"shelfmatch-format": b"2"})
    with pytest.raises(NewerFormat, match="upgrade"):
        store.refresh()


def test_an_export_replaces_only_an_earlier_export(site, store, tmp_path):
    decide(store, "is", "camera")
    export, other = tmp_path / "verdicts.csv", tmp_path / "catalog.csv"
    other.write_text("id,title\n1,Mug")
    for _ in range(2):
        site.command("verdicts", "export", export)
    assert "not an earlier export" in site.command("verdicts", "export", other, status=2).stderr
    assert "camera" in export.read_text() and other.read_text() == "id,title\n1,Mug"
