from contextlib import suppress
from subprocess import TimeoutExpired

from tests.installation import PATIENCE_SECONDS, eventually, http_get
from tests.load import steady_load


def is_answering(worker):
    return 'shelfmatch_seller_last_seen_timestamp_seconds{seller="' in http_get(worker.port, "/metrics")[1]


def test_new_rules_go_out_under_load_and_bad_files_never_become_ready(site):
    files = {"rules.toml": 'ignore = ["bargain"]', "bad.toml": "no_such_key = 1", "bad.npz": "damaged"}
    for name, content in files.items():
        (site.folder / name).write_text(content)
    site.load()
    old_workers = [site.spawn_worker(), site.spawn_worker()]

    with steady_load(site) as sent:
        eventually(lambda: all(map(is_answering, old_workers)))

        for flag, name in [("--rules", "bad.toml"), ("--model", "bad.npz")]:
            refused = site.spawn_worker(flag, site.folder / name)
            while refused.poll() is None:
                assert http_get(refused.port, "/readyz")[0] != 200
                with suppress(TimeoutExpired):
                    refused.wait(0.02)
            assert refused.returncode == 2
            assert name in refused.log.read_text()

        # As Kubernetes does it: a new worker is ready before an old one is told to stop.
        new_workers = []
        for old in old_workers:
            new_workers.append(site.spawn_worker("--rules", site.folder / "rules.toml"))
            eventually(new_workers[-1].ready)
            old.terminate()
            assert old.wait(PATIENCE_SECONDS) == 0
        already_sent = len(sent)
        eventually(lambda: all(map(is_answering, new_workers)) and len(sent) > already_sent + 100)

    events = site.events()
    assert sorted(event["listing_id"] for event in events) == sorted(sent)
    by_id = {event["listing_id"]: event["model"] for event in events}
    old_model, new_model = by_id[sent[0]], by_id[sent[-1]]
    assert old_model != new_model
    assert set(by_id.values()) == {old_model, new_model}
    assert {by_id[listing_id] for listing_id in sent[already_sent + 1 :]} == {new_model}
