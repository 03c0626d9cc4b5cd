import json
import re
import signal
import subprocess
import sys

from deploy.stack import free_port
from tests.installation import CAMERA, KETTLE, PATIENCE_SECONDS, PRODUCTS, eventually
from tests.load import steady_load


def test_status_says_what_is_missing_and_then_shows_the_work(site):
    site.scrape("1", CAMERA.title)
    idle = site.command("status", "--seconds", 0.1).stdout
    assert re.search("workers +none", idle)
    assert re.search("catalog +none; load one", idle)
    assert "1 waiting, and none is being answered" in idle

    site.load()
    site.start_worker()
    eventually(site.is_drained)
    with steady_load(site):
        busy = site.command("status").stdout
    assert re.search("workers +1\n", busy)
    assert f"{len(PRODUCTS)} products in 3 categories" in busy
    assert re.search(r"throughput +[1-9][\d,]* answered and [1-9][\d,]* arriving", busy)
    assert busy.count("127.0.0.1") == 3


def test_status_still_shows_the_lag_when_redis_is_down(site):
    site.load()
    shown = site.command("status", "--seconds", 0.1, f"--redis-url=redis://127.0.0.1:{free_port()}").stdout
    assert "cannot reach Redis" in shown
    assert "0 waiting" in shown


def test_tail_shows_recent_events_and_then_new_ones_as_plain_text(site):
    site.load()
    site.start_worker()
    site.scrape("1", CAMERA.title, price="1.449,00 €")
    site.scrape("2", "garden \x1b[2Jhose\nreel", seller="other")
    site.send(site.topics.matches, b"stranger", b"not an event")
    eventually(lambda: len(site.read(site.topics.matches)) == 3)

    recent = site.command("tail", "--no-follow")
    assert re.search(rf"matched +camera .* 1,449.00 EUR  shop/1  {CAMERA.title}", recent.stdout)
    assert r"other/2  garden \x1b[2Jhose\nreel" in recent.stdout
    assert "not a match event" in recent.stderr
    for only in ("--status=unmatched", "--seller=other"):
        assert json.loads(site.command("tail", "--no-follow", "--json", only).stdout)["listing_id"] == "2"

    command = [sys.executable, "-m", "workers", "tail", "-n", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background jobs ignore SIGINT, and the child would inherit that from this process.
    site.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    following = site.enter_context(subprocess.Popen(command, env=site.env, text=True, **pipes))
    site.callback(following.kill)
    assert "waiting for events" in following.stderr.readline()
    site.scrape("3", KETTLE.title)
    assert KETTLE.title in following.stdout.readline()
    site.send(site.topics.listings, b"shop/3", None)
    assert "shop/3  (withdrawn)" in following.stdout.readline()
    following.send_signal(signal.SIGINT)
    assert "Traceback" not in following.communicate(timeout=PATIENCE_SECONDS)[1]
