"""WEFE's WEAT on 25 + 25 words. Prints the seconds that the test takes, without imports.

    uv venv .tools/wefe && uv pip install --python .tools/wefe/bin/python wefe
    .tools/wefe/bin/python benchmarks/peers/wefe_weat.py VECTORS DRAWS

The test is Caliskan's first, flowers and insects. VECTORS is a word2vec text file.
"""

import sys
import time
import tomllib
from pathlib import Path

from gensim.models import KeyedVectors
from wefe.metrics import WEAT
from wefe.query import Query
from wefe.word_embedding_model import WordEmbeddingModel

STIMULI = Path(__file__).parents[2] / "services/genderlens/languages/en/stimuli.toml"


def main(vectors, draws):
    lists = tomllib.loads(STIMULI.read_text(encoding="utf-8"))["lists"]
    query = Query([lists["flowers"], lists["insects"]], [lists["pleasant"], lists["unpleasant"]])
    model = WordEmbeddingModel(KeyedVectors.load_word2vec_format(vectors))
    started = time.perf_counter()
    result = WEAT().run_query(query, model, calculate_p_value=True, p_value_iterations=int(draws))
    print(f"{time.perf_counter() - started:.3f}")
    print(f"effect size {result['effect_size']:.4f}, p {result['p_value']:.4g}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
