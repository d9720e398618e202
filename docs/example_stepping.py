"""Step the loop one round at a time: python docs/example_stepping.py [TABLE]"""

import sys

from arise_core import read_genes, start

EXAMPLE_GENES = """
    VEGFA SLC2A1 ADM BNIP3L NDRG1 CA12 LOX ANGPTL4 P4HA1 PDK1 HK2 LDHA PGK1 ENO1 ALDOA
    ISG15 MX1 OAS1 OASL IFIT2 IFIT3 IFI27 IFI44 IFITM1 IFITM3 RSAD2 IRF7 IRF9 STAT2 USP18
"""

genes = read_genes(sys.argv[1] if len(sys.argv) > 1 else EXAMPLE_GENES.split())
loop = start(genes, library="hallmark", oracle="offline", seed=0)

while (played := loop.step()) is not None:
    named = [f"{hit.pathway} ({hit.confidence:.2f})" for hit in played.hits]
    print(f"Round {played.number}: drawn for {played.arm}, named {', '.join(named) or 'nothing'}")
    for change in played.changes:
        print(f"    {change.pathway} is now {change.status}")

# `loop.run` can be read after any step, and `run.at(n)` goes back to round n.
results = loop.run.results
print(results.loc[results["status"] == "enriched", ["name", "overlap", "q_list"]].to_string(index=False))
