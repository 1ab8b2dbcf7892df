"""Generates services/genderlens/v1 from proto/.

python -m scripts.stubs            rewrite the stubs
python -m scripts.stubs --check    fail if they are out of date, or if `buf lint` objects
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from scripts import tools

ROOT = Path(__file__).parents[1]
PROTO = ROOT / "proto"
STUBS = ROOT / "services/genderlens/v1"


def generate() -> dict[str, bytes]:
    """The stubs that the protos call for, by file name."""
    protos = sorted(PROTO.rglob("*.proto"))
    services = [path for path in protos if "\nservice " in path.read_text()]
    plugins = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as out:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}"]
        for code, types, files in (
            ("python", "mypy", protos),
            ("grpc_python", "mypy_grpc", services),
        ):
            plugin = f"--plugin=protoc-gen-{types}={plugins}/protoc-gen-{types}"
            outputs = [f"--{code}_out={out}", f"--{types}_out=quiet:{out}"]
            subprocess.run([*protoc, plugin, *outputs, *files], check=True)
        stubs = {path.name: path.read_bytes() for path in Path(out, "genderlens/v1").iterdir()}
    return stubs | {"__init__.py": b'"""Generated from proto/ by scripts/stubs.py."""\n'}


def main() -> None:
    wanted = generate()
    present = {path.name: path.read_bytes() for path in STUBS.glob("*.py*")}
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if "--check" in sys.argv:
        if stale:
            raise SystemExit(f"Out of date: {', '.join(stale)}. Run `python -m scripts.stubs`.")
        raise SystemExit(subprocess.run([tools.conda("buf"), "lint", PROTO]).returncode)
    STUBS.mkdir(exist_ok=True)
    for name in stale:
        if name in wanted:
            (STUBS / name).write_bytes(wanted[name])
        else:
            (STUBS / name).unlink()


if __name__ == "__main__":
    main()
