import numpy as np
import pytest

from matching import Catalog, InputError, Likeness, Listing, Product
from matching.similar.encoder import Encoder
from matching.similar.fusion import Fusion
from matching.similar.ranking import SimilarProducts
from matching.training.fusion import best_fusion

FOODS = Catalog(Product(name, name) for name in ("zucchini", "whole milk", "shrimp", "rye bread"))


@pytest.mark.parametrize("method", ["embedding", "fused"])
def test_finds_what_shares_no_word(encoder, method):
    [[found]] = SimilarProducts(FOODS, Likeness(method, count=1, encoder=encoder)).rank(
        [Listing("Prawns, raw")]
    )
    assert found.product_id == "shrimp"


def test_catalog_vectors_are_computed_once(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "_cache", tmp_path / "new" / "vectors.sqlite")
    first = encoder.encode_cached(["milk", "bread"])
    computed, compute = [], encoder._vector
    monkeypatch.setattr(encoder, "_vector", lambda text: computed.append(text) or compute(text))
    second = encoder.encode_cached(["bread", "tea", "milk"])
    assert computed == ["tea"]
    np.testing.assert_array_equal(second[[2, 0]], first)


def test_long_and_broken_text_is_encoded(encoder):
    vectors = encoder.encode(["word " * 5000, "", "a\ud800"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)


def test_a_fusion_fitted_with_another_encoder_is_not_used(encoder, caplog):
    def rank(fusion):
        return SimilarProducts(FOODS, Likeness("fused", encoder=encoder), None, fusion).rank(
            [Listing("milk")]
        )

    assert rank(Fusion("log", 0.9, encoder.digest)) != rank(None)
    assert rank(Fusion("log", 0.9, "other")) == rank(None)
    assert "another encoder" in caplog.text


def test_a_folder_without_a_working_encoder_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no encoder"):
        Encoder(tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(InputError, match="does not run"):
        Encoder(tmp_path)


def test_fitting_trusts_the_informative_score():
    random = np.random.default_rng(0)
    right = np.eye(60, dtype=bool)
    signal, noise = 0.3 * random.random(right.shape) + 0.2 * right, random.random(right.shape)
    assert best_fusion(signal, noise, right, "").a > 0.8
    assert best_fusion(noise, signal, right, "").a < 0.2


def test_fitting_takes_logarithms_where_both_scores_must_be_high():
    x, y = np.array([[0.4, 1.0, 0.0]]), np.array([[0.4, 0.0, 1.0]])
    assert best_fusion(x, y, np.array([[True, False, False]]), "").form == "log"
