"""How often a random list gets any call."""

from pathlib import Path

from arise_core import analyze
from arise_core.genesets.library import LIBRARIES
from benchmarks.cases import called, random_list, with_favourites, with_hidden_genes
from benchmarks.summary import in_parallel, share

LISTS = {"hallmark": 1000, "reactome": 200, "wikipathways": 200, "gobp": 100}
ORACLES = {
    "Offline": lambda key: (key, "offline"),
    "Simulated, three favourite answers": lambda key: (key, with_favourites(key)),
    "Simulated, knows the hidden 3/4": lambda key: with_hidden_genes(key, 0.25),
    "Simulated, names only": lambda key: with_hidden_genes(key, 0),
}


def _outcome(case: tuple[str, str, int]) -> tuple[bool, bool]:
    """Any call, and any pathway that passes check 3. Half the lists run in batches, as a model's do."""
    key, oracle, seed = case
    run = analyze(random_list(seed), *ORACLES[oracle](key), seed=seed, batch_size=16 if seed % 4 < 2 else 1)
    return bool(called(run)), bool(run.tally.significant.any())


def measure(shared: Path) -> dict:
    rows = []
    for key, lists in LISTS.items():
        for oracle in list(ORACLES)[: 4 if key == "hallmark" else 3]:
            calls, passes = zip(
                *in_parallel(_outcome, [(key, oracle, seed) for seed in range(lists)]), strict=True
            )
            rows.append(
                {
                    "Library": LIBRARIES[key],
                    "Oracle": oracle,
                    "Lists": lists,
                    "Any call": share(calls),
                    "Any q ≤ 0.05": share(passes),
                }
            )
    return {"random": rows}
