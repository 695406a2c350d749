"""Puts each source's measures of attention on one scale."""

import math


def level(*figures: tuple[float | None, float]) -> float:
    """From 0 to 1, by logarithm. Each pair is a figure and the value at which it is full."""
    shares = (math.log1p(max(figure or 0, 0)) / math.log1p(full) for figure, full in figures)
    return round(min(max(shares), 1.0), 3)
