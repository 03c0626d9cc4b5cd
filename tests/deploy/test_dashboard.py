import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest

from deploy.grafana.dashboard import DASHBOARD, FILE
from deploy.stack.programs import SERVERS
from tests.conftest import unavailable

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"
GRAFANA_VERSION = re.search(r"grafana/grafana:([\d.]+)", COMPOSE.read_text())[1]
PANELS = [panel for panel in DASHBOARD["panels"] if panel["type"] != "row"]


@pytest.fixture(scope="module")
def published_schema(program):
    """Grafana publishes its schema as TypeScript types, which this turns into JSON Schema."""
    folder = SERVERS / f"grafana-schema-{GRAFANA_VERSION}"
    generator = folder / "node_modules/.bin/ts-json-schema-generator"
    types = folder / "node_modules/@grafana/schema/dist/types/raw"
    npm = program("npm")
    env = os.environ | {"PATH": f"{npm.parent}{os.pathsep}{os.environ['PATH']}"}
    if not generator.exists():
        packages = [f"@grafana/schema@{GRAFANA_VERSION}", "ts-json-schema-generator@2.4.0"]
        install = [npm, "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *packages]
        if subprocess.run(install, env=env).returncode:
            unavailable(f"npm could not install {' and '.join(packages)}")

    def schema(module, name):
        [source] = (types / module).glob("*_types.gen.d.ts")
        command = [generator, "--path", source, "--type", name, "--no-type-check"]
        return json.loads(subprocess.check_output(command, env=env))

    return schema


def test_the_file_is_up_to_date():
    assert json.loads(FILE.read_text()) == DASHBOARD, "run `python -m deploy.grafana.dashboard`"


def test_every_panel_explains_itself():
    for panel in PANELS:
        defaults = panel["fieldConfig"]["defaults"]
        assert panel["description"] and defaults["unit"] and defaults["thresholds"]["steps"], panel["title"]


def test_the_dashboard_fits_grafanas_schema(published_schema):
    schema = published_schema("dashboard/x", "Dashboard")
    jsonschema.validate(DASHBOARD, schema)
    assert not jsonschema.Draft7Validator(schema).is_valid(DASHBOARD | {"panels": [{"tpye": "stat"}]})


@pytest.mark.parametrize("kind", sorted({panel["type"] for panel in PANELS}))
def test_the_options_fit_their_panels_schema(published_schema, kind):
    schema = published_schema(f"composable/{kind}/panelcfg/x", "Options")
    for panel in PANELS:
        if panel["type"] == kind:
            jsonschema.validate(panel["options"], schema)
