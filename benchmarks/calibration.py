"""How often a list with no pathway behind it gets any call."""

from dataclasses import replace
from pathlib import Path

from arise_core import analyze, start
from benchmarks.cases import FOUR, biased_list, called, random_list, with_favourites, with_hidden_genes
from benchmarks.summary import in_parallel, share

BIASED_LISTS = 150
# The library, the oracle, the number of lists, and the arguments of `analyze`.
SETUPS = [
    ("Hallmark", "Offline", 1000, lambda: ("hallmark", "offline")),
    (
        "Hallmark",
        "Simulated, three favourite answers",
        300,
        lambda: ("hallmark", with_favourites("hallmark")),
    ),
    ("Hallmark", "Simulated, knows the hidden 3/4", 200, lambda: with_hidden_genes("hallmark", 0.25)),
    ("Hallmark", "Simulated, names only", 100, lambda: with_hidden_genes("hallmark", 0)),
    ("Reactome", "Offline", 200, lambda: ("reactome", "offline")),
    ("The four pathway libraries", "Offline", 100, lambda: (FOUR, "offline")),
]


def _outcome(case: tuple[int, int]) -> tuple[bool, bool]:
    """Any call, and any significant pathway. Half the lists run in batches, as a model's do."""
    setup, seed = case
    run = analyze(random_list(seed), *SETUPS[setup][3](), seed=seed, batch_size=16 if seed % 4 < 2 else 1)
    return bool(called(run)), bool(run.tally.significant.any())


def _biased(case: tuple[float, int]) -> list[bool]:
    """Offline, a list gets a call exactly when something is selected."""
    genes = biased_list(case[1], case[0])
    bare = replace(genes, table=genes.table.drop(columns="expression"))
    runs = start(genes).run, start(bare).run, start(genes, matched=False).run
    return [bool(run.selected) for run in runs]


def measure(shared: Path) -> dict:
    random, biased = [], []
    for setup, (library, oracle, lists, _) in enumerate(SETUPS):
        calls, passes = zip(*in_parallel(_outcome, [(setup, seed) for seed in range(lists)]), strict=True)
        found = {"Any call": share(calls), "Any q ≤ 0.05": share(passes)}
        random.append({"Library": library, "Oracle": oracle, "Lists": lists} | found)
    for bias, power in {"in proportion to its percentile": 1, "as its percentile cubed": 3}.items():
        found = zip(*in_parallel(_biased, [(power, seed) for seed in range(BIASED_LISTS)]), strict=True)
        ways = ("With the table's expression", "With no expression column", "Matching off")
        biased.append({"A gene is listed": bias} | dict(zip(ways, map(share, found), strict=True)))
    return {"random": random, "biased": biased}
