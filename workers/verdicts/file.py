"""Verdicts kept in a file, for working with no servers."""

from pathlib import Path

from filelock import FileLock, Timeout

from matching import InputError, ShelfmatchError
from matching.files import read_own_verdicts, write_verdicts
from matching.files.writing import is_table
from matching.verdicts import Verdict
from workers.verdicts.store import Edit, Store

LOCK_SECONDS = 20


class FileStore(Store):
    """Each change replaces the file whole, so a crash leaves the old one or the new one."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        if str(path) == "-" or not path.resolve().parent.is_dir():
            raise InputError(f"cannot keep verdicts in {path}; name a file in a folder that exists")
        is_table(path)  # Refuses a format that cannot be written, before anyone has decided anything.
        self._path = path.resolve()
        self._file_lock = FileLock(self._path.with_name(f".{self._path.name}.lock"), timeout=LOCK_SECONDS)
        self._seen: tuple[int, ...] | None = None
        self.prepare()

    def _read(self) -> None:
        if (stamp := self._stamp()) != self._seen:
            found = read_own_verdicts(self._path) if stamp and stamp[0] else {}
            self._take([*(Verdict(*key) for key in self.verdicts.keys() - found.keys()), *found.values()])
            self._seen = stamp

    def _change(self, edit: Edit) -> list[Verdict]:
        try:
            with self._file_lock:
                self._read()
                if edited := edit():
                    write_verdicts(self._path, (self.verdicts | {v.key: v for v in edited}).values())
                    self._seen = self._stamp()
                    self._take(edited)
                return edited
        except Timeout:
            raise ShelfmatchError(f"another program is still writing {self.name}; try again") from None
        except OSError as error:
            raise ShelfmatchError(f"cannot write {self.name}: {error.strerror}; check its folder") from None

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return None
        return status.st_size, status.st_mtime_ns, status.st_ino
