import re
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
FOLDER = CHECKOUT / "deploy/prometheus"


def test_promtool_accepts_the_configuration_and_the_alerts_pass_their_cases(program):
    subprocess.run([program("promtool"), "check", "config", FOLDER / "prometheus.yml"], check=True)
    subprocess.run([program("promtool"), "test", "rules", FOLDER / "alerts.test.yml"], check=True)


def test_every_alert_has_a_case_and_links_to_its_runbook_entry():
    rules = (FOLDER / "alerts.yml").read_text()
    alerts = re.findall(r"- alert: (\w+)", rules)
    runbook = (CHECKOUT / "docs/runbook.md").read_text()

    assert set(re.findall(r"Shelfmatch\w+", (FOLDER / "alerts.test.yml").read_text())) == set(alerts)
    assert re.findall(r"^## (Shelfmatch\w+)", runbook, re.MULTILINE) == alerts
    assert re.findall(r"runbook: docs/runbook.md#(\w+)", rules) == [alert.lower() for alert in alerts]
