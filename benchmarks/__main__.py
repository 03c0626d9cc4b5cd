"""Speed and accuracy beside the peers, as Markdown tables. Run it on a machine that is doing nothing else."""

import argparse
import os
import platform
import sys
from collections.abc import Callable

from threadpoolctl import threadpool_limits

from benchmarks import (
    accuracy,
    categories,
    commands,
    files,
    gaps,
    latency,
    learning,
    matcher,
    optional_methods,
    published_pairs,
    retrieval,
    review_page,
    scale,
    similar,
    soak,
    throughput,
)
from benchmarks.sets import SETS
from deploy.stack import NotInstalled

PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "accuracy": lambda given: accuracy.run_bundled(given.sets or SETS),
    "left-out": lambda given: accuracy.run_left_out(given.sets or SETS),
    "pairs": lambda _: published_pairs.run(),
    "matcher": lambda given: matcher.run(given.sets or SETS),
    "throughput": lambda given: throughput.run(given.listings),
    "latency": lambda given: latency.run(given.seconds),
    "scale": lambda given: scale.run(given.products, given.editing),
    "retrieval": lambda given: retrieval.run(given.products),
    "files": lambda _: files.run(),
    "soak": lambda given: soak.run(given.minutes),
    "review": lambda _: review_page.run(),
    "commands": lambda _: commands.run(),
    "learning": lambda given: learning.run(given.sets or learning.SETS),
    "methods": lambda given: optional_methods.run(given.split),
    "categories": lambda _: categories.run(),
    "gaps": lambda _: gaps.run(),
    "similar": lambda _: similar.run(),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="only this part")
    parser.add_argument(
        "--sets", nargs="+", choices=SETS, help="for `accuracy`, `left-out`, `matcher` and `learning`"
    )
    parser.add_argument("--listings", type=int, default=500_000, help="for `throughput`")
    parser.add_argument("--seconds", type=int, default=30, help="for `latency`, at each rate")
    parser.add_argument("--products", type=int, default=1_000_000, help="for `scale` and `retrieval`")
    parser.add_argument("--editing", type=int, default=50, help="for `scale`: seconds of edits")
    parser.add_argument("--minutes", type=float, default=20, help="for `soak`")
    parser.add_argument(
        "--split", choices=("test", "train"), default="test", help="for `methods`; make choices on `train`"
    )
    arguments = parser.parse_args()
    parts = [arguments.part] if arguments.part else list(PARTS)

    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    with threadpool_limits(1):
        for part in parts:
            PARTS[part](arguments)


if __name__ == "__main__":
    try:
        main()
    except NotInstalled as missing:
        sys.exit(f"error: {missing}")
