"""Three pathways of thirty genes each, and queries about them."""

from threading import Event

from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.protocol import Pathway, Query, Usage
from tests.stand_in_server import KEY

SETS = {
    name: [f"{name[:3].upper()}{n}" for n in range(30)] for name in ("Hypoxia", "Apoptosis", "Glycolysis")
}
CHOICES = tuple(Pathway(f"ID_{name.upper()}", name) for name in SETS)


def queries(count, first=0):
    """Each holds four genes of Hypoxia, and shares no other gene with the rest."""
    return [
        Query((*SETS["Hypoxia"][n % 20 :][:4], *(f"X{n}Y{i}" for i in range(16))), CHOICES, f"key-{n}")
        for n in range(first, first + count)
    ]


def connect(server, provider="openai", **fields):
    return LanguageOracle(server.config(provider, **{"queries_per_request": 2} | fields), api_key=KEY)


def resumed(oracle, **changes):
    """As from a saved run whose file knows of no cost."""
    return LanguageOracle(oracle.config.model_copy(update=changes), api_key=KEY, spent=Usage())


def ask(oracle, count=1, first=0):
    return oracle.forward(queries(count, first), Event())
