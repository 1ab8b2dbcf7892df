"""The peers' own Python environments, installed under .tools/ on first use."""

import shutil
import subprocess
import venv
from pathlib import Path

from scripts.tools import TOOLS

_SPACY = (
    "python=3.11 pip spacy spacy-model-en_core_web_sm gensim scikit-learn pandas nltk nltk_data"
)
_NLTK_DATA = TOOLS / "nltk_data"


def spacy() -> Path:
    prefix = TOOLS / "spacy"
    if not _NLTK_DATA.exists():
        create = ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge"]
        subprocess.run([*create, *_SPACY.split()], check=True)
        subprocess.run([prefix / "bin/pip", "install", "-q", "scattertext"], check=True)
        # NLTK refuses hard-linked data, which is how conda installs it.
        wordnet = next(prefix.glob("**/corpora/wordnet"))
        for name in ("wordnet", "omw-1.4"):
            source, target = wordnet.with_name(name), _NLTK_DATA / "corpora" / name
            shutil.copytree(source, target, copy_function=shutil.copyfile)
    return prefix / "bin/python"


def spacy_settings() -> dict[str, str]:
    """One BLAS thread a process, since every core has a process."""
    return {"NLTK_DATA": str(_NLTK_DATA), "OPENBLAS_NUM_THREADS": "1"}


def wefe() -> Path:
    prefix = TOOLS / "wefe"
    if not prefix.exists():
        venv.create(prefix, with_pip=True)
        subprocess.run([prefix / "bin/pip", "install", "-q", "wefe"], check=True)
    return prefix / "bin/python"
