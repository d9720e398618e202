"""Build the identifier tables and the examples.

Each species gets one table from an upper-case key to a current human symbol. Every clash between
keys is settled here, so that reading a file is a plain look-up.
"""

import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from arise_core.genes.identifiers import EXACT, Match
from arise_core.genes.registry import HUMAN, SPECIES, Species


def build(reference: Path, assets: Path) -> None:
    """Write `assets/genes` and `assets/examples` from the TSV and CSV files in `reference`."""
    genes = _read(reference / "genes.tsv.gz")
    orthologs = pd.concat(
        [_read(reference / name) for name in ("orthologs.tsv.gz", "orthologs_more.tsv.gz")], ignore_index=True
    )
    folder = assets / "genes"
    folder.mkdir(parents=True, exist_ok=True)

    coding = genes.loc[genes["gene_type"] == "gene with protein product", "symbol"]
    _write(pd.DataFrame({"gene": coding.sort_values()}), folder / "protein_coding.parquet")
    human = _human_keys(genes)
    _write(human, folder / "human.parquet")
    for species in SPECIES.values():
        if species.key != HUMAN:
            pairs = _best_orthologs(
                orthologs[orthologs["taxon_id"] == str(species.taxon)], human, set(coding)
            )
            _write(_ortholog_keys(species, pairs, human, genes), folder / f"{species.key}.parquet")

    (assets / "examples").mkdir(exist_ok=True)
    for example in (reference / "examples").glob("*.csv.gz"):
        shutil.copyfile(example, assets / "examples" / example.name)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def _write(table: pd.DataFrame, path: Path) -> None:
    """Sorted by gene, neighbours start alike, and Parquet's delta encoding stores only the rest."""
    types = {"key": pa.string(), "gene": pa.string(), "match": pa.int8(), "distant": pa.bool_()}
    pq.write_table(
        pa.table({name: pa.array(table[name].tolist(), types[name]) for name in table}),
        path,
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        column_encoding={"gene": "DELTA_BYTE_ARRAY"},
    )


def _keys(keys: pd.Series, genes: pd.Series, match: Match) -> pd.DataFrame:
    table = pd.DataFrame({"key": keys.str.upper().str.split("|"), "gene": genes}).explode("key")
    return table[table["key"] != ""].drop_duplicates().assign(match=int(match))


def _settle(tiers: list[pd.DataFrame]) -> pd.DataFrame:
    """Give a key to the first tier that has it, and to no gene if it names several there."""
    table = pd.concat([tier.assign(tier=n) for n, tier in enumerate(tiers)], ignore_index=True)
    table = table[table["tier"] == table.groupby("key")["tier"].transform("min")]
    table = table.drop_duplicates(["key", "gene"])
    shared = table.duplicated("key", keep=False)
    table.loc[shared, ["gene", "match"]] = ["", int(Match.AMBIGUOUS)]
    table = table.drop_duplicates("key").sort_values(["gene", "match", "key"])
    return table[["key", "gene", "match"]].astype({"match": "int8"})


def _human_keys(genes: pd.DataFrame) -> pd.DataFrame:
    def tier(column: str, match: Match) -> pd.DataFrame:
        return _keys(genes[column], genes["symbol"], match)

    # Identical proteins, such as the histones, share an accession. It goes to the first of their genes.
    uniprot = tier("uniprot", Match.UNIPROT).sort_values("gene").drop_duplicates("key")
    aliases = tier("aliases", Match.ALIAS)
    return _settle(
        [
            tier("symbol", Match.SYMBOL),
            tier("ensembl", Match.ENSEMBL),
            tier("entrez", Match.ENTREZ),
            tier("hgnc_id", Match.DATABASE_ID),
            uniprot,
            tier("prev_symbols", Match.PREVIOUS),
            # An alias such as "14.1" would turn a column of numbers into genes.
            aliases[~aliases["key"].str.fullmatch(r"[\d.,E+-]+")],
        ]
    )


def _best_orthologs(pairs: pd.DataFrame, human: pd.DataFrame, coding: set[str]) -> pd.DataFrame:
    """Pairs, best first: most support, then the same name, then protein-coding, then alphabetical."""
    known = human[human["gene"] != ""].set_index("key")["gene"]
    gene = pairs["human_entrez"].map(known).fillna(pairs["human_ensembl"].map(known))
    pairs = pairs.assign(
        gene=gene.fillna(pairs["human_symbol"].str.upper().map(known)),
        support=pairs["support_n"].astype(int),
        written=pairs["symbol"],
        symbol=pairs["symbol"].str.upper(),
    ).dropna(subset="gene")
    pairs["namesake"] = pairs["symbol"].map(known) == pairs["gene"]
    pairs["coding"] = pairs["gene"].isin(coding)
    best_support = pairs.groupby("gene")["support"].transform("max")
    pairs["distant"] = (2 * pairs["support"] <= best_support) & ~pairs["namesake"]
    return pairs.sort_values(["support", "namesake", "coding", "gene"], ascending=[False, False, False, True])


def _ortholog_keys(
    species: Species, pairs: pd.DataFrame, human: pd.DataFrame, genes: pd.DataFrame
) -> pd.DataFrame:
    tiers = []
    if species.is_case_sensitive:
        # A short symbol, or one that differs from another only in case, must match in case too.
        twins = pairs.groupby("symbol")["written"].transform("nunique") > 1
        exact = (twins | (pairs["symbol"].str.len() <= 3)) & (pairs["symbol"] != "")
        best = pairs[exact].drop_duplicates("written")
        tiers.append(best.assign(key=EXACT + best["written"], match=int(Match.SYMBOL)))
        pairs = pairs.assign(symbol=pairs["symbol"].mask(exact, ""))
    for column, match in [("symbol", Match.SYMBOL), ("ensembl", Match.ENSEMBL), ("entrez", Match.ENTREZ)]:
        best = pairs[pairs[column] != ""].drop_duplicates(column)
        tiers.append(_keys(best[column], best["gene"], match).assign(distant=best["distant"]))
    found = pd.concat(tiers)
    if species.database:
        tiers.append(_keys(genes[species.database], genes["symbol"], Match.DATABASE_ID))
    if species.symbols == "in step":
        # The ortholog table has one symbol for each gene. Orthologs that share a name are renamed in
        # step (Ctgf to Ccn2, as CTGF to CCN2), so the human gene's other official symbols apply too.
        in_step = pairs.drop_duplicates("symbol").query("namesake")["gene"]
        official = human[human["match"].isin([Match.SYMBOL, Match.PREVIOUS]) & human["gene"].isin(in_step)]
        tiers.append(official.assign(match=int(Match.PREVIOUS)))
    table = _settle(tiers)
    return table.assign(distant=table["key"].isin(found.loc[found["distant"], "key"]))
