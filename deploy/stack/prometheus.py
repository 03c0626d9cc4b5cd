"""One Prometheus server that scrapes workers every second."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from deploy.stack.programs import find_program
from deploy.stack.server import Server

JOB = "shelfmatch"


class QueryFailed(Exception):
    """Prometheus refused a request."""


class Prometheus(Server):
    """`targets` are the workers' `host:port`."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        *,
        targets: Iterable[str] = (),
        rule_files: Iterable[Path] = (),
    ) -> None:
        super().__init__(folder, port)
        self.targets = list(targets)
        self.rule_files = list(rule_files)
        self.url = f"http://{self.address}"

    def query(self, expression: str) -> list[dict[str, Any]]:
        """The series of an instant query, each `{"metric": labels, "value": [time, "number"]}`."""
        series: list[dict[str, Any]] = self.api("query", query=expression)["result"]
        return series

    def api(self, path: str, **parameters: object) -> Any:
        """The `data` of a call to the HTTP API."""
        direct = build_opener(ProxyHandler({}))
        try:
            with direct.open(f"{self.url}/api/v1/{path}?{urlencode(parameters)}", timeout=30) as response:
                return json.load(response)["data"]
        except HTTPError as error:
            raise QueryFailed(f"{path} {parameters}: {error.read().decode()}") from None

    def prepare(self) -> list[str]:
        settings = self.folder / "prometheus.yml"
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(path.resolve()) for path in self.rule_files],
            "scrape_configs": [{"job_name": JOB, "static_configs": [{"targets": self.targets}]}],
        }
        settings.write_text(json.dumps(config, indent=2))  # JSON is YAML.
        return [
            str(find_program("prometheus")),
            f"--config.file={settings}",
            f"--storage.tsdb.path={self.folder / 'data'}",
            f"--web.listen-address={self.address}",
        ]

    def answers(self) -> bool:
        try:
            return bool(self.query("vector(1)"))
        except (QueryFailed, OSError):
            return False
