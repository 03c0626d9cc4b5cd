"""Finds the programs that the stack runs, and fetches the missing ones into `.servers/` where it can."""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
SERVERS = CHECKOUT / ".servers"
POM = Path(__file__).with_name("pom.xml")
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


class NotInstalled(Exception):
    """A program is missing and could not be fetched. The message says what to install."""


class Source(NamedTuple):
    conda_forge: str | None
    debian: str | None = None


SOURCES = {
    "java": Source("openjdk=17", "default-jre-headless"),
    "mvn": Source("maven=3", "maven"),
    "redis-server": Source("redis-server=8", "redis-server"),
    "prometheus": Source("prometheus>=2.34", "prometheus"),
    "promtool": Source(None, "prometheus"),  # conda-forge's prometheus comes without it.
    "docker-compose": Source("docker-compose=5"),
    "npm": Source("nodejs=22", "npm"),
    "kustomize": Source("kustomize=5"),
}


def find_program(name: str) -> Path:
    """The program on PATH, else conda-forge's build of it, fetched on first use."""
    if found := shutil.which(name):
        return Path(found)
    source = SOURCES[name]
    if source.conda_forge is None:
        raise NotInstalled(f"{name} is not installed: install Debian's {source.debian}, or its makers' build")
    package = re.split("[>=]", source.conda_forge)[0]
    prefix = SERVERS / package
    program = prefix / "bin" / name
    if not program.exists():
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if conda is None:
            debian = f"Debian's {source.debian}, " if source.debian else ""
            raise NotInstalled(
                f"{name} is not installed: install {debian}conda-forge's {package}, "
                "or micromamba to have it fetched"
            )
        channel = ["--override-channels", "--channel", "conda-forge"]
        _fetch(name, [conda, "create", "--yes", "--quiet", "--prefix", prefix, *channel, source.conda_forge])
    return program


def find_kafka_jars() -> Path:
    """The folder of the broker's jars, resolved with Maven on first use."""
    folder = SERVERS / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:8]}"
    if not folder.exists():
        # Renamed when whole, so that an interrupted download is not taken for a broker.
        partial = folder.with_suffix(".partial")
        java = find_program("java")
        # Maven finds a Java that is on PATH by itself.
        home = [f"JAVA_HOME={java.resolve().parents[1]}"] if java.is_relative_to(SERVERS) else []
        maven = ["env", *home, find_program("mvn"), "--batch-mode", "--quiet"]
        _fetch("Kafka", [*maven, "--file", POM, COPY_DEPENDENCIES, f"-DoutputDirectory={partial}"])
        partial.rename(folder)
    return folder


def _fetch(what: str, command: list[object]) -> None:
    SERVERS.mkdir(exist_ok=True)
    log = SERVERS / f"{what.lower()}.log"
    print(f"Fetching {what} into {SERVERS}", file=sys.stderr)
    with log.open("wb") as output:
        finished = subprocess.run(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
    if finished.returncode:
        raise NotInstalled(f"{what} could not be fetched: {log} says why")
