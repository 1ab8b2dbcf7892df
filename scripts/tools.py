"""Installs the programs that development needs under .tools/, each on first use.

    python -m scripts.tools kafka minio-server buf

Kafka comes from its Maven artifacts and needs Java 17; the rest come from conda-forge.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).parents[1] / ".tools"
KAFKA = "4.3.1"

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>genderlens</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{KAFKA}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
"""


def kafka() -> Path:
    """The folder of the broker's jars."""
    jars = TOOLS / f"kafka-{KAFKA}"
    if not jars.is_dir():
        TOOLS.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=TOOLS) as work:
            Path(work, "pom.xml").write_text(_POM)
            goal = "dependency:copy-dependencies"
            _run("mvn", "-B", "-q", "-f", f"{work}/pom.xml", goal, "-DincludeScope=runtime")
            Path(work, "target/dependency").rename(jars)
    return jars


def conda(package: str, program: str | None = None) -> Path:
    """The path of `program`, which by default is named as its conda-forge package."""
    path = TOOLS / package / "bin" / (program or package)
    if not path.exists():
        _run(
            "micromamba", "create", "-y", "-q", "-p", TOOLS / package, "-c", "conda-forge", package
        )
    return path


def minio() -> Path:
    return conda("minio-server", "minio")


def _run(program: str, *arguments: str | Path) -> None:
    if not shutil.which(program):
        raise SystemExit(
            f"{program} is needed to install the development tools, and is not on PATH."
        )
    subprocess.run([program, *arguments], check=True, stdout=sys.stderr)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(kafka() if name == "kafka" else minio() if name == "minio-server" else conda(name))
