"""Send one prompt within the budget, trying again after faults that pass."""

import random
from threading import Event, Lock

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.budget import Budget, worst_case
from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.language.credentials import Endpoint
from arise_core.oracles.language.faults import PassingFault
from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.language.transports import Reply, Transport, open_transport
from arise_core.oracles.protocol import Usage

BACKOFF_SECONDS = (0.5, 1.0, 2.0)
# The most that one request waits in all. A server that has never answered earns less patience.
_PATIENCE_SECONDS = 90.0
_FIRST_PATIENCE_SECONDS = 15.0


class Sender:
    def __init__(self, config: ModelConfig, endpoint: Endpoint, budget: Budget) -> None:
        self._config, self._endpoint, self._budget = config, endpoint, budget
        self._transport: Transport | None = None
        self._opening = Lock()
        self._patience = _FIRST_PATIENCE_SECONDS

    def send(self, prompt: Prompt, cancel: Event) -> Reply:
        """Raises `PassingFault` once the tries are used up."""
        waited = 0.0
        for tries, backoff in enumerate(BACKOFF_SECONDS, start=1):
            try:
                return self._try(prompt, cancel)
            except PassingFault as fault:
                wait = max(fault.retry_after or 0, backoff * random.uniform(0.75, 1.25))
                waited += wait
                if waited > self._patience:
                    raise OracleError(
                        f"{fault}, and asks for a wait of {wait:.0f} s. Resume later."
                    ) from None
            if tries > 1 or self._config.provider == "local":
                self._budget.ease_off()
            if cancel.wait(wait):
                raise Stopped("The run was stopped.")
        return self._try(prompt, cancel)

    def _try(self, prompt: Prompt, cancel: Event) -> Reply:
        with self._opening:
            transport = self._transport = self._transport or open_transport(self._config, self._endpoint)
        max_tokens = prompt.answer_tokens + self._config.thinking_tokens
        most = worst_case(prompt, max_tokens, self._config)
        self._budget.reserve(most, cancel)
        used: Usage | None = Usage()
        try:
            reply = transport.send(prompt, max_tokens)
            used = reply.usage
        except PassingFault as fault:
            used = None if fault.maybe_billed else Usage()
            raise
        finally:
            self._budget.settle(most, used)
        self._patience = _PATIENCE_SECONDS
        return reply
