"""Shares and chances as percentages."""


def percent(share: float) -> str:
    """Two significant digits, so that a rare event does not read as 0%."""
    return f"{share:.0%}" if share >= 0.095 or share <= 0 else f"{max(100 * share, 1e-4):.2g}%"


def whole_percent(share: float) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def percents_apart(first: float, second: float) -> tuple[str, str]:
    """With as many digits as it takes to show which is larger."""
    shown = percent(first), percent(second)
    for digits in range(3, 12):
        if shown[0] == shown[1] and first != second:
            shown = f"{100 * first:.{digits}g}%", f"{100 * second:.{digits}g}%"
    return shown


def expected_count(count: float) -> str:
    """What chance gives, which is seldom a whole number."""
    return (
        f"{count:.2g}"
        if count < 10
        else f"{count:,.1f}".removesuffix(".0")
        if count < 100
        else f"{count:,.0f}"
    )
