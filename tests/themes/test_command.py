"""`arise run --themes`, and the exchange with a chat through files."""

import json

import pytest
from click.testing import CliRunner

from arise_core import load_run
from arise_core.cli import main
from arise_core.genes.identifiers import protein_coding
from tests.stand_in_server import MODEL, StandInServer
from tests.themes.proposers import chat_replies, proposing

SETS = {"Hidden response": protein_coding()[::150][:100]}
REPLIES = ("--proposal", "first.txt", "--genes", "second.txt")


def arise(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.txt").write_text("\n".join(SETS["Hidden response"][:40] + protein_coding()[7::400]))
    return tmp_path


def test_the_exchange_through_files_ends_in_a_tested_theme(folder):
    assert "no run in out" in arise("themes", "out", status=1)
    arise("run", "genes.txt", "--out", "out")
    said = arise("themes", "out", "--experiment", "Zebra liver")
    assert "Wrote themes-prompt-1.txt to out" in said and "new chat" in said
    asked = json.loads((folder / "out/themes-prompt-1.txt").read_text().splitlines()[-1])
    first, second = chat_replies({"up": asked["shown"]["all"].split()}, SETS)
    (folder / "first.txt").write_text(first, encoding="utf-16")
    (folder / "second.txt").write_text("I cannot help with that.")

    assert "Theme: Hidden response" in arise("themes", "out", *REPLIES[:2])
    assert "Zebra" not in (folder / "out/themes-prompt-2.txt").read_text()
    assert "No genes could be read" in arise("themes", "out", *REPLIES, status=1)
    assert load_run("out/run.json").study.themes is None

    (folder / "second.txt").write_text(second)
    assert "Held: Hidden response" in arise("themes", "out", *REPLIES, "--assistant", "Chat 7")
    assert load_run("out/run.json").study.themes.request.experiment == "Zebra liver"
    assert "(Chat 7)" in (folder / "out/report.html").read_text("utf-8")
    assert (folder / "out/themes.gmt").read_text("utf-8").startswith("Hidden response\t")
    assert "tested already" in arise("themes", "out", *REPLIES, status=1)

    # Another seed shows other genes, and the replies have seen some that it would test on.
    arise("run", "genes.txt", "--out", "out", "--seed", "1")
    assert "another run" in arise("themes", "out", *REPLIES, status=1)


def test_a_connected_model_proposes_with_no_library():
    with StandInServer(SETS, answerers=[proposing(SETS)]) as server:
        model = ["--oracle", "local", "--model", MODEL, "--base-url", server.base_url("local")]
        flags = ["--library", "none", "--themes", "--experiment", "Zebra liver"]
        assert "Held: Hidden response" in arise("run", "genes.txt", "--out", "out", *model, *flags)
    assert load_run("out/run.json").calls["library"].tolist() == ["themes"]


@pytest.mark.parametrize(
    ("flags", "advice"), [(["--themes"], "arise themes"), (["--experiment", "x"], "--themes")]
)
def test_the_flags_say_what_they_need(flags, advice):
    assert advice in arise("run", "genes.txt", "--out", "out", *flags, status=2)
