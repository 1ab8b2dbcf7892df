"""WordNet's nouns or verbs as a graph of numbered senses (its synsets)."""

import bisect
import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FAR = 127  # more edges than any path has; twice this still fits a byte


class Lists(NamedTuple):
    """Lists of numbers, end to end."""

    bounds: list[int]
    values: NDArray[np.int32]

    def at(self, index: int) -> list[int]:
        return self.values[self.bounds[index] : self.bounds[index + 1]].tolist()


class Taxonomy:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], pos: str) -> None:
        """From the arrays that `compile_wordnet` makes."""

        def lines(name: str) -> list[str]:
            return arrays[f"{pos}.{name}"].tobytes().decode().split("\n")

        def lists(name: str) -> Lists:
            bounds = [0, *arrays[f"{pos}.{name}.sizes"].cumsum().tolist()]
            return Lists(bounds, arrays[f"{pos}.{name}"])

        self.names = lines("names")
        self._words = lines("words")
        self._endings = [line.split(" ") for line in lines("endings")]
        self._irregular = {form: bases for form, *bases in map(str.split, lines("irregular"))}
        self._senses = lists("senses")
        self._hypernyms = lists("hypernyms")
        self._classes = lists("classes")  # what an instance, such as Paris, is an instance of
        self._rootless = pos == "VERB"
        self.above = functools.cache(self._above)

    def senses(self, word: str) -> list[int]:
        """The senses of a word and of the words it may be an inflection of, commonest first."""
        word = "_".join(word.lower().split())
        bases = self._irregular.get(word) or [
            word.removesuffix(old) + new for old, new in self._endings if word.endswith(old)
        ]
        found = []
        for base in (word, *bases):
            place = bisect.bisect_left(self._words, base)
            if self._words[place : place + 1] == [base]:
                found += self._senses.at(place)
        return list(dict.fromkeys(found))

    def hypernyms(self, sense: int) -> list[int]:
        """All of a sense's ancestors by the hypernym relation alone."""
        return list(self._climb(sense, self._hypernyms))[1:]

    def _above(self, sense: int) -> dict[int, int]:
        """The sense and each of its ancestors, with the fewest edges up to it.

        Verbs have hundreds of roots. As in NLTK, they meet one step past their farthest ancestor.
        """
        edges = self._climb(sense, self._hypernyms, self._classes)
        return edges | {-1: max(edges.values()) + 1} if self._rootless else edges

    def _climb(self, sense: int, *relations: Lists) -> dict[int, int]:
        edges, queue = {sense: 0}, [sense]
        for child in queue:
            for relation in relations:
                for parent in relation.at(child):
                    if parent not in edges:
                        edges[parent] = edges[child] + 1
                        queue.append(parent)
        return edges

    def edges(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.uint8]:
        """(rows, columns): the shortest path between two senses by way of a common ancestor."""
        row, ancestor, up = self._paths(rows)
        column, meeting, down = self._paths(columns)
        nodes = np.union1d(ancestor, meeting)
        descent = np.full((len(nodes), len(columns)), FAR, dtype=np.uint8)
        descent[nodes.searchsorted(meeting), column] = down
        ancestor = nodes.searchsorted(ancestor)
        shortest = np.full((len(rows), len(columns)), FAR, dtype=np.uint8)
        starts, sizes = row.searchsorted(range(len(rows))), np.bincount(row)
        for step in range(sizes.max()):  # each row's first ancestor, then its second, and so on
            path = starts + np.minimum(step, sizes - 1)
            np.minimum(shortest, descent[ancestor[path]] + up[path, None], out=shortest)
        return shortest

    def _paths(self, senses: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.uint8]]:
        """Per path upward: its start's place in `senses`, its end, and its edges."""
        above = [self.above(sense) for sense in senses]
        ends = np.fromiter(itertools.chain.from_iterable(above), dtype=np.int32)
        edges = np.fromiter(itertools.chain.from_iterable(map(dict.values, above)), dtype=np.int32)
        starts = np.arange(len(senses)).repeat([len(paths) for paths in above])
        return starts, ends, edges.clip(max=FAR).astype(np.uint8)
