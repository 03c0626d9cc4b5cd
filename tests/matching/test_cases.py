"""Invented, model-labelled listings, each standing for a fault that matchers commonly have."""

import json
from pathlib import Path

import pytest

from matching import Matcher
from matching.files import read_catalog
from matching.messages import decode_listing, encode_event, match_event

FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for line in (FOLDER / "listings.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def case_matcher():
    return Matcher(read_catalog(FOLDER / "catalog.csv"))


def pick(actual, expected):
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: pick(actual[key], value) for key, value in expected.items()}
    return actual


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}-{case['kind']}")
def test_case(case_matcher, case):
    listing = decode_listing(json.dumps(case).encode())
    (match,) = case_matcher.match([listing])
    event = json.loads(encode_event(match_event(listing, match, case_matcher.version, None, None, None)))
    assert pick(event, case["expect"]) == case["expect"]
