import inspect
import json

import pytest
from click.testing import CliRunner

from arise_core.cli import main
from arise_core.inputs import read_genes
from tests.inputs.planted import DOWN, GENES, UP, deseq2


@pytest.fixture
def check(tmp_path):
    def run(table, *flags):
        table.to_csv(tmp_path / "table.csv", index=False)
        return CliRunner().invoke(main, ["check", str(tmp_path / "table.csv"), *flags])

    return run


def test_json(check):
    facts = json.loads(check(deseq2().replace(GENES[-1], "NOVEL1"), "--json", "--library", "reactome").stdout)
    assert (facts["species"], facts["rows"], facts["significant_rows"]) == ("human", 300, 30)
    assert (facts["up"], facts["down"], facts["genes"]) == (UP, DOWN, GENES[:30])
    assert (facts["background"], facts["unmapped"]) == (299, ["NOVEL1"])
    assert any("NOVEL1" in note for note in facts["notes"])


def test_the_summary_shows_the_guesses(check):
    result = check(deseq2(), "--flip", "--conditions", "control", "drug")
    assert result.exit_code == 0
    for words in ["log2FoldChange", "higher in control than in drug", f"10: {DOWN[0]}"]:
        assert words in result.stdout


def test_exit_statuses(check):
    flat = deseq2().assign(padj=0.9)
    asked = check(flat)
    assert (asked.exit_code, "--top" in asked.stderr) == (3, True)
    assert json.loads(check(flat, "--top", "20", "--json").stdout)["exploratory"]
    refused = check(flat.drop(columns="gene"))
    assert (refused.exit_code, "no gene column" in refused.stderr) == (1, True)
    assert check(flat, "--padj", "7").exit_code == 2


def test_own_gene_sets_let_another_species_through(check, tmp_path):
    ids = [f"AT1G{n:05}" for n in range(300)]
    (tmp_path / "plant.gmt").write_text("ROOT\tna\t" + "\t".join(ids[:50]))
    assert check(deseq2().assign(gene=ids)).exit_code == 1
    result = check(deseq2().assign(gene=ids), "--json", "--library", str(tmp_path / "plant.gmt"))
    assert json.loads(result.stdout)["species"] == "other"


def test_every_keyword_has_a_flag():
    usage = CliRunner().invoke(main, ["check", "--help"]).stdout
    for keyword in list(inspect.signature(read_genes).parameters)[1:]:
        assert f"--{keyword.replace('_', '-')} " in usage
