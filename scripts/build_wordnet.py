"""Rebuilds labeling/wordnet.npz from a WordNet 3.0 database folder.

python scripts/build_wordnet.py /usr/share/wordnet    # Debian's wordnet-base
"""

import sys
from pathlib import Path

import numpy as np

from genderlens import files, labeling
from genderlens.labeling.wordnet import compile_wordnet

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    target = Path(labeling.__file__).with_name("wordnet.npz")
    np.savez_compressed(target, **compile_wordnet(files.pack(folder), str(folder)))
    print(f"{target}: {target.stat().st_size:,} bytes")
