"""CBOW with negative sampling (Mikolov et al. 2013), by gensim's rules, on one thread."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from genderlens.embedding.sentences import LONGEST, Sentences
from genderlens.embedding.simd import add, dot, load, prefetch, scale, store, zeros
from genderlens.spec.embedding import Training

_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_BATCH = 512  # examples drawn at a time: few enough to stay in the cache
_LIMIT, _STEPS = 6, 1024  # the logistic function is tabulated within ±_LIMIT
_LOGISTIC = (1 / (1 + np.exp(-np.linspace(-_LIMIT, _LIMIT, _STEPS + 1)))).astype(np.float32)
_HALF = np.uint64(32)
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)  # Knuth's


def train(sentences: Sentences, training: Training) -> NDArray[np.float32]:
    """The input vectors, (words, dimensions)."""
    rng = np.random.default_rng(training.seed)
    shape = len(sentences.words), training.dimensions
    (matrix, inputs), (_, outputs) = zeros(*shape), zeros(*shape)
    matrix[:] = (2 * rng.random(shape, dtype=np.float32) - 1) / training.dimensions
    room = _BATCH + LONGEST + 1
    _train(
        inputs,
        outputs,
        sentences.ids,
        sentences.spans,
        _thresholds(keep_chances(sentences.counts, training.subsample)),
        alias_table(sentences.counts**0.75),
        training.window,
        training.epochs,
        rng.integers(2**64, dtype=np.uint64),
        np.zeros(room, dtype=np.uint32),
        np.zeros((room, 2), dtype=np.uint32),
        np.zeros((room, 1 + training.negatives), dtype=np.uint32),
        np.zeros(1 + training.negatives, dtype=np.float32),
    )
    return np.ascontiguousarray(matrix)


def keep_chances(counts: NDArray[np.int64], subsample: float) -> NDArray[np.float64]:
    """Each word's chance of surviving the thinning of frequent words. At 0 or 1, all do."""
    ratio = (subsample or 1) * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def alias_table(weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's table, (words, 2): pick a row evenly; above its threshold take its alias instead.

    Words above the mean weight fill up those below it, in order. One that gives more than it can
    spare is in turn filled up by the next.
    """
    share = weights / weights.mean()
    is_rich = share >= min(1, share.max())
    rich, poor = np.flatnonzero(is_rich), np.flatnonzero(~is_rich)
    spare, needed = np.cumsum(share[rich] - 1), np.cumsum(np.r_[0, 1 - share[poor]])
    alias = np.arange(len(share))
    alias[poor] = rich.take(np.searchsorted(spare, needed[:-1], side="right"), mode="clip")
    alias[rich[:-1]] = rich[1:]
    share[rich] = 1 + spare - needed.take(np.searchsorted(needed, spare), mode="clip")
    return np.column_stack([_thresholds(share), alias.astype(np.uint32)])


def _thresholds(chances: NDArray[np.float64]) -> NDArray[np.uint32]:
    return (chances.clip(0, 1) * (2**32 - 1)).astype(np.uint32)


@njit(nogil=True, cache=True, error_model="numpy")
def _train(
    inputs: Any,
    outputs: Any,
    ids: Any,
    spans: Any,
    keep: Any,
    noise: Any,
    window: int,
    epochs: int,
    state: Any,
    words: Any,
    windows: Any,
    targets: Any,
    steps: Any,
) -> None:
    """The last four are scratch space: allocating here would double the time to compile."""
    count = seen = 0
    for _ in range(epochs):
        for sentence in range(len(spans)):
            prefetch(ids, spans[min(sentence + 2, len(spans) - 1), 0])
            first = count
            for token in range(spans[sentence, 0], spans[sentence, 1]):
                state = state * _MULTIPLIER + _INCREMENT
                words[count] = ids[token]
                count += state >> _HALF <= keep[ids[token]]
            seen += spans[sentence, 1] - spans[sentence, 0]
            if count == first + 1:  # a word alone has no context
                count = first
            for i in range(first, count):
                state = state * _MULTIPLIER + _INCREMENT
                reach = 1 + (np.int64(state >> _HALF) * window >> 32)
                windows[i, 0], windows[i, 1] = max(first, i - reach), min(count, i + reach + 1)
                targets[i, 0] = words[i]
                for k in range(1, len(steps)):
                    state = state * _MULTIPLIER + _INCREMENT
                    draw = (state >> _HALF) * np.uint64(len(noise))
                    word, alias = np.uint32(draw >> _HALF), noise[draw >> _HALF, 1]
                    targets[i, k] = word if np.uint32(draw) <= noise[word, 0] else alias
            if count < _BATCH and sentence < len(spans) - 1:
                continue

            rate = np.float32(_FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * seen / (epochs * len(ids)))
            for i in range(count):
                start, stop = np.int64(windows[i, 0]), np.int64(windows[i, 1])
                hidden = load(inputs, words[start + (start >= i)])
                for j in range(start + 1, stop - 1):
                    hidden = add(hidden, 1, load(inputs, words[j + (j >= i)]))
                hidden = scale(np.float32(1) / np.float32(stop - start - 1), hidden)
                for k in range(len(steps)):
                    prefetch(outputs, targets[i + 1, k])
                    score = dot(hidden, load(outputs, targets[i, k]))
                    steps[k] = 0
                    if abs(score) < _LIMIT and (k == 0 or targets[i, k] != words[i]):
                        place = score * np.float32(_STEPS / 2 / _LIMIT) + np.float32(
                            _STEPS / 2 + 0.5
                        )
                        steps[k] = (np.float32(k == 0) - _LOGISTIC[np.uint32(place)]) * rate
                error = scale(steps[0], load(outputs, words[i]))
                for k in range(1, len(steps)):
                    error = add(error, steps[k], load(outputs, targets[i, k]))
                for j in range(start, stop - 1):
                    word = words[j + (j >= i)]
                    store(inputs, word, add(load(inputs, word), 1, error))
                for k in range(len(steps)):
                    word = targets[i, k]
                    store(outputs, word, add(load(outputs, word), steps[k], hidden))
            count = 0
