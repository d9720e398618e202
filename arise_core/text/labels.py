"""One way to write each status, direction and name, wherever it appears."""

import re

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
_ACCESSION = re.compile(r"GO:\d{7}|R-HSA-\d+|WP\d+|CL_\d{7}")


def accession(url: str) -> str:
    """Such as GO:0007059, from the address of a pathway's page. Empty where it has none."""
    found = _ACCESSION.search(url)
    return found[0].replace("_", ":") if found else ""


def direction_label(direction: str, conditions: tuple[str, str] | None) -> str:
    if conditions and direction in ("up", "down"):
        return f"{'higher' if direction == 'up' else 'lower'} in {conditions[0]}"
    return {"mixed": "both ways", "none": ""}.get(direction, direction)


def capitalised(text: str) -> str:
    """The rest keeps its case, which matters in the name of a condition."""
    return text[:1].upper() + text[1:]


def shorten(text: str, width: int) -> str:
    """Cut from the middle: pathway names often differ only at their ends. Not escaped."""
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    kept = (width - 1) // 3
    head, tail = text[: width - 1 - kept], text[len(text) - kept :]
    # Whole words read better, where that loses little.
    if len(words := text[: len(head) + 1].rpartition(" ")[0]) >= 0.7 * len(head):
        head = words
    if len(words := text[len(text) - kept - 1 :].partition(" ")[2]) >= 0.4 * kept:
        tail = words
    return f"{head.rstrip()}…{tail.lstrip()}"
