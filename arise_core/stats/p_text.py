"""One way to write a p-value, wherever it appears."""

import math

from arise_core.stats.list_check import SMALLEST_P


def format_p(p: float) -> str:
    if math.isnan(p):
        return "–"
    if p <= SMALLEST_P:
        return f"≤ {SMALLEST_P:.0e}"
    return f"{p:.2g}" if p >= 0.001 else f"{p:.1e}".replace("e-0", "e-")


def equals_p(symbol: str, p: float) -> str:
    text = format_p(p)
    return f"{symbol} {text}" if text.startswith("≤") else f"{symbol} = {text}"
