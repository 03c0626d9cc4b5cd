"""The records of the `verdicts` topic."""

from dataclasses import replace

from msgspec import structs

from matching import InputError
from matching.messages import event_key
from matching.verdicts import Verdict, decode_verdict
from workers.kafka.tables import Table


def _decode(key: bytes, value: bytes) -> Verdict:
    verdict = decode_verdict(value)
    if event_key(*verdict.key) != key:
        raise InputError("the verdict is not under its listing's key; key it as <seller>/<listing id>")
    return verdict


VERDICTS = Table("verdicts", Verdict, _decode, lambda verdict: verdict.seller)

# Matching needs only the decisions, which are a fraction of the record.
CACHED_VERDICTS = replace(
    VERDICTS, decode=lambda key, value: structs.replace(_decode(key, value), listing={})
)
