import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import matching.model
from matching import InputError, Model

BUNDLED = Path(matching.model.__file__).with_name("bundled.npz")


def rewritten(path, member, change):
    with zipfile.ZipFile(BUNDLED) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == member else source.read(name))
    return path


def test_saving_loses_nothing(tmp_path):
    Model.bundled().save(tmp_path / "model")
    assert Model.load(tmp_path / "model").digest == Model.bundled().digest


def test_the_bundled_model_is_small_and_holds_no_pickle():
    assert BUNDLED.stat().st_size < 5_000_000
    with np.load(BUNDLED, allow_pickle=False) as archive:
        assert all(archive[name] is not None for name in archive.files)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-500], lambda data: data[:9000] + b"xx" + data[9002:], bytes.upper]
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    (path := tmp_path / "model").write_bytes(damage(BUNDLED.read_bytes()))
    with pytest.raises(InputError, match="is damaged or is not a model"):
        Model.load(path)


def test_a_split_on_a_feature_out_of_range_is_refused(tmp_path):
    def corrupt(content):
        splits = np.load(io.BytesIO(content))
        splits[0, 0] = 60_000
        np.save(changed := io.BytesIO(), splits)
        return changed.getvalue()

    with pytest.raises(InputError, match="damaged"):
        Model.load(rewritten(tmp_path / "model", "first.splits.npy", corrupt))


@pytest.mark.parametrize("change", [{"format": 2}, {"features": ["from_the_future"]}])
def test_a_later_model_is_refused(tmp_path, change):
    path = rewritten(tmp_path / "model", "manifest.json", lambda text: json.dumps(json.loads(text) | change))
    with pytest.raises(InputError, match="upgrade shelfmatch"):
        Model.load(path)
