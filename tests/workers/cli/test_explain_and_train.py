import json

from matching import Model

CATALOG = "id,title,price\nk1,Brisa Kettle 1.5 l White,30\nk2,Brisa Toaster 4 slice White,40\n"


def test_explain_names_the_conflict(run, tmp_path):
    (catalog := tmp_path / "catalog.csv").write_text(CATALOG)
    result = run(f"explain --catalog {catalog} 'Brisa Kettle 1.5 l Red \x1b[2J'")
    assert "k1 is ruled out: the listing's colour is red, and the product's is white." in result.out
    assert "\x1b" not in result.out


def test_explain_takes_a_whole_listing(run, tmp_path):
    (catalog := tmp_path / "catalog.csv").write_text(CATALOG)
    listing = json.dumps({"title": "Brisa Kettle 1.5 l White", "price": "3,00"})
    explanation = json.loads(run(f"explain --catalog {catalog} '{listing}' --json").out)
    assert explanation["match"]["reason"] == "price_gap"


def test_train_says_when_the_labels_are_too_few(run, tmp_path):
    (catalog := tmp_path / "catalog.csv").write_text(CATALOG)
    (labels := tmp_path / "labels.csv").write_text(
        "title,product_id\nBrisa kettle white 1500ml,k1\nBrisa iron,\n"
    )
    result = run(f"train --catalog {catalog} --labels {labels} -o {tmp_path}/mine.npz --precision 0.99")
    assert "too few" in result.out
    assert Model.load(tmp_path / "mine.npz").threshold >= 0.99
