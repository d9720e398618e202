"""Random faults, pauses, kills and resumes, thrown at `arise run` in a process of its own."""

import multiprocessing
import os
import random
import signal
import sys
import traceback
from threading import Event

import pytest

from arise_core import load_run
from arise_core.cli import main, playing
from arise_core.cli.run_folder import load_latest
from arise_core.genesets.library import load_library
from arise_core.oracles.language import sender
from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.language.oracle import LanguageOracle
from tests.planted_list import PLANTED, planted_genes
from tests.stand_in_server import KEY, MODEL, StandInServer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

CRASHED = 70
FAULTS = ["429", "500", "401", "disconnect", "refusal", "garbage", "truncation", "html", "schema failed"]
# Each life is a fork of one process that has imported these, which saves seconds.
PRELOADED = [
    __name__,
    "anthropic.resources",
    "openai.resources.chat",
    "arise_core.api",
    "arise_core.exports.report",
]


def one_life(arguments, environment):
    os.environ.clear()
    os.environ.update(environment)
    sender.BACKOFF_SECONDS, playing._SAVE_SECONDS = (0.001, 0.002, 0.004), 0.1
    try:
        main(arguments)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASHED)


class Command:
    def __init__(self, folder, server, provider):
        (folder / "genes.txt").write_text("\n".join(planted_genes()))
        self.out, self.answers, self.process = folder / "out", folder / "home/answers", None
        model = ["--oracle", provider, "--model", MODEL, "--base-url", server.base_url(provider)]
        self._arguments = ["run", str(folder / "genes.txt"), "--out", str(self.out), *model]
        self._environment = os.environ | {
            "ARISE_HOME": str(folder / "home"),
            f"{provider.upper()}_API_KEY": KEY,
        }

    def run(self, *flags):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        resume = ["--resume"] if any(self.out.glob("run*.json")) else []
        arguments = [*self._arguments, *resume, *flags]
        self.process = context.Process(target=one_life, args=(arguments, self._environment))
        self.ended = Event()
        self.process.start()
        self.process.join()
        self.ended.set()
        assert self.process.exitcode != CRASHED
        return self.process.exitcode

    @property
    def bill(self):
        run = load_latest(self.out)
        config = ModelConfig(**run.study.oracle_settings)
        return LanguageOracle(config, spent=run.usage, cache_folder=self.answers).bill


def outcome(run):
    rounds = [(played.genes, played.answer.named, played.hits, played.changes) for played in run.rounds]
    return rounds, run.results.to_csv(), run.warnings


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with StandInServer.knowing(load_library("hallmark"), noisy=True) as server:
        command = Command(tmp_path_factory.mktemp("calm"), server, "openai")
        assert command.run() == 0
    run = load_run(command.out / "run.json")
    assert set(run.calls["pathway"]) == PLANTED
    return outcome(run)


@pytest.mark.parametrize(("seed", "provider", "kills"), [(1, "anthropic", 0), (2, "openai", 3)])
def test_the_account_and_the_budget_hold_and_the_end_is_the_same(
    tmp_path, undisturbed, seed, provider, kills
):
    rng = random.Random(seed)
    # The first request is the connection test.
    script = [None]
    for fault in rng.sample(FAULTS, 5):
        script += [None] * rng.randrange(3) + [fault] * (1 if fault == "401" else rng.choice([1, 2, 7]))
    for number in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL][:kills]:
        script.insert(rng.randrange(1, len(script)), lambda _, n=number: send(n))

    def send(number):
        """The reply waits for the end of the process, so no later request can signal the next one."""
        ended = command.ended
        os.kill(command.process.pid, number)
        ended.wait(60)

    # One request at a time puts each signal at a known point. The other case sends them side by side.
    flags = ["--concurrency", "1"] * bool(kills)

    with StandInServer.knowing(load_library("hallmark"), noisy=True, script=script) as server:
        command, budget = Command(tmp_path, server, provider), 10_000
        for _ in range(40):
            status = command.run("--token-budget", str(budget), *flags)
            bill = command.bill
            assert bill.tokens - bill.unconfirmed_tokens <= server.tokens <= bill.tokens <= budget
            if status == 0:
                break
            budget += rng.choice([0, 20_000])

    run = load_run(command.out / "run.json")
    assert status == 0 and not server.script
    assert run.usage.tokens == bill.tokens and (kills or bill.tokens == server.tokens)
    assert outcome(run) == undisturbed
    assert sorted(path.name for path in command.out.iterdir()) == ["report.html", "results.tsv", "run.json"]
