import json
import os
import signal
import subprocess

from prometheus_client.parser import text_string_to_metric_families

from tests.installation import PATIENCE_SECONDS, eventually, http_get
from tests.load import steady_load


def children_of(supervisor):
    """Their process ids, by their numbers."""
    table = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    rows = (line.split(maxsplit=2) for line in table.splitlines())
    return {
        command.partition("--supervised-as=")[2].split()[0]: int(pid)
        for pid, parent, command in rows
        if int(parent) == supervisor.pid and "--supervised-as=" in command
    }


def by_process(supervisor, name):
    totals = {}
    for family in text_string_to_metric_families(http_get(supervisor.port, "/metrics")[1]):
        for sample in family.samples:
            if sample.name == f"shelfmatch_{name}":
                totals[sample.labels["process"]] = totals.get(sample.labels["process"], 0) + sample.value
    return totals


def log_of(supervisor):
    return [json.loads(line) for line in supervisor.log.read_text().splitlines()]


def stopped(supervisor):
    return sorted(entry["child"] for entry in log_of(supervisor) if entry["message"] == "stopped")


def test_a_dead_child_is_restarted_and_every_listing_is_answered_once(site):
    site.load()
    supervisor = site.spawn_worker("--processes", 2)
    eventually(supervisor.ready)

    def both_answer():
        answered = by_process(supervisor, "listings_total")
        return answered.get("0") and answered.get("1")

    with steady_load(site) as sent:
        eventually(both_answer)
        before = children_of(supervisor)
        os.kill(before["1"], signal.SIGKILL)
        eventually(lambda: by_process(supervisor, "process_up") == {"0": 1, "1": 0})
        eventually(both_answer)

    assert by_process(supervisor, "process_restarts_total") == {"0": 0, "1": 1}
    assert children_of(supervisor)["0"] == before["0"]
    assert sorted(event["listing_id"] for event in site.events()) == sorted(sent)
    supervisor.terminate()
    assert supervisor.wait(PATIENCE_SECONDS) == 0
    assert stopped(supervisor) == [0, 1]


def test_children_without_a_catalog_are_healthy_not_ready_and_do_not_outlive_the_supervisor(site):
    supervisor = site.spawn_worker("--processes", 2)
    eventually(lambda: http_get(supervisor.port, "/readyz")[1].count("holds no products") == 2)
    assert http_get(supervisor.port, "/readyz")[0] == 503
    assert http_get(supervisor.port, "/healthz")[0] == 200

    supervisor.kill()
    eventually(lambda: stopped(supervisor) == [0, 1])


def test_a_child_that_cannot_start_ends_the_supervisor(site):
    refused = site.command("worker", "--processes=2", "--metrics-port=0", "--model=missing.npz", status=2)
    assert "missing.npz" in refused.stderr
    assert "could not start" in refused.stderr
