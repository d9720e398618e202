"""One colour and one label for each status, direction and expert, wherever it appears.

The colours are from the Okabe-Ito palette, which colour-blind readers can tell apart on light and dark.
"""

STATUS_COLOURS = {
    "enriched": "#009E73",
    "covered": "#56B4E9",
    "unconfirmed": "#CC79A7",
    "open": "#E69F00",
    "not_enriched": "#8A9099",
    "untested": "#B9BEC6",
}
STATUS_LABELS = {
    "enriched": "Enriched",
    "covered": "Covered",
    "unconfirmed": "Unconfirmed",
    "open": "Undecided",
    "not_enriched": "Not enriched",
    "untested": "Untested",
}
STATUS_MEANINGS = {
    "enriched": "All three checks hold.",
    "covered": "Significant in your list, and a called pathway accounts for most of its genes.",
    "unconfirmed": "Significant in your list, but the oracle did not back it.",
    "open": "Significant in your list, and the run has not decided it.",
    "not_enriched": "Your list holds no more of it than a random list could.",
    "untested": "Too few of its genes are known to test it.",
}
DIRECTION_COLOURS = {"up": "#D55E00", "down": "#0072B2", "mixed": "#8C6BB1", "none": "#8A9099"}
EXPERT_COLOURS = {"graph": "#5B6EE1", "noise": "#C9793A", "meta": "#8C6BB1"}


def direction_label(direction: str, conditions: tuple[str, str] | None) -> str:
    if conditions and direction in ("up", "down"):
        return f"{'higher' if direction == 'up' else 'lower'} in {conditions[0]}"
    return {"mixed": "both ways", "none": ""}.get(direction, direction)
