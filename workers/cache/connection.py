"""Connecting to Redis. No message here repeats the URL: it may hold a password."""

from contextlib import suppress
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from matching.errors import InputError, ShelfmatchError

CONNECT_SECONDS = 3
REPLY_SECONDS = 10


def open_redis(url: str) -> redis.Redis:
    """A client that connects on first use, and never repeats a command whose reply was lost."""
    try:
        parts = urlsplit(url)
        # An unescaped "/", "?" or "#" ends the host early, and part of the password would be shown as one.
        if "@" in url and "@" not in parts.netloc and parts.scheme != "unix":
            raise ValueError
        client = redis.Redis.from_url(
            url,
            socket_connect_timeout=CONNECT_SECONDS,
            socket_timeout=REPLY_SECONDS,
            retry=Retry(NoBackoff(), retries=0),
        )
        # An option that the URL misspells is only noticed when a connection is made.
        pool = client.connection_pool
        pool.connection_class(**pool.connection_kwargs)
    except (ValueError, TypeError, redis.RedisError):
        raise InputError(
            "the Redis URL is not usable; write it as redis://[:password@]host:port/db (rediss:// for TLS), "
            "with any punctuation in the password percent-encoded"
        ) from None
    return client


def describe(error: redis.RedisError) -> str:
    """What went wrong with Redis, and what to do about it."""
    if isinstance(error, redis.AuthenticationError):
        return "Redis refused the user name or password; check them in --redis-url"
    if isinstance(error, redis.ConnectionError | redis.TimeoutError):
        return f"cannot reach Redis: {str(error).rstrip('.')}; check that it is running, and --redis-url"
    # The client puts the whole failed command before the server's reply.
    reply = str(error).rpartition("caused error: ")[2].rstrip(".")
    return f"Redis refused a command: {reply[:200]}; check its memory limit and this user's permissions"


def check_password(client: redis.Redis) -> None:
    """Raises if Redis refuses this client. A Redis that is merely down may come back, so that passes."""
    with suppress(redis.RedisError):
        try:
            client.ping()
        except redis.AuthenticationError as error:
            raise ShelfmatchError(describe(error)) from None
