"""What can be checked of Compose and Kubernetes without running either."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from kubernetes_validate import validate
from typer.main import get_command

from deploy.stack.prometheus import JOB
from workers.cli import app
from workers.kafka.properties import VARIABLE_PREFIX
from workers.settings import Settings, WorkerSettings

CHECKOUT = Path(__file__).parents[2]
KUBERNETES = CHECKOUT / "deploy/kubernetes"
PORT = WorkerSettings().metrics_port


@pytest.fixture(scope="module")
def services(program):
    command = [program("docker-compose"), "--profile=*", "config", "--format=json"]
    return json.loads(subprocess.check_output(command, cwd=CHECKOUT))["services"]


@pytest.fixture(scope="module")
def resources(program, tmp_path_factory):
    """Everything, through an overlay as the docs describe it."""
    overlay = tmp_path_factory.mktemp("overlay")
    ours = os.path.relpath(KUBERNETES, overlay)
    (overlay / "kustomization.yaml").write_text(f"resources: [{ours}]\ncomponents: [{ours}/review]")
    return list(yaml.safe_load_all(subprocess.check_output([program("kustomize"), "build", overlay])))


def the(kind, resources, name="shelfmatch"):
    [resource] = [each for each in resources if (each["kind"], each["metadata"]["name"]) == (kind, name)]
    return resource["spec"]


def options_of(command):
    return {option.name: option for option in get_command(app).commands[command].params}


def test_compose_pins_images_checks_health_and_stays_on_loopback(services):
    for name, service in services.items():
        if "image" in service:
            assert re.search(r":v?\d+\.\d+\.\d+", service["image"]), name
            assert "healthcheck" in service, name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ())), name
        binds = [volume["source"] for volume in service.get("volumes", ()) if volume["type"] == "bind"]
        assert all(Path(source).exists() for source in binds), name


def test_compose_can_scale_the_workers_and_prometheus_finds_them(services):
    assert not {"ports", "container_name"} & services["worker"].keys()
    [scrape] = yaml.safe_load((CHECKOUT / "deploy/prometheus/prometheus.yml").read_text())["scrape_configs"]
    [lookup] = scrape["dns_sd_configs"]
    assert (scrape["job_name"], lookup["names"], lookup["port"]) == (JOB, ["worker"], PORT)


def test_the_commands_of_compose_work_and_can_be_run_again(services, site):
    for name in ("topics", "sample-catalog") * 2:
        arguments = [
            word.replace("/opt/shelfmatch", str(CHECKOUT / "workers/demo"))
            for word in services[name]["command"]
        ]
        said = site.command(*arguments).stderr
    assert "nothing was loaded" in said


def test_the_built_in_kinds_fit_the_kubernetes_schema(resources):
    custom = {"PodMonitor", "ScaledObject", "TriggerAuthentication"}
    assert custom < {resource["kind"] for resource in resources}
    for resource in resources:
        if resource["kind"] not in custom:
            validate(resource, "1.37", strict=True)


def test_the_manifests_agree_with_the_worker(resources):
    pod = the("Deployment", resources)["template"]
    [port] = pod["spec"]["containers"][0]["ports"]
    monitor = the("PodMonitor", resources)
    assert (port["name"], port["containerPort"]) == (monitor["podMetricsEndpoints"][0]["port"], PORT)
    assert pod["metadata"]["labels"][monitor["jobLabel"]] == JOB

    lag = the("ScaledObject", resources)["triggers"][0]["metadata"]
    assert (lag["consumerGroup"], lag["topic"]) == (Settings().group, Settings().topics.listings)
    secret = yaml.safe_load((KUBERNETES / "secret.example.yaml").read_text())["stringData"]
    assert {
        each["key"] for each in the("TriggerAuthentication", resources)["secretTargetRef"]
    } < secret.keys()


def test_the_review_page_is_not_taken_for_a_worker_and_has_the_workers_files(resources):
    workers, page = (the("Deployment", resources, name)["template"] for name in (JOB, "shelfmatch-review"))
    service = the("Service", resources, "shelfmatch-review")
    assert service["selector"] == page["metadata"]["labels"] != workers["metadata"]["labels"]
    assert "type" not in service
    [worker], [review] = workers["spec"]["containers"], page["spec"]["containers"]
    assert (review["image"], review["envFrom"]) == (worker["image"], worker["envFrom"])
    assert page["spec"]["volumes"] == workers["spec"]["volumes"]
    assert review["ports"][0]["containerPort"] == options_of("review")["port"].default


def test_the_review_page_of_compose_does_not_start_without_a_password(services, site):
    review = services["review"]
    assert review["environment"]["SHELFMATCH_REVIEW_PASSWORD"] is None
    assert review["ports"][0]["target"] == options_of("review")["port"].default
    assert "needs a password" in site.command(*review["command"], status=2).stderr


def test_every_variable_is_a_setting(services, resources):
    known = {option.envvar for command in ("worker", "review") for option in options_of(command).values()}
    files = (KUBERNETES / "secret.example.yaml", CHECKOUT / "deploy/Dockerfile")
    text = json.dumps([services, resources, [file.read_text() for file in files]])
    assert {name for name in re.findall(r"SHELFMATCH_\w+", text) if VARIABLE_PREFIX not in name} < known
