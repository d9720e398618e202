"""Send one prompt within the budget, trying again after faults of the server or the connection."""

import random
from threading import Event, Lock

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.budget import Budget, worst_case
from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.language.credentials import Endpoint
from arise_core.oracles.language.faults import (
    CUT_SHORT,
    TOO_LONG,
    Abandoned,
    BrokenOff,
    PassingFault,
    ServerError,
    TimedOut,
)
from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.language.transports import Reply, Transport, open_transport
from arise_core.oracles.protocol import Usage

BACKOFF_SECONDS = (0.5, 1.0, 2.0)
# The most that one request waits in all. A server that has never answered earns less patience.
_PATIENCE_SECONDS = 90.0
_FIRST_PATIENCE_SECONDS = 15.0
# Each is slow, and may be billed.
_MOST_TIMEOUTS = 2
# A prompt allows for the longest sensible answer. Most need less than this part of that.
_LEAST_ROOM = 1 / 3


class Sender:
    def __init__(self, config: ModelConfig, endpoint: Endpoint, budget: Budget) -> None:
        self._config, self._endpoint, self._budget = config, endpoint, budget
        self._transport: Transport | None = None
        self._opening = Lock()
        self._patience = _FIRST_PATIENCE_SECONDS

    def send(self, prompt: Prompt, cancel: Event) -> Reply:
        """A failure that the prompt may have caused is in the reply. Any other raises `OracleError`."""
        room = asked = prompt.answer_tokens + self._config.thinking_tokens
        least = round(prompt.answer_tokens * _LEAST_ROOM)
        # Some servers refuse, at no cost, unless the longest reply fits their context too.
        while True:
            reply = self._retrying(prompt, room, cancel)
            if reply.failure != TOO_LONG or reply.usage.tokens or room == least:
                break
            room = max(room // 2, least)
        return reply._replace(failure=TOO_LONG) if reply.failure == CUT_SHORT and room < asked else reply

    def _retrying(self, prompt: Prompt, max_tokens: int, cancel: Event) -> Reply:
        faults: list[PassingFault] = []
        waited = 0.0
        while True:
            try:
                return self._try(prompt, max_tokens, cancel)
            except Abandoned:
                continue
            except PassingFault as fault:
                faults.append(fault)
            last = faults[-1]
            if len(faults) > len(BACKOFF_SECONDS) and isinstance(last, ServerError):
                return Reply("", Usage(), str(last))
            if (
                len(faults) > len(BACKOFF_SECONDS)
                or sum(type(f) is TimedOut for f in faults) >= _MOST_TIMEOUTS
            ):
                raise OracleError(f"A request failed {len(faults)} times: {last}. {last.remedy}")
            wait = max(last.retry_after or 0, BACKOFF_SECONDS[len(faults) - 1] * random.uniform(0.75, 1.25))
            waited += wait
            if waited > self._patience:
                raise OracleError(f"{last}, and asks for a wait of {wait:.0f} s. Resume later.")
            if len(faults) > 1 or self._config.provider == "local":
                self._budget.ease_off()
            if cancel.wait(wait):
                raise Stopped("The run was stopped.")

    def _try(self, prompt: Prompt, max_tokens: int, cancel: Event) -> Reply:
        with self._opening:
            transport = self._transport = self._transport or open_transport(self._config, self._endpoint)
        request = self._budget.reserve(worst_case(prompt, max_tokens, self._config), cancel)
        used, billed = Usage(), True
        try:
            reply = transport.send(prompt, max_tokens, request.abandoned)
            used = reply.usage
        except (TimedOut, BrokenOff) as fault:
            used, billed = request.unanswered, isinstance(fault, TimedOut)
            raise
        finally:
            self._budget.account.settle(request, used, billed=billed)
        self._patience = _PATIENCE_SECONDS
        self._budget.speed_up()
        return reply
