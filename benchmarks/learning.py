"""What verdicts teach a model that has never seen the catalog, in the queue's order and in a random one."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random
from statistics import mean, stdev

from threadpoolctl import threadpool_limits

from benchmarks.accuracy import left_out
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from matching import Label, LabelledSet, Match, Matcher, Model
from matching.evaluation import Outcome, measure
from matching.training import train
from matching.verdicts import AUDIT_EVERY, usefulness

SETS = ("pricerunner", "cameras", "wdc")
STEPS = (100, 300, 500, 1000)
RUNS = 5
_POOL_SHARE = 0.8
"""Each run meets another part of the listings, or the queue's order would be the same in all."""

_split = cache(read_split)


def run(names: Sequence[str]) -> None:
    """Nothing is timed, so the runs share all cores."""
    at_first = {name: f"{_recall(left_out(name), _split(name, 'test')):.3f}" for name in names}
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as cores:
        runs = {
            (name, order): [cores.submit(_curve, name, order, seed) for seed in range(RUNS)]
            for name, order in product(names, ("queue", "random"))
        }
        print_table(
            f"Recall at 95% precision on the test split: mean and standard deviation of {RUNS} runs.",
            ("Set", "Order", "0 verdicts", *(f"{step:,}" for step in STEPS)),
            (
                [f"`{name}`", order, at_first[name], *_spreads([curve.result() for curve in curves])]
                for (name, order), curves in runs.items()
            ),
        )


def _spreads(curves: list[list[float]]) -> list[str]:
    return [f"{mean(step):.3f} ± {stdev(step):.3f}" for step in zip(*curves, strict=True)]


def _curve(name: str, order: str, seed: int) -> list[float]:
    """The labels stand in for a reviewer. After each step a model is trained, and orders what is left."""
    base, pool, random = left_out(name), _split(name, "train"), Random(seed)
    waiting = random.sample(pool.labels, int(_POOL_SHARE * len(pool.labels)))
    judged, model, recalls = list[Label](), base, []
    for step in STEPS:
        if order == "queue":
            matches = Matcher(pool.catalog, model).match([label.listing for label in waiting])
            waiting = _queue_order(waiting, matches, random)
        count = step - len(judged)
        judged, waiting = judged + waiting[:count], waiting[count:]
        model = train([replace(pool, labels=judged)], base=base).model
        recalls.append(_recall(model, _split(name, "test")))
    return recalls


def _queue_order(labels: list[Label], matches: list[Match], random: Random) -> list[Label]:
    """As the page hands them out, audits included. What the page would never show comes last."""
    answered = list(zip(labels, matches, strict=True))
    random.shuffle(answered)

    def having(*statuses: str) -> list[tuple[Label, Match]]:
        return [pair for pair in answered if pair[1].status in statuses]

    doubts = sorted(having("review"), key=lambda pair: usefulness(_key(pair[0]), pair[1]))
    sample, ordered = having("matched"), list[tuple[Label, Match]]()
    while doubts or sample:
        is_audits_turn = len(ordered) % AUDIT_EVERY == AUDIT_EVERY - 1
        ordered.append(sample.pop() if sample and (is_audits_turn or not doubts) else doubts.pop())
    return [label for label, _ in ordered + having("related", "unmatched")]


def _key(label: Label) -> tuple[str, str]:
    return label.listing.seller, label.listing.id


def _recall(model: Model, test: LabelledSet) -> float:
    matches = Matcher(test.catalog, model).match([label.listing for label in test.labels])
    return measure(list(map(Outcome.of, test.labels, matches))).recall_at_95_precision or 0.0
