import json

from confluent_kafka import TIMESTAMP_CREATE_TIME, Message
from hypothesis import example, given
from hypothesis import strategies as st

from matching import Candidate, Match
from matching.messages import MAX_RECORD_BYTES
from workers.kafka.cluster import MAX_MESSAGE_BYTES
from workers.settings import Settings
from workers.stream.answers import Answers, encode
from workers.stream.arrivals import REQUEST_HEADER, read_arrivals
from workers.stream.dead_letters import decode_dead_letter

TOPICS = Settings().topics
NO_MATCH = Match("unmatched", None, 0.0, "no_candidate", [])

any_text = st.text(st.characters(exclude_categories=()))
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner) | st.dictionaries(any_text, inner),
    max_leaves=5,
)
listings = st.fixed_dictionaries(
    {"id": any_text | any_json, "title": any_text}, optional={"seller": any_json, "scraped_at": any_json}
)
requests = st.fixed_dictionaries(
    {"offset": any_json, "known": st.integers(-1, 8), "received_at": st.just("2027-01-02T09:30:00Z")}
)
as_bytes = lambda values: values.map(lambda value: json.dumps(value).encode())  # noqa: E731


def message(key, value, milliseconds=0, request=None):
    headers = [(REQUEST_HEADER, request)] if request else None
    return Message("listings", 2, 7, key, value, headers, timestamp=(TIMESTAMP_CREATE_TIME, milliseconds))


def records_for(one, match=NO_MATCH):
    arrivals, refused = read_arrivals([one])
    records, _ = encode(Answers(arrivals, [match] * len(arrivals), refused), TOPICS, "model", 1)
    return list(records[TOPICS.matches]), list(records[TOPICS.dead_letters])


@given(
    key=st.none() | st.binary() | st.just(b"shop/1"),
    value=st.none() | st.binary() | as_bytes(any_json) | as_bytes(listings),
    milliseconds=st.integers(-(2**63), 2**63 - 1),
    request=st.none() | st.binary() | as_bytes(requests),
)
@example(None, b"{}", 0, b'{"needs": ' + b"[" * 100_000)
def test_any_message_makes_exactly_one_record(key, value, milliseconds, request):
    events, letters = records_for(message(key, value, milliseconds, request))

    assert len(events) + len(letters) == 1
    for _, event in events:
        assert json.loads(event)["source"]["partition"] == 2
    for _, letter in letters:
        assert decode_dead_letter(letter).original() == value


def test_a_request_cannot_know_what_comes_after_it():
    request = json.dumps({"offset": 1, "known": 2**64, "received_at": "2027-01-02T09:30:00Z"}).encode()
    _, [(_, letter)] = records_for(message(b"shop/1", None, request=request))
    assert decode_dead_letter(letter).reason == "bad_request"


def test_a_listing_whose_event_would_not_fit_is_a_dead_letter_that_does():
    listing = {"id": "\x01" * 4096, "seller": "\x02" * 4096, "title": "t", "page": ""}
    listing["page"] = "x" * (MAX_RECORD_BYTES - len(json.dumps(listing)))
    wordy = Match("review", None, 0.5, "ambiguous", [Candidate("\x03" * 256, 0.5)] * 50)

    events, [(key, letter)] = records_for(message(b"k" * 50_000, json.dumps(listing).encode()), wordy)

    assert (events, decode_dead_letter(letter).reason) == ([], "too_large")
    assert len(key) + len(letter) < MAX_MESSAGE_BYTES
