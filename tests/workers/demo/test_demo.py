import os
import re
import subprocess
import sys

from deploy.stack import free_port


def test_the_demo_shows_every_outcome_and_ignores_the_users_cluster(tmp_path):
    elsewhere = {"SHELFMATCH_KAFKA_PROPERTY_BOOTSTRAP_SERVERS": f"127.0.0.1:{free_port()}"}
    demo = subprocess.run(
        [sys.executable, "-m", "workers", "demo"],
        env=os.environ | elsewhere | {"COLUMNS": "250"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert demo.returncode == 0, demo.stderr
    sections = dict(re.findall(r"^([a-z ]+) \(\d+\): (.*?)\n\n", demo.stdout, re.MULTILINE | re.DOTALL))
    assert re.search("KORVANE KV-55U720 .* 449.00 EUR +Korvane KV55U720", sections["matched"])
    assert "other_pack x6, 1.90 each" in sections["related"]
    assert "price_gap" in sections["review"]
    assert "Korvane KV65U720" in sections["unmatched"]
    assert "no_title" in sections["dead letters"]
    assert "invented" in demo.stdout
