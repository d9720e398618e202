"""A marker table as Seurat writes it."""

MARKERS = {
    "0": "ALB APOA1 APOA2 TTR APOC3 FGB FGA CYP2E1 SERPINA1 AHSG ORM1 HP",
    "1": "GFAP AQP4 SLC1A2 SLC1A3 ALDH1L1 GJA1 S100B SOX9 AGT ATP1A2 CLU GLUL",
    "2": "CD3D CD3E CD2",
}


def marker_table():
    """Cluster 0 also has the markers of cluster 1, going down."""
    rows = [
        (gene, 3 - n / 10, cluster)
        for cluster, genes in MARKERS.items()
        for n, gene in enumerate(genes.split())
    ]
    rows += [(gene, -4 - n / 10, "0") for n, gene in enumerate(MARKERS["1"].split())]
    lines = [
        f"{10 ** -(9 * abs(lfc))},{lfc},0.9,0.1,{10 ** -(8 * abs(lfc))},{cluster},{gene}"
        for gene, lfc, cluster in rows
    ]
    return "\n".join(["p_val,avg_log2FC,pct.1,pct.2,p_val_adj,cluster,gene", *lines]).encode()
