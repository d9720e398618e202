import errno
import os
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from arise_core import load_run
from arise_core.cli import main, playing, run_folder
from arise_core.cli.extras import Extras
from arise_core.errors import AriseError
from arise_core.exports import figures
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.language import sender
from arise_core.oracles.language.config import money
from tests.planted_list import PLANTED, planted_genes
from tests.stand_in_server import KEY, MODEL, StandInServer


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.txt").write_text("\n".join(planted_genes()))
    return tmp_path


@pytest.fixture
def server(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setattr(sender, "BACKOFF_SECONDS", (0.001, 0.002, 0.004))
    with StandInServer.knowing(load_library("hallmark"), key=KEY) as running:
        yield running


def model_flags(server, provider="openai"):
    return ["--oracle", provider, "--model", MODEL, "--base-url", server.base_url(provider)]


def arise(*arguments, file="genes.txt", out="out"):
    command = ["run", *([str(file)] if file else []), "--out", out, *arguments]
    return CliRunner().invoke(main, command, catch_exceptions=False)


def called(out="out"):
    return set(pd.read_csv(f"{out}/results.tsv", sep="\t").query("status == 'enriched'")["pathway"])


def test_an_example_goes_to_three_files_and_a_summary(folder):
    done = arise("--direction", "up", "--seed", "3", file=EXAMPLES[0].path, out="new/out")
    assert done.exit_code == 0
    assert "HALLMARK_ANDROGEN_RESPONSE" in called("new/out")
    assert "Androgen response" in done.stdout and "not a language model" in done.stdout
    assert "Androgen response" in (folder / "new/out/report.html").read_text()
    run = load_run("new/out/run.json")
    assert run.finished and run.study.settings.seed == 3 and not run.study.genes.down


def test_own_gmt_and_the_published_method_with_its_warning(folder):
    (folder / "mine.gmt").write_text("\t".join(["My\x1b[2Jset", "na", *planted_genes()[:40]]))
    done = arise("--library", "mine.gmt")
    assert len(called()) == 1 and "\x1b" not in done.output
    done = arise("--method", "paper", "--rounds", "5", "--oracle", "simulated")
    assert "Warning: This run follows the method as published" in done.stdout
    assert len(load_run("out/run.json").rounds) == 5


def test_no_significant_gene_asks_and_top_is_exploratory(folder):
    genes = planted_genes()
    p = [0.2 + n / 300 for n in range(len(genes))]
    table = pd.DataFrame({"gene": genes, "log2FoldChange": [(-1) ** n * 0.3 for n in range(len(genes))]})
    table.assign(pvalue=p, padj=0.9).to_csv("flat.csv", index=False)
    done = arise(file="flat.csv")
    assert done.exit_code == 3 and "--top" in done.stderr and not (folder / "out").exists()
    assert "(exploratory)" in arise("--top", "40", file="flat.csv").stdout


@pytest.mark.parametrize(
    ("arguments", "options", "status", "message"),
    [
        ([], {"file": "absent.csv"}, 1, "no file"),
        (["--library", "kegg"], {}, 1, "no library called"),
        (["--priors", "genes.txt"], {}, 1, "priors file"),
        (["--hypothesis", "ferroptosis"], {}, 1, "language model"),
        (["--resume"], {}, 1, "to resume"),
        ([], {"out": "genes.txt"}, 1, "Cannot write"),
        (["--oracle", "openai", "--cost-budget", "1"], {}, 1, "price"),
        ([], {"file": None}, 2, "FILE"),
        (["--library", "none"], {}, 2, "--hypothesis"),
        (["--model", "some"], {}, 2, "--model is for a language model"),
        (["--rounds", "0"], {}, 2, "--rounds"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_status(arguments, options, status, message):
    done = arise(*arguments, **options)
    assert done.exit_code == status and message in done.stderr


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_model_run_states_what_it_sends_and_costs_and_repeats_for_free(server, provider, folder):
    flags = [
        *model_flags(server, provider),
        "--input-price",
        "2",
        "--output-price",
        "2",
        "--cache-write-price",
        "2",
    ]
    done = arise(*flags, "--estimate")
    assert "Gene symbols and pathway names" in done.stderr and "Expect about" in done.stderr
    assert not server.requests and not (folder / "out").exists()

    done = arise(*flags)
    assert called() == PLANTED
    assert f"{server.tokens:,} tokens, cost {money(server.tokens * 2 / 1e6)}" in done.stdout
    assert "random lists" in done.stdout
    assert KEY not in done.output + "".join(file.read_text() for file in (folder / "out").iterdir())
    paid = len(server.requests)
    assert "Used 0 calls" in arise(*flags).stdout and len(server.requests) == paid


def test_a_run_that_ended_at_its_round_limit_goes_on_with_a_larger_one():
    arise("--oracle", "simulated", "--rounds", "2")
    assert "larger --rounds" in arise("--resume", file=None).stderr
    assert arise("--resume", "--rounds", "1", file=None).exit_code == 2
    assert arise("--resume", "--rounds", "4", file=None).exit_code == 0
    arise("--oracle", "simulated", "--rounds", "4", out="whole")
    assert load_run("out/run.json").rounds == load_run("whole/run.json").rounds


def test_libraries_repeat(folder):
    for name, genes in (("a", planted_genes()[:20]), ("b", planted_genes()[20:40])):
        (folder / f"{name}.gmt").write_text("\t".join([name.upper(), "na", *genes]))
    assert arise("--library", "a.gmt", "--library", "hallmark", "--library", "b.gmt").exit_code == 0
    assert {"A", "B", *PLANTED} <= set(load_run("out/run.json").results["pathway"])


@pytest.mark.parametrize("flag", [None, "--background", "--library"])
def test_an_input_is_never_overwritten(folder, flag):
    text = ("mine\tna\t" + "\t".join(planted_genes())) if flag == "--library" else "\n".join(planted_genes())
    if flag == "--background":
        text = "\n".join([*protein_coding()[:3000], *planted_genes()])
    (folder / "results.tsv").write_text(text)
    done = arise(flag, "results.tsv", out=".") if flag else arise(file=folder / "results.tsv", out=".")
    assert done.exit_code == 2 and "is an input" in done.stderr
    assert (folder / "results.tsv").read_text() == text


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_failed_write_leaves_the_earlier_outputs_as_they_were(folder, monkeypatch):
    arise()
    earlier, write_bytes = contents(folder / "out"), Path.write_bytes

    def fill_the_disk(path, data):
        if path.name.startswith("report"):
            write_bytes(path, data[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    done = arise("--seed", "1", "--rounds", "1")
    assert done.exit_code == 1 and "No space left" in done.stderr
    assert contents(folder / "out") == earlier


def test_figures_are_written_with_the_other_outputs_or_nothing_is(folder, monkeypatch):
    def no_browser(self, run):
        raise AriseError("No browser could be started.")

    monkeypatch.setattr(figures, "find_spec", lambda name: True)
    monkeypatch.setattr(
        Extras, "_figure_files", lambda self, run: {"figures/dot.svg": b"", "figures/a.svg": b""}
    )
    assert "report.html and figures/ to out" in arise("--figures", "svg").stdout
    earlier = (folder / "out/run.json").read_bytes()
    monkeypatch.setattr(Extras, "_figure_files", no_browser)
    assert arise("--figures", "svg", "--seed", "1").exit_code == 1
    assert (folder / "out/run.json").read_bytes() == earlier
    monkeypatch.setattr(Extras, "_figure_files", lambda self, run: {"figures/dot.svg": b""})
    assert "a.svg is older than this run" in arise("--figures", "svg").stderr


def test_a_paid_run_outlasts_a_kill_in_the_final_write(server, folder, monkeypatch):
    def killed_halfway(out, files):
        (out / "run.json").unlink()
        (out / "results.xlsx.0123abcd.partial").touch()
        raise SystemExit(9)

    with monkeypatch.context() as patch:
        patch.setattr(run_folder, "write_outputs", killed_halfway)
        assert arise(*model_flags(server), "--library", "none", "--hypothesis", "Hypoxia").exit_code == 9
    paid = len(server.requests)
    assert arise("--resume", file=None).exit_code == 0 and len(server.requests) == paid
    assert called() == {"Hypoxia"} and sorted(contents(folder / "out")) == [
        "report.html",
        "results.tsv",
        "run.json",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8(folder):
    odd = os.fsdecode(b"caf\xe9")
    (folder / "genes.txt").rename(f"{odd}.txt")
    (folder / f"{odd}.gmt").write_text("\t".join(["mine", "na", *planted_genes()[:40]]))
    done = arise("--library", f"{odd}.gmt", "--conditions", odd, "b", file=f"{odd}.txt", out=odd)
    assert done.exit_code == 0 and load_run(f"{odd}/run.json").study.genes.source.startswith("caf")


def test_with_a_read_only_home_the_answers_are_kept_with_the_outputs(server, folder, monkeypatch):
    monkeypatch.setenv("ARISE_HOME", str(folder / "genes.txt"))
    flags = [*model_flags(server), "--rounds", "2"]
    assert "answers are kept in" in arise(*flags).stderr and any((folder / "out/answers").iterdir())
    assert "Used 0 calls" in arise(*flags).stdout


def test_silence_is_reported(server, monkeypatch):
    monkeypatch.setattr(playing, "SILENT_SECONDS", 0.05)
    server.script, server.always = [None], "hang"
    done = arise(*model_flags(server), "--timeout", "0.4", "--rounds", "1")
    assert "has been silent" in done.stderr and "timed out" in done.stderr and "never came" in done.stderr


def test_hypotheses_alone(server):
    names = ["--hypothesis", "Hypoxia", "--hypothesis", "Myogenesis"]
    assert arise(*model_flags(server), "--library", "none", *names).exit_code == 0
    assert called() == {"Hypoxia"}


@pytest.mark.parametrize(("fault", "cause"), [("500", "HTTP 500"), ("refusal", "refused")])
def test_a_hypothesis_whose_genes_do_not_come_pauses_and_is_called_on_resuming(server, fault, cause):
    server.always = lambda request: fault if "pathway" in request.question else None
    done = arise(*model_flags(server), "--library", "none", "--hypothesis", "Hypoxia")
    assert done.exit_code == 1 and cause in done.stderr and not load_run("out/run.json").finished
    server.always = None
    assert arise(*model_flags(server), "--resume").exit_code == 0 and called() == {"Hypoxia"}


def test_a_run_that_could_test_nothing_for_a_failure_does_not_end_in_status_0(server):
    server.always = lambda request: "refusal" if "pathway" in request.question else None
    arise(*model_flags(server), "--library", "none", "--hypothesis", "Hypoxia")
    done = arise(*model_flags(server), "--resume")
    assert done.exit_code == 1 and "Nothing could be tested" in done.stderr


@pytest.mark.parametrize(("fault", "cause"), [("500", "HTTP 500"), ("garbage", "format"), ("401", "API key")])
@pytest.mark.parametrize("good_replies", [0, 1])
def test_a_server_that_only_fails_ends_in_status_1_after_few_requests(server, fault, cause, good_replies):
    server.script, server.always = [None] * good_replies, fault
    done = arise(*model_flags(server), "--rounds", "8")
    assert done.exit_code == 1 and cause in done.stderr
    assert len(server.requests) < 25


def test_a_budget_pause_resumes_and_a_saved_address_gets_no_key(server):
    done = arise(*model_flags(server), "--token-budget", "6000")
    assert done.exit_code == 1 and "budget" in done.stderr and "--resume" in done.stderr
    assert not load_run("out/run.json").finished and 0 < server.tokens <= 6000

    assert arise("--resume", "--seed", "1", file=None).exit_code == 2
    done = arise("--resume", "--token-budget", "90000", file=None)
    assert done.exit_code == 1 and "--base-url" in done.stderr
    assert KEY not in str(server.requests[-1].headers)

    assert arise(*model_flags(server), "--resume", "--rounds", "400").exit_code == 0
    assert called() == PLANTED
    run = load_run("out/run.json")
    assert (run.usage.tokens, run.study.settings.rounds) == (server.tokens, 400)


def test_a_set_that_is_too_small_is_named_and_a_flag_lets_it_in(folder):
    genes = planted_genes()
    (folder / "own.gmt").write_text("\n".join("\t".join([f"S{n}", "", *genes[:n]]) for n in (5, 30)))
    command = ["run", "genes.txt", "--out", "out", "--library", "own.gmt"]
    assert "fewer than 10 genes in the background: S5." in " ".join(
        CliRunner().invoke(main, command).output.split()
    )
    assert CliRunner().invoke(main, [*command, "--min-set-size", "5", "--matched", "no"]).exit_code == 0
    run = load_run("out/run.json")
    assert (set(run.results["pathway"]), run.warnings) == ({"S5", "S30"}, [])
    assert not run.study.list_test.strata.any()
