"""One label for each status and direction, wherever it appears."""

STATUS_LABELS = {
    "enriched": "Enriched",
    "covered": "Covered",
    "unconfirmed": "Unconfirmed",
    "open": "Undecided",
    "not_enriched": "Not enriched",
    "untested": "Untested",
}
STATUS_MEANINGS = {
    "enriched": "A call: significant in your list, and selected to explain it.",
    "covered": "Significant in your list, and the calls account for it. It is not refuted.",
    "unconfirmed": "Significant, but too weak for a call of its own, or the oracle did not back it.",
    "open": "Significant, and waiting for the oracle, or for a call that may cover it.",
    "not_enriched": "Not significant in the list test.",
    "untested": "Too few of its genes are known to test it.",
}


def direction_label(direction: str, conditions: tuple[str, str] | None) -> str:
    if conditions and direction in ("up", "down"):
        return f"{'higher' if direction == 'up' else 'lower'} in {conditions[0]}"
    return {"mixed": "both ways", "none": ""}.get(direction, direction)
