"""Every overlay on a real kube-apiserver, with KEDA's real resource definitions."""

import json
import secrets
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from scripts.stack import HOST, Stack
from scripts.tools import conda
from tests.deploy.support import OVERLAYS, manifests, run, until

pytestmark = pytest.mark.deploy
KEDA = "github.com/kedacore/keda/v2@v2.17.2"


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex()
    port = Stack(folder).port
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    run("openssl", "genrsa", "-out", folder / "key", "2048")
    store, peer = (f"http://{HOST}:{port(name)}" for name in ("etcd", "peer"))
    etcd = [conda("etcd"), "--data-dir=etcd", f"--listen-peer-urls={peer}"]
    etcd += [f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    server = [
        conda("kubernetes-server", "kube-apiserver"),
        f"--etcd-servers={store}",
        f"--bind-address={HOST}",
        f"--advertise-address={HOST}",
        f"--secure-port={port('api')}",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--cert-dir=.",
        "--token-auth-file=tokens",
        "--service-account-issuer=test",
        "--service-account-key-file=key",
        "--service-account-signing-key-file=key",
    ]
    client = [conda("kubernetes-client", "kubectl"), "--kubeconfig=/dev/null", f"--token={token}"]
    client += [f"--server=https://{HOST}:{port('api')}", f"--cache-dir={folder}/cache"]
    client += [f"--certificate-authority={folder}/apiserver.crt", "--warnings-as-errors"]

    def kubectl(*arguments, objects=()):
        text = yaml.safe_dump_all(objects)
        return subprocess.run([*client, *arguments], input=text, capture_output=True, text=True)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in (etcd, server):
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        go = shutil.which("go") or conda("go-nocgo", "go")
        source = json.loads(run(go, "mod", "download", "-json", KEDA, cwd=folder))["Dir"]
        until(lambda: kubectl("get", "--raw=/readyz").returncode == 0, "the API server")
        for name in ("scaledobjects", "triggerauthentications"):
            run(*client, "create", "-f", Path(source, f"config/crd/bases/keda.sh_{name}.yaml"))
        run(*client, "wait", "--for=condition=Established", "crd", "--all")
        # A dry run creates nothing, so the namespace and its security level must be there first.
        namespaces = [found for found in manifests("bundled") if found["kind"] == "Namespace"]
        run(*client, "apply", "-f", "-", input=yaml.safe_dump_all(namespaces))
        yield kubectl


@pytest.mark.parametrize("keda", [False, True])
@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_passes_a_dry_run_without_a_warning(kubectl, overlay, keda):
    objects = manifests(overlay, keda)
    done = kubectl("apply", "--dry-run=server", "-f", "-", objects=objects)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("(server dry run)") == len(objects)
    assert ("scaledobject" in done.stdout) == keda
    assert "secret/" not in done.stdout


def test_the_dry_run_would_catch_a_pod_that_is_not_restricted(kubectl):
    text = yaml.safe_dump_all(manifests("bundled"))
    objects = yaml.safe_load_all(text.replace("runAsNonRoot: true", "runAsNonRoot: false"))
    done = kubectl("apply", "--dry-run=server", "-f", "-", objects=objects)
    assert done.returncode
    assert 'violate PodSecurity "restricted' in done.stderr
