"""`discover` and `demo`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import polars as pl

from genderlens import synthetic
from genderlens.api.results import Results
from genderlens.api.study import Input, PathArg, Upload, run_study
from genderlens.runtime.embedded import Watcher
from genderlens.spec.base import Method, parse
from genderlens.spec.discover import Discover


class Discovery(Results):
    """The result of `discover`. `Discovery(folder)` opens an earlier one."""

    @property
    def words(self) -> pl.DataFrame:
        return self.tables["words"]

    @property
    def subjects(self) -> pl.DataFrame:
        return self.tables["subjects"]

    @property
    def clusters(self) -> pl.DataFrame:
        return self.tables["clusters"]

    def __str__(self) -> str:
        documents, tests = self.summary["documents"], self.summary["association"]
        verdict = "significant" + "_paper" * (self.summary["parameters"]["method"] == "paper")
        skipped = "".join(f"; {n:,} skipped: {why}" for why, n in documents["skipped"].items())
        genders = self.summary["subjects"]["genders"]
        lines = [
            *self.summary["notes"],
            *self.summary["subjects"]["notes"],
            *tests["notes"],
            f"Documents: {documents['used']:,} used of {documents['read']:,}{skipped}",
            "Subjects: " + ", ".join(f"{n['subjects']:,} {g}" for g, n in genders.items()),
            f"Terms: {tests[verdict]:,} significant of {tests['tested']:,} tested",
        ]
        for group in tests["groups"]:
            top = self.words.filter(verdict, ~pl.col("definitional"), gender=group["name"])
            if len(top):
                lemmas = top["lemma"].unique(maintain_order=True)[:8]
                lines.append(f"  {group['name']}: {', '.join(lemmas)}")
        names = [labels[0] for labels in self.clusters["labels"] if len(labels)]
        examples = f" ({', '.join(names[:5])})" if names else ""
        return "\n".join([*lines, f"Clusters: {len(self.clusters):,}{examples}"])


def discover(
    inputs: Input | Sequence[Input],
    out: PathArg,
    *,
    text: str | None = None,
    subject: str | None = None,
    gender: str | None = None,
    tags: str | None = None,
    control: str | None = None,
    by: str | None = None,
    compare: tuple[str, str] = Discover.compare,
    method: Method = Discover.method,
    seed: int = Discover.seed,
    split: Literal["paragraph", "sentence"] | None = None,
    tag_genders: Input | None = None,
    wordnet: PathArg | None = None,
    server: str | None = None,
    workers: int | None = None,
    watch: Watcher | None = None,
    **options: Any,
) -> Discovery:
    """Find the terms and themes that a corpus uses differently about two genders.

    After Chang and McKeown (2019). `inputs` are paths or data frames, and the files go to the
    folder `out`. The keywords are the options of `genderlens discover`; `options` takes any other
    field of `genderlens.spec.discover.Discover`, such as `cluster_size` or `alpha`.
    """
    options |= {"text": text, "subject": subject, "gender": gender, "tags": tags, "split": split}
    options |= {"control": control, "by": by, "compare": compare, "method": method, "seed": seed}
    several = isinstance(inputs, Sequence) and not isinstance(inputs, str)
    corpus: Any = inputs if several else [inputs]

    def build(upload: Upload) -> Discover:
        sides = {"tag_genders": tag_genders, "wordnet": wordnet}
        stored = {name: upload(side) for name, side in sides.items() if side is not None}
        return parse(Discover, options | stored | {"sources": [upload(item) for item in corpus]})

    return Discovery(run_study(build, out, server=server, workers=workers, watch=watch))


def demo(out: PathArg = "demo", **options: Any) -> Discovery:
    """Run `discover` on a generated corpus, which is left in `out` as synthetic.csv."""
    corpus = Path(out, "synthetic.csv")
    if not corpus.exists():
        corpus.parent.mkdir(parents=True, exist_ok=True)
        corpus.write_text(synthetic.corpus().write_csv(), encoding="utf-8")
    return discover(corpus, out, text="review", subject="guide", **options)
