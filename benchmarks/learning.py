"""What verdicts teach a model that has never seen the catalog, in the queue's order and in a random one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean, stdev

from benchmarks.accuracy import left_out
from benchmarks.listings import read_split
from benchmarks.timing import print_table
from matching import Label, LabelledSet, Match, Matcher, Model
from matching.evaluation import RANKS, answer_labels, measure
from matching.training import train
from matching.verdicts import AUDIT_EVERY, usefulness

STEPS = (100, 300, 1000)
RUNS = 5
_POOL_SHARE = 0.8
"""Each run meets another part of the listings, or the queue's order would be the same in all."""

Order = Callable[[list[Label], list[Match], Random], list[Label]]


def run(name: str, model: Path | None) -> None:
    """`model` must not have learned from the set. Without one, it is trained on the other sets."""
    base = Model.load(model) if model else left_out(name)
    pool, test = read_split(name, "train"), read_split(name, "test")
    at_first = f"{_recall(base, test):.3f}"

    def row(title: str, order: Order) -> list[str]:
        curves = [list(_curve(base, pool, test, order, Random(seed))) for seed in range(RUNS)]
        return [title, at_first, *(f"{mean(at):.3f} ± {stdev(at):.3f}" for at in zip(*curves, strict=True))]

    print_table(
        f"Recall at 95% precision on the test split of {name}: mean and standard deviation of {RUNS} runs.",
        ("Verdicts", "0", *(f"{step:,}" for step in STEPS)),
        (row(*way) for way in (("Queue order", _queue_order), ("Random order", _random_order))),
    )


def _curve(
    base: Model, pool: LabelledSet, test: LabelledSet, order: Order, random: Random
) -> Iterator[float]:
    """The labels stand in for a reviewer. After each step a model is trained, and orders what is left."""
    waiting = random.sample(pool.labels, int(_POOL_SHARE * len(pool.labels)))
    judged, model = list[Label](), base
    for step in STEPS:
        matches = Matcher(pool.catalog, model).match([label.listing for label in waiting])
        ordered, count = order(waiting, matches, random), step - len(judged)
        judged, waiting = judged + ordered[:count], ordered[count:]
        model = train([replace(pool, labels=judged)], base=base).model
        yield _recall(model, test)


def _random_order(labels: list[Label], matches: list[Match], random: Random) -> list[Label]:
    return random.sample(labels, len(labels))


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
    outcomes = answer_labels(Matcher(test.catalog, model, candidates=RANKS), test.labels)
    return measure(outcomes).recall_at_95_precision or 0.0
