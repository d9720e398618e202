"""A stand-in that proposes themes from gene sets, and replies as a chat would write them."""

import json
import re

from tests.worlds import GENES

# Genes 1900 to 1999 are in no set of `worlds.library()`.
HIDDEN = {"Hidden response": GENES[1900:2000]}


def proposing(sets, fewest=4):
    """An answerer for `StandInServer`: it names the sets that hold the most shown genes."""
    members = {name: set(genes) for name, genes in sets.items()}

    def answer(request):
        question = request.question
        if "theme" in question:
            return {"genes": " ".join(list(sets.get(question["theme"], ()))[:100])}
        if "shown" not in question:
            return None
        fits = [
            {"name": name, "side": side, "explanation": f"It holds {len(held)} of them.", "genes": held[:15]}
            for side, shown in question["shown"].items()
            for name, genes in members.items()
            if len(held := [gene for gene in shown.split() if gene in genes]) >= fewest
            and name not in question.get("found", ())
        ]
        fits.sort(key=lambda theme: -int(theme["explanation"].split()[2]))
        themes = [theme | {"genes": " ".join(theme["genes"])} for theme in fits]
        return {
            "identifiers": "test ids",
            "themes": themes[: int(re.search(r"up to (\d)", request.system)[1])],
        }

    return answer


def chat_replies(shown, sets):
    """To the first prompt and to the second, with every set proposed for the up side."""
    first = [
        {
            "name": name,
            "side": "up",
            "explanation": "They fit.",
            "genes": sorted(set(genes) & set(shown["up"])),
        }
        for name, genes in sets.items()
    ]
    second = [{"name": name, "genes": " ".join(genes)} for name, genes in sets.items()]
    return tuple(
        f"Sure!\n```json\n{json.dumps({'themes': part}, indent=2)}\n```\nAnything else?"
        for part in (first, second)
    )
