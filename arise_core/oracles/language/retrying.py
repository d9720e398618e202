"""What becomes of a question whose reply is unusable.

A failure that is returned enters the record for good, so a fault that passes must never be returned. The
question is asked again, in a smaller request and then alone. A textbook question between the tries tells a
server that fails everything, which pauses the run for as long as that lasts, from a question that the model
cannot answer. Even that pauses once. Only if it fails again after the pause does the run go on without it.
"""

from collections.abc import Callable, Sequence
from threading import Event

from arise_core.errors import OracleError
from arise_core.oracles.language.cache import AnswerCache
from arise_core.oracles.language.dispatch import Dispatcher, Outcome, Request
from arise_core.oracles.language.faults import advice

# From the keys that lack an answer, and the most questions that a request may hold.
Plan = Callable[[list[str], int], list[Request]]


class Retrier:
    def __init__(self, dispatcher: Dispatcher, cache: AnswerCache, run: str) -> None:
        self._dispatcher, self._cache, self._run = dispatcher, cache, run

    def resolve(
        self,
        keys: Sequence[str],
        plan: Plan,
        per_request: int,
        known: dict[str, Outcome],
        textbook_failure: Callable[[], str | None],
        stop: Event,
    ) -> list[Outcome]:
        """`known` are the answers that the cache holds. `textbook_failure` asks that question afresh."""
        outcomes = dict(known)
        lacking = [key for key in dict.fromkeys(keys) if key not in known]
        tries = [(per_request, False), (max(per_request // 2, 1), False), (1, True), (1, False), (1, True)]
        for size, checks_server in tries:
            if not lacking:
                break
            if checks_server and (failure := textbook_failure()):
                raise OracleError(
                    f"The model answers nothing at present, not even a textbook question: {failure}. "
                    f"Resume to try again. {advice(failure)}"
                )
            for key, outcome in self._dispatcher.send(plan(lacking, size), stop).items():
                usage = outcome.usage + outcomes[key].usage if key in outcomes else outcome.usage
                outcomes[key] = outcome._replace(usage=usage)
            lacking = [key for key in lacking if outcomes[key].failure]
        if len(lacking) < len(outcomes):
            self._cache.remember("has answered", self._run)
        if lacking:
            self._pause_unless_lasting(lacking, outcomes[lacking[0]].failure or "", len(tries))
        return [outcomes[key] for key in keys]

    def _pause_unless_lasting(self, keys: list[str], failure: str, tries: int) -> None:
        cache = self._cache
        questions = "one question" if len(keys) == 1 else f"{len(keys)} questions"
        cause = f"The connection works, but {questions} got no usable answer in {tries} tries: {failure}."
        if not cache.remembers("has answered", self._run):
            # With no answer at all there would be no result to go on to.
            raise OracleError(f"{cause} Resume to try again. {advice(failure)}")
        # A model that is known to leave questions unanswered does not pause the run for each.
        if cache.remembers("goes on", self._run) or any(cache.remembers("paused for", key) for key in keys):
            cache.remember("goes on", self._run)
            return
        for key in keys:
            cache.remember("paused for", key)
        raise OracleError(
            f"{cause} Resume to try again: what fails then is left out where the run can do without it, "
            f"and the results say so. {advice(failure)}"
        )
