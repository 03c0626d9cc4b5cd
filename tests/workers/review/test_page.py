import re
import sys
from html import unescape
from pathlib import Path
from urllib.parse import urljoin

import pytest
from msgspec.structs import replace

from matching import Catalog, InputError, Matcher
from matching.files import read_verdicts, write_table
from matching.messages import listing_from_mapping, match_event
from tests.installation import CAMERA, DRILL
from tests.workers.review.shop import CATALOG, KETTLE, PHONE
from workers.review.app import create_app
from workers.review.desk import Desk
from workers.review.file_feed import FileFeed
from workers.review.guards import Access
from workers.verdicts.file import FileStore

LOCAL = Access("127.0.0.1", "ana")
SHARED = Access("0.0.0.0", "ana", "correct horse", ("review.example",))


@pytest.fixture(scope="module")
def matcher():
    return Matcher(Catalog(CATALOG))


@pytest.fixture
def events(matcher):
    def events(*titles, **fields):
        listings = [
            listing_from_mapping({"id": str(n), "seller": "shop", "title": title, **fields})
            for n, title in enumerate(titles)
        ]
        return [
            match_event(*pair, matcher.version)
            for pair in zip(listings, matcher.match(listings), strict=True)
        ]

    return events


@pytest.fixture
def desk_with(matcher, tmp_path):
    def desk_with(events, limit=100, audit_size=0):
        desk = Desk(matcher, FileStore(tmp_path / "verdicts.csv"), limit=limit, audit_size=audit_size)
        FileFeed(desk, events)
        return desk

    return desk_with


def visitor(desk, access=LOCAL):
    return create_app(desk, access).test_client()


def form_of(reply):
    return {
        name: unescape(value)
        for name, value in re.findall(r'"hidden" name="(\w+)" value="(.*?)"', reply.text)
    }


def act(client, reply, action, **more):
    reply = client.post("/", data=form_of(reply) | {"action": action}, **more)
    return client.get(urljoin("/", reply.location)) if reply.location else reply


def queued(reply):
    return int(re.search(r'id="queued">(\d+)', reply.text)[1])


@pytest.mark.parametrize(
    ("access", "host", "status"),
    [
        (LOCAL, "localhost:8464", 200),
        (LOCAL, "[::1]:8464", 200),
        (LOCAL, "elsewhere.example", 400),
        (LOCAL, "localhost.elsewhere.example", 400),
        (LOCAL, "192.0.2.7", 400),
        (SHARED, "192.0.2.7:8464", 200),
        (SHARED, "Review.example", 200),
        (SHARED, "elsewhere.example", 400),
    ],
)
def test_a_foreign_host_header_is_refused(desk_with, access, host, status):
    reply = visitor(desk_with([]), access).get("/", headers={"Host": host}, auth=("ben", "correct horse"))
    assert reply.status_code == status
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize("auth", [None, ("ben", "wrong"), ("ben", "é"), ("", "correct horse")])
def test_a_name_and_the_password_are_needed(desk_with, auth):
    assert visitor(desk_with([]), SHARED).get("/", auth=auth).status_code == 401


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"other_names": ("a",)}, {"password": ""}]
)
def test_only_loopback_does_without_a_password(options):
    with pytest.raises(InputError, match="password"):
        Access(**{"host": "127.0.0.1", "reviewer": "ana", **options})


