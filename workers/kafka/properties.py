"""The librdkafka properties that a user sets. No message here repeats a value: it may be a secret."""

import os
from collections.abc import Iterator

from matching.errors import InputError
from workers.settings import Settings

VARIABLE_PREFIX = "SHELFMATCH_KAFKA_PROPERTY_"

# What the guarantees rest on, and what to use in its place.
RESERVED = {
    "group.id": "use --namespace",
    "transactional.id": "use --worker-id",
    "isolation.level": "reading uncommitted records would publish answers twice",
    "enable.auto.commit": "offsets are committed in transactions",
    "enable.partition.eof": "the readers depend on it",
    "enable.idempotence": "retries would write records twice",
    "auto.offset.reset": "a new group would skip the listings that are waiting",
    "partitioner": "a key must go to the partition that scrapers choose",
}


def user_properties(settings: Settings) -> dict[str, str]:
    """From the file, then the `SHELFMATCH_KAFKA_PROPERTY_*` variables, then the flags: the last wins."""
    properties = {"bootstrap.servers": settings.kafka_bootstrap}
    for where, line in _lines(settings):
        name, equals, value = (part.strip() for part in line.partition("="))
        if not equals or not name or " " in name:
            raise InputError(f"{where} is not name=value; write it as in security.protocol=SASL_SSL")
        if name in RESERVED:
            raise InputError(f"the Kafka property {name} cannot be set: {RESERVED[name]}")
        properties[name] = value
    return properties


def _lines(settings: Settings) -> Iterator[tuple[str, str]]:
    if path := settings.kafka_config:
        try:
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}; check --kafka-config") from None
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                yield f"line {number} of {path}", line
    for variable, value in os.environ.items():
        if variable.startswith(VARIABLE_PREFIX):
            yield variable, f"{variable.removeprefix(VARIABLE_PREFIX).lower().replace('_', '.')}={value}"
    # A flag usually replaces its variable. Here that would let `debug=...` switch off `security.protocol`.
    for line in [*os.environ.get("SHELFMATCH_KAFKA_PROPERTY", "").split(), *settings.kafka_property]:
        yield "a --kafka-property", line
