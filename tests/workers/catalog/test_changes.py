"""Changes to the catalog, as a running worker sees them."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec.structs import replace

from matching import Catalog, InputError, Matcher, Product
from matching.messages import encode_product
from tests.installation import CAMERA, DRILL, FILLERS, KETTLE, PRODUCTS, eventually
from workers.catalog.following import CatalogFollower
from workers.catalog.loading import load_catalog
from workers.kafka.tables import NewerFormat
from workers.kafka.topics import create_topics


@pytest.fixture
def built():
    """The catalogs that the worker has built a matcher for, as dicts by id."""
    return []


@pytest.fixture
def worker(site, built):
    def matcher_for(catalog, earlier):
        built.append({product.id: product for product in catalog})
        return Matcher(catalog)

    site.load()
    return site.start_worker(matcher_for=matcher_for)


def edit(site, worker, key, value):
    site.send(site.topics.catalog, key, encode_product(value) if isinstance(value, Product) else value)
    eventually(lambda: worker.holds(site.cluster.end(site.topics.catalog)))


def test_a_product_is_added_changed_moved_and_delisted(site, worker, built):
    toaster = Product("toaster", "Dualit DLT22 Lite two slot toaster", category="Kitchen")
    edit(site, worker, b"toaster", toaster)
    site.scrape("1", toaster.title)
    assert site.current()["1"]["product_id"] == "toaster"

    for changed in replace(toaster, price=80.0), replace(toaster, category="Toasters"):
        edit(site, worker, b"toaster", changed)
        assert built[-1] == built[0] | {"toaster": changed}

    edit(site, worker, b"toaster", None)
    site.scrape("1", toaster.title)
    assert site.current()["1"]["product_id"] is None
    assert built[-1] == built[0]


def test_versions_share_their_unchanged_products_and_products_their_category(site, worker, built):
    edit(site, worker, b"drill", replace(DRILL, price=80.0))
    assert [key for key, product in built[-1].items() if product is not built[0][key]] == ["drill"]
    assert len({id(product.category) for product in built[-1].values()}) == 3


def test_an_edit_reads_only_its_own_block(site, worker):
    eventually(lambda: worker.holds(site.cluster.end(site.topics.catalog)))
    before = worker.metric("cache_blocks_read_total", table="catalog")
    edit(site, worker, b"camera", replace(CAMERA, price=700.0))
    assert (before, worker.metric("cache_blocks_read_total", table="catalog")) == (3, 4)
    assert worker.metric("cache_rebuilds_total", table="catalog") == 1


def test_a_replaced_matcher_is_freed_without_the_garbage_collector(site):
    alive = weakref.WeakSet()

    def tracked(catalog, earlier):
        alive.add(matcher := Matcher(catalog, earlier=earlier))
        return matcher

    site.load()
    worker = site.start_worker(matcher_for=tracked)
    gc.disable()
    site.callback(gc.enable)
    for price in 1, 2:
        site.scrape("1", CAMERA.title)
        eventually(site.is_drained)
        edit(site, worker, b"camera", replace(CAMERA, price=price))

    eventually(lambda: len(alive) == 1, seconds=10)


@pytest.mark.parametrize("value", [b"{oops", encode_product(KETTLE)], ids=["not JSON", "another's id"])
def test_a_bad_record_delists_its_key_and_stops_nothing(site, worker, built, caplog, value):
    edit(site, worker, b"camera", value)

    assert "camera" not in built[-1] and "kettle" in built[-1]
    assert "'camera' is left out" in caplog.text
    assert worker.metric("catalog_unreadable_products") == 1
    assert worker.metric("cache_bad_records_total", table="catalog") == 1

    edit(site, worker, b"camera", CAMERA)
    assert worker.metric("catalog_unreadable_products") == 0


def test_commands_warn_only_of_bad_records_that_still_stand(site, caplog):
    site.send(site.topics.catalog, b"camera", b"{oops")
    site.load()
    site.send(site.topics.catalog, b"kettle", b"{oops")

    with closing(CatalogFollower(site.cluster)) as follower:
        catalog = follower.current()

    assert "camera" in catalog and "kettle" not in catalog
    assert "'kettle' is left out" in caplog.text and "camera" not in caplog.text


def test_a_record_of_a_newer_format_is_refused(site, worker):
    site.send(site.topics.catalog, b"camera", b"{}", headers={"shelfmatch-format": b"2"})
    with pytest.raises(NewerFormat, match="upgrade"):
        worker.outcome.result(60)
    with pytest.raises(NewerFormat):
        site.load()


def test_a_load_appears_whole_even_when_another_transaction_opens_inside_it(site, worker, built):
    product_system = site.cluster.producer({"transactional.id": site.settings.named("other")})
    product_system.init_transactions(30)
    topic, start = site.topics.catalog, site.cluster.end(site.topics.catalog)
    repriced = [replace(product, price=9.0) for product in PRODUCTS]
    done = 0

    def interleave(steps):
        nonlocal done
        done += steps
        if steps and done == 5:
            eventually(lambda: site.cluster.written_ends(topic, [0])[0] == start + 5)
            product_system.begin_transaction()
            product_system.produce(topic, None, b"unrelated")
            product_system.flush()

    with ThreadPoolExecutor() as pool:
        loading = pool.submit(load_catalog, site.cluster, Catalog(repriced), advance=interleave)
        eventually(lambda: site.cluster.end(topic) == start + 5)
        time.sleep(1.5)  # Several of the copier's turns, in which it could publish the five.
        product_system.commit_transaction()
    eventually(lambda: worker.holds(loading.result().version))

    assert [{product.price for product in catalog.values()} for catalog in built] == [{None}, {9.0}]


def test_an_interrupted_load_changes_nothing(site, worker, built):
    def interrupt(steps):
        if steps:
            time.sleep(0.2)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_catalog(site.cluster, Catalog(replace(p, price=9.0) for p in PRODUCTS), advance=interrupt)
    edit(site, worker, b"drill", None)

    assert built[-1] == {product.id: product for product in PRODUCTS if product != DRILL}


def test_a_load_writes_only_what_differs_and_guards_against_a_short_file(site):
    first = site.load()
    site.send(
        site.topics.catalog,
        b"drill",
        b' {"category": "Tools", "id": "drill", "title": "%s"}' % DRILL.title.encode(),
    )

    same = load_catalog(site.cluster, Catalog(PRODUCTS))
    assert (same.version, same.changed_anything) == (first + 1, False)

    with pytest.raises(InputError, match=r"delist 3 of the catalog's 13 .* --force"):
        load_catalog(site.cluster, Catalog(FILLERS))
    loaded = load_catalog(site.cluster, Catalog([*FILLERS, replace(DRILL, price=1.0), Product("new", "New")]))
    assert (loaded.added, loaded.changed, loaded.delisted, loaded.unchanged) == (1, 1, 2, 10)


def test_a_topic_made_anew_is_not_mistaken_for_the_old_one(site, worker, built):
    worker.stop()
    version = site.cluster.end(site.topics.catalog)
    site.cluster.admin.delete_topics([site.topics.catalog])[site.topics.catalog].result()
    eventually(lambda: create_topics(site.cluster, 3)[site.topics.catalog])
    assert site.load([replace(product, id=f"new-{product.id}") for product in PRODUCTS]) == version

    site.start_worker()
    site.scrape("1", CAMERA.title)

    assert site.current()["1"]["product_id"] == "new-camera"


def test_a_load_works_under_a_short_transaction_timeout(site, tmp_path):
    (tmp_path / "catalog.csv").write_text("id,title\n1,Kettle")
    load = ["catalog", "load", tmp_path / "catalog.csv", "--kafka-property=transaction.timeout.ms=9000"]
    assert "1 added" in site.command(*load).stderr
