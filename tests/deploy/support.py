"""The deployment files as their tools read them, and those tools, installed on first use."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import yaml

from scripts.tools import TOOLS, conda

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
OVERLAYS = sorted(folder.name for folder in (DEPLOY / "k8s/overlays").iterdir())


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def until(condition, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)


@cache
def _apt_update():
    run("apt-get", "update", "-qq")


def apt(package, program=None):
    """A program of a Debian package. Installing it needs root."""
    if not shutil.which(program or package):
        _apt_update()
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        run("apt-get", "install", "-y", "--no-install-recommends", package, env=environment)
    return shutil.which(program or package)


def prometheus(program):
    """Debian's, since conda-forge's lacks promtool. Only unpacked, so that no daemon is set up."""
    folder = TOOLS / "prometheus-deb"
    if not folder.is_dir():
        _apt_update()
        TOOLS.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=TOOLS) as work:
            run("apt-get", "download", "prometheus", cwd=work)
            run("dpkg", "--extract", *Path(work).glob("*.deb"), f"{work}/files")
            Path(work, "files").rename(folder)
    return folder / "usr/bin" / program


def compose(**variables):
    """The services of docker-compose.yml, for a user who has set only these variables."""
    options = "--env-file", os.devnull, "--profile", "*"
    config = run(
        conda("docker-compose"), *options, "config", "--format=json", cwd=ROOT, env=variables
    )
    return json.loads(config)["services"]


@cache
def manifests(overlay, keda=False):
    """The objects of an overlay, with KEDA turned on as its comment says."""
    with tempfile.TemporaryDirectory() as work:
        folder = shutil.copytree(DEPLOY / "k8s", Path(work, "k8s")) / "overlays" / overlay
        if keda:
            file = folder / "kustomization.yaml"
            file.write_text(file.read_text().replace("# components:", "components:"))
        return list(yaml.safe_load_all(run(conda("kustomize"), "build", folder)))


def queries():
    """Every query of the dashboard and the alerts."""
    dashboard = json.loads((DEPLOY / "grafana/dashboards/genderlens.json").read_text())
    found = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    (group,) = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    found += [rule["expr"] for rule in group["rules"]]
    return [re.sub(r"\$__\w+", "5m", query) for query in found]  # Grafana fills in the periods
