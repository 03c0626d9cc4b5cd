import pytest


@pytest.fixture
def saved(tmp_path):
    """`saved("a.csv", text or bytes)` is the path of such a file."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
