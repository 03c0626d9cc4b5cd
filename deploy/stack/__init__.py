"""Real Kafka, Redis and Prometheus on loopback without Docker, for `make stack`, tests and benchmarks."""

from deploy.stack.kafka import Kafka
from deploy.stack.programs import NotInstalled, find_program
from deploy.stack.prometheus import Prometheus
from deploy.stack.redis import Redis
from deploy.stack.server import Server, StartFailed, free_port

__all__ = [
    "Kafka",
    "NotInstalled",
    "Prometheus",
    "Redis",
    "Server",
    "StartFailed",
    "find_program",
    "free_port",
]
