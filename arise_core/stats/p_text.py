"""One way to write a p-value, wherever it appears."""

import math

from arise_core.stats.matched_null import SMALLEST_P


def format_p(p: float, level: float = 0.05) -> str:
    """Two digits, or as many more as it takes to stay on its own side of `level`."""
    if math.isnan(p):
        return "–"
    if p <= SMALLEST_P:
        return f"≤ {SMALLEST_P:.0e}"
    digits = next(n for n in range(2, 18) if (float(f"{p:.{n}g}") <= level) == (p <= level))
    return f"{p:.{digits}g}" if p >= 0.001 else f"{p:.{digits - 1}e}".replace("e-0", "e-")


def equals_p(symbol: str, p: float, level: float = 0.05) -> str:
    text = format_p(p, level)
    return f"{symbol} {text}" if text.startswith("≤") else f"{symbol} = {text}"
