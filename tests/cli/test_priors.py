import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from arise_core import load_run
from arise_core.cli import main
from arise_core.genesets import corpus
from arise_core.genesets.priors import Priors, load_priors, save_priors
from arise_core.inputs.examples import EXAMPLES

ANDROGEN, INTERFERON = "HALLMARK_ANDROGEN_RESPONSE", "HALLMARK_INTERFERON_ALPHA_RESPONSE"
LNCAP, FLU = EXAMPLES[0].path, EXAMPLES[1].path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.tsv").write_text(f"id\tfile\ttargets\nflu\t{FLU}\t{INTERFERON}\n")
    return tmp_path


def arise(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_priors_are_learned_added_to_and_used(folder):
    assert arise("priors", "first.tsv", "--out", "priors.json").exit_code == 0
    (folder / "more.csv").write_text(f"id,file,targets\nflu,{FLU},{INTERFERON}\nlncap,{LNCAP},{ANDROGEN}\n")
    done = arise("priors", "more.csv", "--out", "priors.json", "--add-to", "priors.json")
    assert "left out 1 of 2" in done.stderr and "2 tables and 2 pathways" in done.stdout

    priors = load_priors("priors.json")
    assert priors.occurrences == {INTERFERON: [0], ANDROGEN: [1]}
    assert priors.gene_counts[ANDROGEN]["KLK3"] == 5

    assert arise("run", FLU, "--out", "out", "--priors", "priors.json", "--rounds", 2).exit_code == 0
    assert load_run("out/run.json").study.priors.tables == 2


def test_two_commands_at_once_lose_no_table(folder, monkeypatch):
    save_priors(Priors(), "priors.json")
    (folder / "second.tsv").write_text(f"id\tfile\ttargets\nlncap\t{LNCAP}\t{ANDROGEN}\n")
    monkeypatch.setattr(corpus, "_gene_weights", lambda table: time.sleep(0.2) or {"KLK3": 1})

    def add(manifest):
        main(["priors", manifest, "--out", "priors.json", "--add-to", "priors.json"], standalone_mode=False)

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, ["first.tsv", "second.tsv"]))
    assert sorted(load_priors("priors.json").tables) == ["flu", "lncap"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8(folder):
    odd = os.fsdecode(b"caf\xe9")
    (folder / "first.tsv").rename(f"{odd}.tsv")
    assert arise("priors", f"{odd}.tsv", "--out", f"{odd}.json").exit_code == 0
    assert load_priors(f"{odd}.json").tables == ["flu"]


def test_a_bad_table_is_named_and_earlier_priors_survive(folder):
    (folder / "priors.json").write_text("earlier")
    (folder / "bad.tsv").write_text(f"id\tfile\ttargets\nlost\tabsent.tsv\t{ANDROGEN}\n")
    done = arise("priors", "bad.tsv", "--out", "priors.json")
    assert done.exit_code == 1 and "Table lost" in done.stderr
    assert (folder / "priors.json").read_text() == "earlier"


def test_an_input_is_never_overwritten(folder):
    assert arise("priors", "first.tsv", "--out", "first.tsv").exit_code == 2
    assert (folder / "first.tsv").read_text().startswith("id")


def test_a_folder_as_the_output_is_refused():
    done = CliRunner().invoke(main, ["priors", "manifest.tsv", "--out", "."])
    assert done.exit_code == 2 and "is a folder" in done.stderr