def test_another_site_cannot_decide(desk_with, events):
    desk = desk_with(events(PHONE))
    client = visitor(desk)
    page = client.get("/")
    for headers in (
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert act(client, page, "none", headers=headers).status_code == 403
    assert client.post("/", data=form_of(page) | {"action": "none", "token": "é"}).status_code == 403
    assert act(visitor(desk), page, "none").status_code == 403
    assert desk.store.verdicts == {}
    act(client, page, "none", headers={"Origin": "http://localhost"})
    assert desk.store["shop", "0"].standing.in_no_entry


def test_a_title_that_changed_under_the_reviewer_is_not_judged(desk_with, events):
    desk = desk_with(events(PHONE))
    client = visitor(desk)
    page = client.get("/")
    desk.backlog.offer(*events(KETTLE))
    page = act(client, page, "is:lumo-blue")
    assert "changed while you looked" in page.text
    assert desk.store.verdicts == {}
    desk.backlog.offer(*events(KETTLE, price=30))
    act(client, page, "is:ek-red")
    assert desk.store["shop", "0"].listing == {"title": KETTLE, "price": 30}


def test_the_queue_is_bounded_and_filtered_and_holds_a_listing_once(desk_with, events):
    assert queued(visitor(desk_with(events(*[PHONE] * 9), limit=5)).get("/")) == 5
    client = visitor(desk_with(events(PHONE, KETTLE) * 2 + events(PHONE, seller="other")))
    views = ["", "seller=shop", "category=Phones", "seller=other&category=Kitchen"]
    assert [queued(client.get(f"/?{view}")) for view in views] == [3, 2, 2, 0]
    assert form_of(client.get("/?seller=other"))["listing"] == "other/0"


def test_a_settled_listing_with_an_unlikely_price_is_not_asked_about_again(desk_with, events):
    cheap = events(f"{PHONE} Blue", price=5)
    client = visitor(desk_with(cheap))
    page = act(client, client.get("/"), "is:lumo-blue")
    assert "unpublished because of its price" in page.text
    assert queued(page) == queued(visitor(desk_with(cheap)).get("/")) == 0


def test_every_fifth_listing_is_an_audit_until_there_are_enough(desk_with, events):
    desk = desk_with(events(*[PHONE] * 9, *[DRILL.title] * 20), audit_size=3)
    client = visitor(desk)
    page, audits = client.get("/"), []
    assert (queued(page), 'id="due">3 due' in page.text) == (9, True)
    while form_of(page).get("listing"):
        audits.append("Published" in page.text)
        page = act(client, page, "none" if audits.count(True) == 1 else "is:drill")
    assert [place for place, is_audit in enumerate(audits, 1) if is_audit] == [5, 10, 12]
    assert desk.backlog.estimate() == (2, 3)
    act(client, page, "undo")
    assert desk.backlog.estimate() == (1, 2)


def test_two_programs_share_a_file(desk_with, events, run, tmp_path):
    client = visitor(desk_with(events(PHONE, PHONE)))
    page = client.get("/?listing=shop/0")
    run(f"verdict shop 0 --product lumo-black --by ben --verdicts {tmp_path}/verdicts.csv")
    page = act(client, page, "is:lumo-blue")
    assert "it is lumo-black (ben" in page.text
    act(client, client.get("/"), "none")
    assert len(read_verdicts(tmp_path / "verdicts.csv")) == 2


def test_an_import_overrules_only_when_told_to(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("verdict shop 1 --product a --verdicts v.csv")
    Path("old.csv").write_text("seller,listing_id,product_id\nshop,1,b\nshop,2,c\n")

    def settled():
        return [verdict.standing.product_id for verdict in read_verdicts("v.csv").values()]

    assert "says otherwise: 1, such as shop/1" in run("verdicts import old.csv --verdicts v.csv").err
    assert settled() == ["a", "c"]
    run("verdicts import old.csv --verdicts v.csv --overwrite")
    assert settled() == ["b", "c"]
    assert "v.csv: 0; there already: 2" in run("verdicts import old.csv --verdicts v.csv").err
    run("verdict shop 1 --undo --verdicts v.csv")
    assert settled() == ["a", "c"]


def test_a_row_number_is_never_a_verdicts_id(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Path("catalog.csv"), ["id", "title"], [(CAMERA.id, CAMERA.title)])
    Path("listings.csv").write_text(f"title\n{PHONE}\n")
    run("match --catalog catalog.csv listings.csv -o events.jsonl")
    assert "give each listing an `id`" in run("review --catalog catalog.csv events.jsonl --port 0", 2).err
    run("verdict unknown 1 --product camera --verdicts v.csv")
    assert "no usable `id`" in run("match --catalog catalog.csv listings.csv --verdicts v.csv", 2).err


def test_without_its_extra_the_command_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert "pip install '.[review]'" in run("review", 1).err


@pytest.mark.parametrize(("title", "shown_as"), [("OVELIA Lumo 8 128GB", "same"), ("Lumo 8 128GB", "apart")])
def test_a_brand_in_the_title_is_no_difference(events, tmp_path, title, shown_as):
    branded = Matcher(Catalog(replace(product, brand="Ovelia") for product in CATALOG))
    desk = Desk(branded, FileStore(tmp_path / "verdicts.csv"), limit=100, audit_size=0)
    FileFeed(desk, [replace(event, status="review") for event in events(title)])

    page = visitor(desk).get("/").text

    assert set(re.findall(r'class="(\w+)">\s*<span>brand<', page)) == {shown_as}
