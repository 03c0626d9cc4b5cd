"""`python -m deploy.grafana.dashboard` writes dashboard.json, which Grafana reads."""

import json
from pathlib import Path

from deploy.grafana.panels import lay_out
from deploy.grafana.rows import ROWS

FILE = Path(__file__).with_suffix(".json")
DASHBOARD = {
    "uid": "shelfmatch",
    "title": "shelfmatch",
    "tags": ["shelfmatch"],
    "schemaVersion": 41,
    "editable": True,
    "graphTooltip": 1,
    "refresh": "30s",
    "time": {"from": "now-1h", "to": "now"},
    "templating": {
        "list": [{"type": "datasource", "name": "datasource", "label": "Prometheus", "query": "prometheus"}]
    },
    "panels": lay_out(ROWS),
}

if __name__ == "__main__":
    FILE.write_text(json.dumps(DASHBOARD, indent=2) + "\n")
