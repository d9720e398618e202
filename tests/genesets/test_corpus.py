import json

import pandas as pd
import pytest

from arise_core import AriseError, analyze
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.corpus import learn_priors, read_manifest
from arise_core.genesets.priors import Priors, load_priors, save_priors
from tests import worlds

GENES = protein_coding()[:6000]


@pytest.fixture
def manifest(tmp_path):
    for name, genes in {"a": GENES, "b": GENES[::-1]}.items():
        p = [(rank + 1) / 6001 for rank in range(6000)]
        table = pd.DataFrame({"gene": genes, "log2FoldChange": 0.5, "pvalue": p})
        table.loc[1::2, "log2FoldChange"] = -0.5
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    path = tmp_path / "manifest.tsv"
    path.write_text("id\tfile\ttargets\nA\ta.csv\tX;Y\nB\tb.csv\tX\nC\ta.csv\tY\nD\ta.csv\t\n")
    return path


def test_counts_by_hand(manifest):
    priors = learn_priors(read_manifest(manifest))
    assert priors.tables == ["A", "B", "C", "D"]
    assert priors.occurrences == {"X": [0, 1], "Y": [0, 2]}
    assert [priors.gene_counts["Y"].get(GENES[rank]) for rank in (0, 150, 499, 500)] == [10, 8, 2, None]
    assert priors.gene_counts["X"][GENES[-1]] == 5


def test_adding_tables_equals_learning_at_once_and_counts_none_twice(manifest, tmp_path):
    tables = read_manifest(manifest)
    save_priors(learn_priors(tables[:2]), tmp_path / "priors.json.gz")
    assert learn_priors(tables[1:], existing=load_priors(tmp_path / "priors.json.gz")) == learn_priors(tables)


def test_a_corpus_steers_the_queries_and_leaves_check_3_alone():
    genes = worlds.planted()
    outsiders = [gene for gene in genes.up if int(gene[1:]) >= 2000][:5]
    priors = Priors()
    for table in range(5):
        priors.add_table(str(table), ["S0"], dict.fromkeys(outsiders, 5))

    def outsiders_sent(priors):
        runs = [analyze(genes, worlds.library(), priors=priors, seed=seed) for seed in range(8)]
        queries = [played.genes for run in runs for played in run.rounds if played.arm == "S0"]
        return sum(gene in outsiders for query in queries for gene in query) / len(queries), runs[0]

    (with_corpus, run), (without, plain) = outsiders_sent(priors), outsiders_sent(None)
    assert with_corpus > 2 * without
    assert run.results["p_list"].equals(plain.results["p_list"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("file\tlabel\na.csv\tX\n", "no targets column"),
        ("file,targets\nmissing.csv,X\n", "missing.csv"),
        ("file\ttargets\na.csv\t\n", "names a file and a pathway"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, content, message):
    manifest.write_text(content)
    with pytest.raises(AriseError, match=message):
        learn_priors(read_manifest(manifest))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 2}, "newer"), ({"occurrences": {"X": [3]}}, "damaged"), ({"format": "x"}, "not an")],
)
def test_a_bad_priors_file_is_explained(tmp_path, change, message):
    (tmp_path / "priors.json").write_text(json.dumps(Priors().model_dump() | change))
    with pytest.raises(AriseError, match=message):
        load_priors(tmp_path / "priors.json")


def test_priors_for_another_library_are_refused():
    with pytest.raises(AriseError, match="name no pathway"):
        analyze(worlds.planted(), worlds.library(), priors=Priors(tables=["a"], occurrences={"X": [0]}))
