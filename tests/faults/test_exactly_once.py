"""Every message gets one record, in order and with the right answer, whatever fails meanwhile.

SHELFMATCH_CHAOS_ROUNDS and SHELFMATCH_CHAOS_SEED make the run longer or different, as `make chaos` does.
"""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deploy.stack import Redis
from matching import Catalog
from tests.faults import traffic
from tests.faults.checker import LiveReader, as_records, fault_free_answers, violations
from tests.faults.faults import EVERY_FAULT, PARTITIONS, Faults
from tests.installation import eventually

ROUNDS = int(os.environ.get("SHELFMATCH_CHAOS_ROUNDS", 1))
SEED = int(os.environ.get("SHELFMATCH_CHAOS_SEED", 1))
MESSAGES_A_ROUND = 100_000
SECONDS_OF_TRAFFIC_A_FAULT = 4


@pytest.fixture
def redis_server(start_server):
    return start_server(Redis)


@pytest.fixture
def partitions():
    return PARTITIONS


def run(site, redis_server, faults, plan, count, chance):
    """Returns the violations that a reader saw during the run, and those that one sees after it."""
    site.load(traffic.products("old-"))
    faults.add_worker()
    faults.wait_until_ready()
    redis_server.client().save()
    faults.workers.pop().terminate()
    site.load(traffic.products())
    faults.add_worker()
    faults.add_worker()

    scrapers, reader = traffic.Scrapers(site), LiveReader(site)
    messages = traffic.messages(count, SEED)
    reader.start()
    site.callback(reader.stop)
    with ThreadPoolExecutor(1) as pool:
        for number, fault in enumerate(plan):
            faults.wait_until_ready()
            share = messages[number * count // len(plan) : (number + 1) * count // len(plan)]
            sending = pool.submit(scrapers.send, share, SECONDS_OF_TRAFFIC_A_FAULT)
            time.sleep(chance.uniform(0.5, SECONDS_OF_TRAFFIC_A_FAULT / 2))
            print(f"{time.strftime('%X')} seed {SEED}, fault {number + 1} of {len(plan)}: {fault.__name__}")
            fault(faults)
            sending.result()
    faults.wait_until_ready()
    eventually(site.is_drained)
    for worker in faults.workers:
        worker.terminate()
        assert worker.wait(60) == 0, worker.log.read_text()

    afterwards = as_records(site.read(site.topics.matches) + site.read(site.topics.dead_letters))
    eventually(lambda: len(reader.records) >= len(afterwards))
    assert len(scrapers.sent) == count
    expected = fault_free_answers(scrapers.sent, Catalog(traffic.products()))
    # Otherwise an answer from the wrong catalog would look like any other.
    assert sum(bool(answer.get("candidates")) for answer in expected.values()) > count / 2
    return [violations(records, scrapers.sent, expected) for records in (reader.records, afterwards)]


def test_nothing_is_lost_repeated_reordered_or_answered_differently(site, kafka, redis_server):
    chance = random.Random(SEED)
    plan = chance.sample(EVERY_FAULT * ROUNDS, len(EVERY_FAULT) * ROUNDS)
    faults = Faults(site, kafka, redis_server, chance)

    assert run(site, redis_server, faults, plan, MESSAGES_A_ROUND * ROUNDS, chance) == [{}, {}]


def test_the_same_check_finds_duplicates_when_transactions_are_off(site, kafka, redis_server):
    chance = random.Random(SEED)
    faults = Faults(site, kafka, redis_server, chance, program=("-m", "tests.faults.untransacted_worker"))

    during, afterwards = run(site, redis_server, faults, [Faults.kill_every_worker], 10_000, chance)

    assert during["duplicated"] == afterwards["duplicated"] > 0
    assert not afterwards["lost"]
