"""Speed and accuracy beside the peers, as Markdown tables. Run it on a machine that is doing nothing else."""

import argparse
import os
import platform
import sys

from threadpoolctl import threadpool_limits

from benchmarks import (
    accuracy,
    commands,
    files,
    latency,
    learning,
    matcher,
    published_pairs,
    retrieval,
    review_page,
    scale,
    soak,
    throughput,
)
from benchmarks.listings import SETS
from deploy.stack import NotInstalled

PARTS = (
    "accuracy",
    "left-out",
    "pairs",
    "matcher",
    "throughput",
    "latency",
    "scale",
    "retrieval",
    "files",
    "soak",
    "review",
    "commands",
    "learning",
)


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
    arguments = parser.parse_args()
    parts = [arguments.part] if arguments.part else PARTS

    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    with threadpool_limits(1):
        if "accuracy" in parts:
            accuracy.run_bundled(arguments.sets or SETS)
        if "left-out" in parts:
            accuracy.run_left_out(arguments.sets or SETS)
        if "pairs" in parts:
            published_pairs.run()
        if "matcher" in parts:
            matcher.run(arguments.sets or SETS)
        if "throughput" in parts:
            throughput.run(arguments.listings)
        if "latency" in parts:
            latency.run(arguments.seconds)
        if "scale" in parts:
            scale.run(arguments.products, arguments.editing)
        if "retrieval" in parts:
            retrieval.run(arguments.products)
        if "files" in parts:
            files.run()
        if "soak" in parts:
            soak.run(arguments.minutes)
        if "review" in parts:
            review_page.run()
        if "commands" in parts:
            commands.run()
        if "learning" in parts:
            learning.run(arguments.sets or learning.SETS)


if __name__ == "__main__":
    try:
        main()
    except NotInstalled as missing:
        sys.exit(f"error: {missing}")
