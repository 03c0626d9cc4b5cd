"""One Redis server."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import redis

from deploy.stack.programs import find_program
from deploy.stack.server import HOST, Server


class Redis(Server):
    """`options` are lines of redis.conf. It writes its snapshot only on SAVE, and reads it at every start."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        *,
        password: str | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(folder, port)
        self.options = dict(options or {})
        self.url = f"redis://{self.address}/0"
        if password:
            self.options["requirepass"] = password
            self.url = f"redis://:{quote(password, safe='')}@{self.address}/0"

    def client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url)

    def prepare(self) -> list[str]:
        options = {"bind": HOST, "port": self.port, "dir": self.folder, "save": "", "set-proc-title": "no"}
        settings = self.folder / "redis.conf"
        settings.write_text(
            "".join(f'{name} "{value}"\n' for name, value in (options | self.options).items())
        )
        return [str(find_program("redis-server")), str(settings)]

    def answers(self) -> bool:
        try:
            with self.client() as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False
