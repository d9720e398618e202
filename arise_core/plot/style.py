"""One colour for each status, direction and expert, wherever it appears.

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
DIRECTION_COLOURS = {"up": "#D55E00", "down": "#0072B2", "mixed": "#8C6BB1", "none": "#8A9099"}
EXPERT_COLOURS = {"graph": "#5B6EE1", "noise": "#C9793A", "meta": "#8C6BB1"}
