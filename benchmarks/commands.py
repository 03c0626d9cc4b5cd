"""Wall time of the commands, from starting Python to its exit, on inputs of three sizes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.large_catalog import large_catalog
from benchmarks.listings import SELLERS
from benchmarks.reviewer import Reviewer
from benchmarks.rig import PARTITIONS, SHELFMATCH, WORKER, Rig, check_running, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from benchmarks.traffic import answered
from deploy.stack import free_port
from matching import Matcher
from matching.files import read_catalog, write_table

SIZES = {"Small": 1000, "Usual": 10_000, "Ten times": 100_000}
TRAINING_LABELS = 20_000
PAGES = 20
ON_FILES = {
    "match": "match --catalog catalog.csv listings.csv -o events.jsonl",
    "explain": "explain --catalog catalog.csv dishwasher",
    "similar": "similar --catalog catalog.csv dishwasher --weight brand=0.3",
    "evaluate --report": "evaluate --catalog catalog.csv listings.csv --report report.html",
    "dataset": "dataset --catalog catalog.csv listings.csv -o pairs.csv",
    "dataset --hard": "dataset --catalog catalog.csv listings.csv --hard -o pairs.csv",
    "aliases": "aliases --catalog catalog.csv listings.csv",
    "categories": "categories --catalog catalog.csv listings.csv",
    # Against a small catalog, so that nearly every listing is unmatched.
    "gaps": "gaps --catalog ../few/catalog.csv listings.csv -o gaps.csv",
    "train": "train --catalog catalog.csv --labels listings.csv -o model.npz",
}


def run() -> None:
    with tempfile.TemporaryDirectory() as root:
        few = _write_files(Path(root, "few"), 1000, 10)
        labelled = _write_files(Path(root, "labelled"), SIZES["Usual"], TRAINING_LABELS)
        folders = [_write_files(Path(root, name), size, size) for name, size in SIZES.items()]
        print_table("Wall time of one run.", ("Command", "Time"), _singles(few, labelled))
        print_table(
            "Wall time of one run, on this many generated products and as many listings.",
            ("Command", *(f"{name}: {size:,}" for name, size in SIZES.items()), "Growth"),
            (
                [name, *map(_duration, times), f"{times[-1] / times[-2]:.1f}×"]
                for name, times in _timings(folders)
            ),
        )


def _singles(few: Path, labelled: Path) -> Iterator[list[str]]:
    for name in "match", "train":
        _seconds(ON_FILES[name], labelled)  # Compiles, if this machine has not yet.
    yield ["`--help`", _duration(_seconds("--help", few))]
    yield ["`match` on ten rows", _duration(_seconds(ON_FILES["match"], few))]
    first_ever = _seconds(ON_FILES["match"], few, NUMBA_CACHE_DIR=str(few / "cache"))
    yield ["The same, the first time on a machine", _duration(first_ever)]
    yield [f"`train` on {TRAINING_LABELS:,} labels", _duration(_seconds(ON_FILES["train"], labelled))]

    test = read_split("pricerunner", "test")
    matcher, times = Matcher(test.catalog), []
    for label in test.labels:
        started = time.perf_counter()
        matcher.match([label.listing])
        times.append(time.perf_counter() - started)
    yield ["One PriceRunner listing through the library, median", f"{1000 * median(times):.2f} ms"]


def _write_files(folder: Path, products: int, listings: int) -> Path:
    """A title's first word stands in for its brand, and every tenth listing adds to it, as an alias would."""
    generated = large_catalog(products, listings)
    folder.mkdir()
    write_table(
        folder / "catalog.csv",
        ("id", "title", "category", "brand"),
        ((p.id, p.title, p.category, p.title.split()[0]) for p in generated.catalog),
    )
    rows = []
    for number, label in enumerate(generated.labels):
        title, seller = label.listing.title, f"shop-{number % SELLERS}"
        brand = title.split()[0] + ("" if number % 10 else " Direct")
        rows.append((number, title, label.listing.category, brand, seller, "|".join(label.right)))
    write_table(folder / "listings.csv", ("id", "title", "category", "brand", "seller", "product_id"), rows)
    return folder


def _timings(folders: list[Path]) -> Iterator[tuple[str, list[float]]]:
    def by_step(measured: list[dict[str, float]]) -> Iterator[tuple[str, list[float]]]:
        return ((step, [each[step] for each in measured]) for step in measured[0])

    for name, command in ON_FILES.items():
        yield f"`{name}`", [_seconds(command, folder) for folder in folders]
    yield from by_step([_review(folder) for folder in folders])
    with start_rig() as rig:
        yield from by_step([_on_kafka(rig, folder) for folder in folders])


def _seconds(command: str, folder: Path, **variables: str) -> float:
    started = time.perf_counter()
    done = subprocess.run(
        [*SHELFMATCH, *command.split()],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"error: `shelfmatch {command}` failed: {done.stderr}")
    return time.perf_counter() - started


def _review(folder: Path) -> dict[str, float]:
    port = free_port()
    reviewer = Reviewer(port)
    command = [*SHELFMATCH, "review", "--catalog=catalog.csv", "events.jsonl", f"--port={port}"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as page:
        try:
            with reviewer.timing("until the first page"):
                reviewer.wait_for("", page)
            timed = partial(reviewer.timing, "the slowest page, search or save")
            for _ in range(PAGES):
                with timed():
                    form = reviewer.next_form()
                with timed():
                    reviewer.get(listing=form["listing"], q="in no title")
                with timed():
                    reviewer.post(form | {"action": "none"})
        finally:
            page.terminate()
    return {f"`review`, {step}": max(seconds) for step, seconds in reviewer.seconds.items()}


def _on_kafka(rig: Rig, folder: Path) -> dict[str, float]:
    """No worker runs while a command is timed."""
    cluster = rig.installation(read_catalog(folder / "catalog.csv"))

    def seconds(*arguments: str) -> float:
        with rig.running((*SHELFMATCH, *arguments), cluster) as command:
            return command.finish()[0]

    publish = seconds("publish", str(folder / "listings.csv"))
    ends = cluster.ends(cluster.topics.listings, range(PARTITIONS))
    with rig.running(WORKER, cluster) as worker:
        while answered(cluster) < sum(ends.values()):
            check_running(worker)
            time.sleep(0.2)
    return {"`publish`": publish, "`rematch`": seconds("rematch")}


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.1 else f"{1000 * seconds:.0f} ms"
