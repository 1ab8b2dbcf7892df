"""One test on one model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genderlens.errors import InputError
from genderlens.spec.stimuli import SETS, clean, lower
from genderlens.spec.weat import Stimuli, Testing
from genderlens.weat import statistics
from genderlens.weat.baseline import VERDICTS, Verdict, judge, random_statistics
from genderlens.weat.direction import remove
from genderlens.weat.lexicon import Lexicon, Located, locate
from genderlens.weat.statistics import Floats


@dataclass(frozen=True, kw_only=True)
class WeatResult:
    """The outcome of a test. Intervals are 95% ones; tables/weat.py explains the verdict."""

    test: str
    statistic: float
    effect_size: float
    p_value: float
    missing: list[str]  # words that have no vector of their own, and took no part
    exact: bool  # p counts every partition
    effect_size_low: float | None  # bootstrap over words
    effect_size_high: float | None
    random_low: float | None  # the statistic of random words of the same frequencies
    random_high: float | None
    p_random: float | None
    verdict: Verdict
    scores: dict[str, dict[str, float]]  # "x" and "y" to word to s(w)
    spellings: dict[str, str]  # words found neither as typed nor in lower case, and as what

    def __str__(self) -> str:
        effect = f"{self.effect_size:.4f}"
        if self.effect_size_low is not None:
            effect += (
                f"  (95% over words: {self.effect_size_low:.2f} to {self.effect_size_high:.2f})"
            )
        lines = {
            "Test": self.test,
            "Statistic": f"{self.statistic:.4f}",
            "Effect size": effect,
            "p": f"{self.p_value:.4g}  ({'exact' if self.exact else 'sampled'})",
        }
        if self.random_low is not None:
            lines["Statistic"] += (
                f"  (random words: {self.random_low:.2f} to {self.random_high:.2f})"
            )
            lines["Verdict"] = f"{self.verdict}: {VERDICTS[self.verdict]}"
        for name, scores in self.scores.items():
            lines[name.upper()] = ", ".join(f"{word} {s:+.3f}" for word, s in scores.items())
        lines["Found as"] = ", ".join(f"{word} → {found}" for word, found in self.spellings.items())
        lines["Missing"] = ", ".join(self.missing)
        return "\n".join(f"{label:<13}{text}" for label, text in lines.items() if text)


class Outcome(NamedTuple):
    statistic: float
    effect_size: float
    p_value: float
    exact: bool
    scores: Floats  # of X, then Y


def measure(lexicon: Lexicon, stimuli: Stimuli, testing: Testing) -> WeatResult:
    located = locate(lexicon, clean(stimuli))
    located.require(testing.min_words)
    outcome = evaluate(lexicon, located, testing)
    low, high = interval(lexicon, located, testing)
    random = random_statistics(lexicon, located, testing.random_sets, testing.seed)
    scores = iter(outcome.scores.tolist())
    return WeatResult(
        test=stimuli.name,
        statistic=outcome.statistic,
        effect_size=outcome.effect_size,
        p_value=outcome.p_value,
        missing=list(dict.fromkeys(entry.word for entry in located.missing)),
        exact=outcome.exact,
        effect_size_low=low,
        effect_size_high=high,
        **judge(outcome.statistic, outcome.p_value, random)._asdict(),
        scores={name: {word: next(scores) for word in located.rows[name]} for name in "xy"},
        spellings={
            word: lexicon.words[row]
            for rows in located.rows.values()
            for word, row in rows.items()
            if lexicon.words[row] not in (word, lower(word))
        },
    )


def evaluate(
    lexicon: Lexicon, located: Located, testing: Testing, without: Floats | None = None
) -> Outcome:
    """The paper's three numbers, if need be `without` a direction."""
    *targets, a, b = _vectors(lexicon, located, without)
    x, y = (statistics.scores(words, a, b) for words in targets)
    scores = np.concatenate([x, y])
    if np.ptp(scores) <= statistics.TIE:
        raise InputError(
            f"All target words of the test {located.test.name!r} have the same score, so there is "
            "no effect size. Check that their vectors differ, and those of A and B."
        )
    p_value, exact = statistics.p_value(
        x, y, alternative=testing.alternative, draws=testing.draws, seed=testing.seed
    )
    effect_size = statistics.effect_size(x, y, testing.deviation)
    return Outcome(float(x.sum() - y.sum()), effect_size, p_value, exact, scores)


def interval(
    lexicon: Lexicon, located: Located, testing: Testing
) -> tuple[float, float] | tuple[None, None]:
    vectors = _vectors(lexicon, located)
    bounds = statistics.bootstrap(*vectors, deviation=testing.deviation, seed=testing.seed)
    return bounds or (None, None)


def _vectors(lexicon: Lexicon, located: Located, without: Floats | None = None) -> list[Floats]:
    """The unit vectors of X, Y, A and B."""
    sets = []
    for name in SETS:
        vectors = lexicon.matrix[located.of(name)]
        usable = np.isfinite(vectors).all(axis=1) & vectors.any(axis=1)
        if not usable.all():
            word = list(located.rows[name])[usable.argmin()]
            raise InputError(
                f"The vector of {word!r} is zero or not finite, so it has no cosine. "
                "Leave the word out, or use other vectors."
            )
        sets.append(statistics.unit(vectors if without is None else remove(vectors, without)))
    return sets
