"""Names a cluster by the WordNet ancestors nearest its words (Chang and McKeown 2019, §5.1)."""

from collections.abc import Sequence

import numpy as np

from genderlens.labeling.senses import SIMILARITY, choose_senses
from genderlens.labeling.taxonomy import Taxonomy


def rank_labels(words: Sequence[str], taxonomy: Taxonomy) -> list[str]:
    options = [senses for word in words if (senses := taxonomy.senses(word))]
    if not options:
        return []
    flat = [sense for senses in options for sense in senses]
    rows = choose_senses(taxonomy.edges(flat, flat), [len(senses) for senses in options])
    chosen = [flat[row] for row in rows]
    candidates = sorted({above for sense in chosen for above in taxonomy.hypernyms(sense)})
    if not candidates:
        return []
    closeness = SIMILARITY[taxonomy.edges(candidates, chosen)].sum(axis=1)
    order = np.argsort(-closeness, kind="stable")
    return list(dict.fromkeys(taxonomy.names[candidates[i]] for i in order))[:4]
