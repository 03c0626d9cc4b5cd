"""`make stack` and `make stack-down`. The data stays in `.stack/` from one start to the next."""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

from deploy.stack import Kafka, NotInstalled, Prometheus, Redis, StartFailed, free_port
from deploy.stack.programs import CHECKOUT
from deploy.stack.server import HOST, STOP_SECONDS

STACK = CHECKOUT / ".stack"
ENV = STACK / "env"
SERVER_NAMES = ("kafka", "redis", "prometheus")


def up() -> None:
    """Starts the servers on their usual ports, or on others where those are taken."""
    if not (ENV.exists() and all(_pid(STACK / name) for name in SERVER_NAMES)):
        down()
        try:
            _start()
        except BaseException:
            down()
            raise
    print(ENV.read_text(), end="")
    print("\nKafka, Redis and Prometheus are running. To use them: source .stack/env", file=sys.stderr)


def down() -> None:
    ENV.unlink(missing_ok=True)
    for name in SERVER_NAMES:
        folder = STACK / name
        if pid := _pid(folder):
            os.kill(pid, signal.SIGTERM)
            deadline = time.monotonic() + STOP_SECONDS
            while _pid(folder):
                if time.monotonic() > deadline:
                    os.kill(pid, signal.SIGKILL)
                time.sleep(0.1)
            print(f"Stopped {name}", file=sys.stderr)
        (folder / "pid").unlink(missing_ok=True)


def _start() -> None:
    metrics_port = free_port(9464)
    kafka = Kafka(STACK / "kafka", 9092)
    redis = Redis(STACK / "redis", 6379)
    prometheus = Prometheus(
        STACK / "prometheus",
        9090,
        targets=[f"{HOST}:{metrics_port}"],
        rule_files=[CHECKOUT / "deploy/prometheus/alerts.yml"],
    )
    for server in (kafka, redis, prometheus):
        print(f"Starting {server.folder.name} on {server.address}", file=sys.stderr)
        server.start(detach=True)
        (server.folder / "pid").write_text(str(server.pid))
    variables = {
        "SHELFMATCH_KAFKA_BOOTSTRAP": kafka.bootstrap,
        "SHELFMATCH_REDIS_URL": redis.url,
        "SHELFMATCH_METRICS_PORT": str(metrics_port),
        "PROMETHEUS_URL": prometheus.url,
    }
    exports = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    exports.append(f'export PATH="$PATH":{shlex.quote(str(Path(sys.executable).parent))}')
    ENV.write_text("\n".join(exports) + "\n")


def _pid(folder: Path) -> int | None:
    """The id of the server in that folder, if it runs. After a reboot the recorded id may be a stranger's."""
    record = folder / "pid"
    if not record.exists():
        return None
    pid = record.read_text()
    command = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True).stdout
    return int(pid) if os.fsencode(folder) in command else None


def main() -> None:
    actions = {"up": up, "down": down}
    parser = argparse.ArgumentParser(prog="python -m deploy.stack", description=__doc__)
    parser.add_argument("action", choices=actions)
    try:
        actions[parser.parse_args().action]()
    except (NotInstalled, StartFailed) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
