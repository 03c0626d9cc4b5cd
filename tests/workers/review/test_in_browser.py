import json

from playwright.sync_api import expect

from matching.files import read_verdicts, write_table
from tests.installation import CAMERA, eventually
from tests.workers.review.shop import CATALOG, KETTLE, PHONE

HOSTILE = f'{PHONE} <script>alert(1)</script> &lt;img src=x onerror=alert(2)&gt; "><b>{{{{7*7}}}}'


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def shown(page):
    return page.locator(".listing .id").inner_text()


def chosen(page):
    return page.locator(".card.chosen").get_attribute("data-product")


def wait_for_queue(page, length):
    eventually(lambda: page.reload() and page.locator("#queued").inner_text() == str(length))


def answer(site, listing_id):
    event = site.current()[listing_id]
    return event["status"], event["product_id"], event["price"]


def test_keys_settle_listings_and_the_workers_follow(site, start_page, visit):
    site.load(CATALOG)
    site.start_worker()
    site.scrape("phone", PHONE, price=500, url="https://shop.example/phone")
    site.scrape("phone", PHONE, price=499, url="https://shop.example/phone")
    site.scrape("kettle", KETTLE, seller="other")
    site.scrape("gone", KETTLE)
    site.send(site.topics.listings, b"shop/gone", None)
    site.events()
    server = start_page("--by", "ana", env=site.env)
    page = visit(server.address)
    wait_for_queue(page, 2)

    with page.expect_navigation():
        page.get_by_label("Category").select_option("Phones")
    assert shown(page) == "phone"
    assert sorted(page.locator(".card mark").all_inner_texts()[:2]) == ["Black", "Blue"]
    expect(page.locator(".listing .price")).to_contain_text("499.00")
    expect(page.get_by_role("link", name="Open the offer")).to_have_attribute(
        "href", "https://shop.example/phone"
    )
    page.keyboard.press("j")
    second = chosen(page)
    press(page, "a")
    expect(page.locator("h1")).to_have_text("Nothing to review")
    eventually(lambda: answer(site, "phone") == ("matched", second, 499))

    press(page, "u")
    assert shown(page) == "phone"
    eventually(lambda: answer(site, "phone") == ("review", None, 499))
    first = chosen(page)
    press(page, "r")
    expect(page.locator("#decisions")).to_contain_text(f"is not {first} (ana")
    assert page.locator(f"[data-product={first}]").count() == 0

    page.keyboard.press("/")
    page.keyboard.type("canon mirrorl")
    press(page, "Enter")
    press(page, "a")
    eventually(lambda: answer(site, "phone") == ("matched", "camera", 499))

    page.goto(server.address)
    press(page, "s")
    page.get_by_role("button", name="Show the 1 skipped again").click()
    assert shown(page) == "kettle"
    press(page, "n")
    page.close()
    server.terminate()
    assert server.wait() == 0
    assert answer(site, "kettle") == ("unmatched", None, None)

    # A new server knows only what the topics hold.
    site.scrape("phone", "Makita jigsaw")
    site.scrape("camera", CAMERA.title)
    site.events()
    page = visit(start_page(env=site.env).address)
    eventually(lambda: page.reload() and "Queue 1 Audit 1 due" in " ".join(page.inner_text("nav").split()))
    expect(page.locator(".facts")).to_contain_text(f"It was “{PHONE}”")
    press(page, "n")
    expect(page.locator(".card.chosen")).to_contain_text("Published")
    press(page, "a")
    expect(page.locator("#precision")).to_contain_text("100.0% 95% interval 20.7% to 100.0%, 1 checked")


def test_reviewers_do_not_overwrite_each_other(site, start_page, visit):
    site.load(CATALOG)
    site.start_worker()
    site.scrape("phone", PHONE)
    site.scrape("kettle", KETTLE)
    site.events()
    env = site.env | {"SHELFMATCH_REVIEW_PASSWORD": "correct horse"}
    one, other = start_page(env=env).address, start_page(env=env).address
    ana, ben, cem = (
        visit(address, http_credentials={"username": name, "password": "correct horse"})
        for name, address in (("ana", one), ("ben", one), ("cem", other))
    )
    for page in (ana, ben, cem):
        wait_for_queue(page, 2)
    assert shown(ana) != shown(ben)
    rival = ana if shown(ana) == shown(cem) else ben
    listing_id, product_id = shown(rival), chosen(rival)

    press(rival, "a")
    press(cem, "n")
    expect(cem.get_by_role("alert")).to_contain_text(f"Last decision: it is {product_id} (")
    eventually(lambda: answer(site, listing_id)[:2] == ("matched", product_id))

    press(cem, "n")  # Knowingly, this time.
    press(rival, "u")
    expect(rival.get_by_role("alert")).to_contain_text("it is in no catalog entry (cem")
    eventually(lambda: answer(site, listing_id)[0] == "unmatched")


def test_files_on_a_phone_with_hostile_text(start_page, visit, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "catalog.csv", ["id", "title"], [(p.id, p.title) for p in CATALOG])
    listing = {"id": '"\n<i>' + "x" * 300, "seller": "<u>/", "url": " javascript:alert(3)", "title": PHONE}
    listing |= {"description": HOSTILE, "category": HOSTILE}
    (tmp_path / "listings.jsonl").write_text(json.dumps(listing))
    run("match --catalog catalog.csv listings.jsonl -o events.jsonl")
    [event] = map(json.loads, (tmp_path / "events.jsonl").read_text().splitlines())
    event["listing"]["title"] = HOSTILE
    (tmp_path / "events.jsonl").write_text(json.dumps(event))
    server = start_page("--catalog", "catalog.csv", "events.jsonl", "--verdicts", "verdicts.jsonl")

    page = visit(server.address, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    expect(page.locator(".facts")).to_contain_text(HOSTILE)
    assert page.locator("main :is(script, img, u, i), .listing a").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("[data-product=lumo-blue]").get_by_role("button", name="Accept").tap()
    expect(page.locator("h1")).to_have_text("Nothing to review")
    assert read_verdicts("verdicts.jsonl")["<u>/", listing["id"]].standing.product_id == "lumo-blue"

    run("match --catalog catalog.csv listings.jsonl --verdicts verdicts.jsonl -o events.jsonl")
    assert json.loads((tmp_path / "events.jsonl").read_text())["reason"] == "verdict"
