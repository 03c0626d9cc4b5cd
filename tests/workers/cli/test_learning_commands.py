import csv
import json
from pathlib import Path

import pytest

from matching import Model

CATALOG = "id,title,brand,category,price\n" + "".join(
    f"p{n},Flux NV{n}70 camera,Norvikfilm,Cameras,400\n" for n in range(1, 41)
)
LABELS = "title,brand,category,price,product_id\n" + "".join(
    f"Flux NV{n}70 camera,Norvik,Foto,390,p{n}\nFlux NV{n}70 wrap,Norvik,Foto,9,\n" for n in range(1, 41)
)
FILES = "--catalog catalog.csv labels.csv"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("catalog.csv").write_text(CATALOG, encoding="utf-8")
    Path("labels.csv").write_text(LABELS, encoding="utf-8")


def test_what_is_learned_adds_up_in_one_model_file(run, encoder):
    run(f"aliases {FILES} --save m.npz")
    learned = run("categories --catalog catalog.csv --labels labels.csv --model m.npz --save m.npz").out
    fitted = run(f"semantic {FILES} --test labels.csv --model m.npz --save m.npz").out
    extras = Model.load("m.npz").extras
    assert extras.aliases == {"Norvikfilm": ["Norvik"]}
    assert learned.splitlines()[1].split() == ["foto", "40", "40", "0", "cameras", "(40)"]
    assert run("categories --catalog catalog.csv --model m.npz").out == learned
    assert str(extras.fusion) in fitted
    assert (extras.fusion.encoder, fitted.splitlines()[-1].split()[0]) == (encoder.digest, "fused")


def test_a_models_aliases_are_used_in_matching(run):
    def differences(options):
        shown = run(f"explain --catalog catalog.csv 'Norvikfilm Flux NV170 camera Fjord' {options}").out
        return "Only in the listing: Fjord" in shown.split("\n2.")[0]

    Model.bundled().with_extras(aliases={"Norvikfilm": ["Fjord"]}).save("m.npz")
    assert differences("")
    assert not differences("--model m.npz")


def test_categories_are_learned_from_confident_matches_too(run):
    Path("offers.csv").write_text("title,category\nNorvikfilm Flux NV170 camera,Foto\nGarden hose,Garten\n")
    assert run("categories --catalog catalog.csv offers.csv -o -").out.splitlines()[1:] == [
        "foto,1,40,0,cameras (1)"
    ]
    assert "holds no mapping" in run("categories --catalog catalog.csv", status=2).err


def test_accessory_rows_are_exported_corrected_and_trained_on(run, monkeypatch):
    monkeypatch.setattr("matching.training.run._is_better", lambda after, before: True)
    assert run(f"accessories {FILES}").out.split()[:2] == ["Accessory", "wrap"]
    run(f"accessories {FILES} -o rows.csv")
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert {(row["title"].split()[-1], row["accessory"]) for row in rows} == {
        ("wrap", "true"),
        ("camera", "false"),
    }
    with Path("rows.csv").open("a") as file:
        file.write("Gizmo one,YES,,\nGizmo two,1,,\n")

    train = (
        "train --catalog catalog.csv --labels labels.csv -o m.npz --accessory-rows rows.csv --learn machine"
    )
    run(train)
    assert Model.load("m.npz").extras.machine
    explain = "explain --catalog catalog.csv --model m.npz 'Flux gizmo'"
    assert dict(json.loads(run(f"{explain} --json").out)["accessory"]["words"])["gizmo"] > 0
    assert "gizmo +" in run(explain).out

    with Path("rows.csv").open("a") as file:
        file.write("Gizmo three,maybe,,\n")
    assert "row 84: give it" in run(train, status=2).err


def test_the_machine_is_measured_alone_with_a_refinement_off(run):
    refined = run(f"machine {FILES} --test labels.csv").out
    assert "epoch 10" in refined
    assert refined.splitlines()[-1].startswith("machine")
    assert run(f"machine {FILES} --test labels.csv --without shared-vectors").out != refined
