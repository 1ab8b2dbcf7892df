"""The one kind of chart that all figures are: rows of bars or dots along a shared axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# Told apart with any kind of colour blindness, and dark enough for text on white.
GROUP_COLOURS = ("#08756f", "#b4530a")
INK, GREY, PALE = "#26324b", "#8d96a8", "#dfe2e8"

WIDTH = 380  # of a panel, which fits a phone at its natural size


class Series(NamedTuple):
    name: str
    colour: str
    shape: Literal["bar", "dot", "band"] = "bar"  # a band is a range behind the rest of its row
    hollow: bool = False


class Mark(NamedTuple):
    series: Series
    value: float | None
    low: float | None = None
    high: float | None = None


class Row(NamedTuple):
    label: str
    marks: Sequence[Mark] = ()  # a row without marks is a heading


@dataclass(frozen=True)
class Panel:
    title: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Figure:
    """Panels that share an axis. In a row, marks lie one below the other unless `linked`."""

    axis: str
    panels: Sequence[Panel]
    linked: bool = False
    ticks: list[float] = field(init=False)
    legend: list[Series] = field(init=False)

    def __post_init__(self) -> None:
        marks = [mark for panel in self.panels for row in panel.rows for mark in row.marks]
        drawn = [mark for mark in marks if mark.value is not None or mark.low is not None]
        values = [value for mark in drawn for value in mark[1:] if value is not None]
        object.__setattr__(self, "ticks", ticks(min([0, *values]), max([0, *values])))
        object.__setattr__(self, "legend", list(dict.fromkeys(mark.series for mark in drawn)))


class Layout:
    """Where the parts of one panel go, in pixels."""

    characters = 24  # of a row's label
    top = 28
    right = WIDTH - 18

    def __init__(self, figure: Figure, panel: Panel) -> None:
        self._figure = figure
        labels = [row.label for each in figure.panels for row in each.rows if row.marks]
        self.left = 22 + round(6.4 * min(max(map(len, labels)), self.characters))
        # Per row: the row, its middle, its height, and each mark with its own middle.
        self.rows: list[tuple[Row, float, float, list[tuple[Mark, float]]]] = []
        self.bottom: float = self.top
        for row in panel.rows:
            lanes = [mark for mark in row.marks if mark.series.shape != "band"]
            step = 0 if figure.linked else 11
            height = 19 + step * (len(lanes) - 1) if row.marks else 24
            middle = self.bottom + height / 2
            placed = [(mark, middle) for mark in row.marks if mark.series.shape == "band"]
            placed += [(m, middle + step * (i - (len(lanes) - 1) / 2)) for i, m in enumerate(lanes)]
            self.rows.append((row, middle, height, placed))
            self.bottom += height
        self.height = self.bottom + 44

    def x(self, value: float) -> float:
        low, high = self._figure.ticks[0], self._figure.ticks[-1]
        return round(self.left + (self.right - self.left) * (value - low) / (high - low), 1)


def ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span the range."""
    if high - low < 1e-9:  # nothing but rounding error
        low, high = round(low), round(low) + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(s * power for s in (1, 2, 5, 10) if (high - low) / (s * power) <= 5)
    return [round(i * step, 12) for i in range(math.floor(low / step), math.ceil(high / step) + 1)]
