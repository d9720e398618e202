"""Shares and chances as percentages."""


def percent(share: float) -> str:
    """Two significant digits, so that a rare event does not read as 0%."""
    return f"{share:.0%}" if share >= 0.095 or share <= 0 else f"{max(100 * share, 1e-4):.2g}%"
