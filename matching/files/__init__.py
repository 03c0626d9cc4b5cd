"""Catalogs, listings and labels from the files that people have, and results into files."""

from matching.files.events import read_events, write_events
from matching.files.labelled import read_labels
from matching.files.options import ReadOptions
from matching.files.output import check_not_an_input, open_output
from matching.files.reading import read_catalog, read_listings
from matching.files.verdicts import read_own_verdicts, read_verdicts, write_verdicts
from matching.files.writing import write_table

__all__ = [
    "ReadOptions",
    "check_not_an_input",
    "open_output",
    "read_catalog",
    "read_events",
    "read_labels",
    "read_listings",
    "read_own_verdicts",
    "read_verdicts",
    "write_events",
    "write_table",
    "write_verdicts",
]
