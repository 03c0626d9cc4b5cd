from matching import Catalog, Matcher, Model
from matching.learning.categories import CategoryTable
from tests.installation import CAMERA, PRODUCTS, eventually


def test_the_worker_uses_a_models_extras_and_its_unmatched_events_give_similar_products_and_gaps(site):
    table = CategoryTable.fit(Catalog(PRODUCTS), [("Foto", CAMERA.id)])
    model = Model.bundled().with_extras(categories=table, aliases={"Canon": ["Kwanon"]})
    model.save(site.folder / "model.npz")
    site.load()
    worker = site.spawn_worker("--model", site.folder / "model.npz", "--similar", 1)
    eventually(worker.ready)
    site.scrape("1", CAMERA.title, category="Foto", brand="Kwanon")
    for seller in "ab":
        site.scrape(seller, "Talo TK-2200 glass kettle", seller=seller)

    events = site.current()

    assert (events["1"]["product_id"], "similar" in events["1"]) == ("camera", False)
    assert events["1"]["model"] == Matcher(Catalog(PRODUCTS), model).version
    assert (events["a"]["product_id"], events["a"]["similar"][0]["product_id"]) == (None, "kettle")
    [gap] = site.command("gaps", "-o", "-").stdout.splitlines()[1:]
    assert gap.startswith("2,2,")
    assert "Talo TK-2200 glass kettle" in gap
