"""One Apache Kafka node that is both broker and controller."""

import logging
import subprocess
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

from deploy.stack.programs import find_kafka_jars, find_program
from deploy.stack.server import HOST, Server, StartFailed, free_port

CLUSTER_ID = "c2hlbGZtYXRjaC1sb2NhbA"
# One collector thread and only the quick compiler: the broker shares its cores with the workers.
JVM_OPTIONS = [
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
]
SINGLE_NODE = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.consumer.heartbeat.interval.ms": 500,
    "group.consumer.min.heartbeat.interval.ms": 500,
    "num.network.threads": 2,
    "num.io.threads": 2,
    "log.cleaner.dedupe.buffer.size": 16 * 2**20,
}


class Kafka(Server):
    """`properties` extend the broker's settings.

    `users` (name: password) adds a listener for SASL/PLAIN over TLS, whose key and certificate are in `pem`.
    """

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        *,
        properties: Mapping[str, object] | None = None,
        users: Mapping[str, str] | None = None,
        pem: Path | None = None,
    ) -> None:
        super().__init__(folder, port)
        self.properties = dict(properties or {})
        self.users = dict(users or {})
        self.pem = pem
        self.bootstrap = self.address
        self.sasl_bootstrap = f"{HOST}:{free_port()}"
        self._controller = f"{HOST}:{free_port()}"

    def prepare(self) -> list[str]:
        settings = self.folder / "server.properties"
        settings.write_text("".join(f"{name}={value}\n" for name, value in self._settings().items()))
        java = [str(find_program("java")), *JVM_OPTIONS, "-cp", f"{find_kafka_jars()}/*"]
        if not (self.folder / "data" / "meta.properties").exists():
            format_storage = ["kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", str(settings)]
            with self.log.open("ab") as log:
                if subprocess.run([*java, *format_storage], stdout=log, stderr=log).returncode:
                    raise StartFailed(f"Kafka, which needs Java 17 or later, did not start: see {self.log}")
        return [*java, "kafka.Kafka", str(settings)]

    def answers(self) -> bool:
        silent = logging.Logger("probe", logging.CRITICAL)
        client = {"bootstrap.servers": self.bootstrap, "logger": silent}
        try:
            # Both coordinators start only when they are first asked for.
            Producer({**client, "transactional.id": "probe"}).init_transactions(3)
            with closing(Consumer({**client, "group.id": "probe"})) as consumer:
                consumer.committed([TopicPartition("probe", 0)], timeout=3)
        except KafkaException:
            return False
        return True

    def _settings(self) -> dict[str, object]:
        listeners = f"PLAINTEXT://{self.bootstrap}"
        sasl: dict[str, object] = {}
        if self.users:
            listeners += f",SASL_SSL://{self.sasl_bootstrap}"
            accounts = " ".join(f'user_{name}="{password}"' for name, password in self.users.items())
            sasl = {
                "ssl.keystore.type": "PEM",
                "ssl.keystore.location": self.pem,
                "sasl.enabled.mechanisms": "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                    f"org.apache.kafka.common.security.plain.PlainLoginModule required {accounts};"
                ),
            }
        return {
            **SINGLE_NODE,
            "log.dirs": self.folder / "data",
            "listeners": f"{listeners},CONTROLLER://{self._controller}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": ("PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"),
            # A static quorum is not stored with the data, so the ports may differ at the next start.
            "controller.quorum.voters": f"1@{self._controller}",
            **sasl,
            **self.properties,
        }
