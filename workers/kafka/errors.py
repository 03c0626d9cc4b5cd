"""Kafka's errors, in words that name the remedy."""

from confluent_kafka import KafkaError, KafkaException

from matching.errors import ShelfmatchError

NOT_AUTHENTICATED = {KafkaError._AUTHENTICATION, KafkaError.SASL_AUTHENTICATION_FAILED}
NOT_AUTHORISED = {
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
    KafkaError.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
}
UNANSWERED = {KafkaError._TIMED_OUT, KafkaError._TRANSPORT}
NO_SUCH_TOPIC = {KafkaError.UNKNOWN_TOPIC_OR_PART, KafkaError._UNKNOWN_TOPIC, KafkaError._UNKNOWN_PARTITION}


class KafkaFailure(ShelfmatchError):
    """Kafka could not be reached, or refused what was asked."""


def error_of(exception: KafkaException) -> KafkaError:
    error: KafkaError = exception.args[0]
    return error


def failure(doing: str, error: KafkaError) -> KafkaFailure:
    """`doing` completes "cannot ...", as in "read the topic catalog"."""
    if error.code() in NOT_AUTHENTICATED:
        remedy = "check the sasl.* properties (user name, password and mechanism)"
    elif error.code() == KafkaError._SSL:
        remedy = "check security.protocol and the ssl.* properties"
    elif error.code() in NOT_AUTHORISED:
        remedy = "grant this user access to it"
    elif error.code() in NO_SUCH_TOPIC:
        remedy = "run `shelfmatch init`, or check --namespace"
    else:
        remedy = "check that Kafka is running, then --kafka-bootstrap and security.protocol"
    return KafkaFailure(f"cannot {doing}: {error.str()}; {remedy}")
