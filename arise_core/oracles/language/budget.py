"""The hard budget, and the limit on requests in flight. A request starts only if its worst case fits."""

from threading import Condition, Event

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.language.prompts import Prompt, to_json
from arise_core.oracles.protocol import Usage

POLL_SECONDS = 0.05
# What a provider wraps around the messages and the schema.
_WRAPPING_TOKENS = 400
# With each reply, after easing off.
_SLOTS_REGAINED = 0.1


def worst_case(prompt: Prompt, max_tokens: int, config: ModelConfig) -> Usage:
    """No tokenizer makes more than one token of a byte. A local server does not count the schema."""
    text = prompt.text + ("" if config.provider == "local" else to_json(prompt.schema))
    return Usage(input_tokens=len(text.encode()) + _WRAPPING_TOKENS, output_tokens=max_tokens)


class Budget:
    def __init__(self, config: ModelConfig, spent: Usage) -> None:
        self.spent = spent
        self._config = config
        self._slots = float(config.concurrency)
        self._in_flight: list[Usage] = []
        # Requests that timed out may be billed all the same, and nobody tells us for how much.
        self._in_doubt = Usage()
        self._changed = Condition()

    def reserve(self, most: Usage, cancel: Event) -> None:
        """Wait until there is room. Requests in flight usually leave most of theirs unused."""
        with self._changed:
            while not cancel.is_set():
                exceeded = self._exceeded(sum(self._in_flight, self.spent + self._in_doubt + most))
                if not exceeded and len(self._in_flight) + 1 <= self._slots:
                    self._in_flight.append(most)
                    return
                if not self._in_flight:
                    raise OracleError(
                        f"The next request could go over the budget of {exceeded}: {self.spent.tokens:,} "
                        f"tokens are used, and it may take up to {most.tokens:,}. "
                        "Raise the budget, then resume."
                    )
                self._changed.wait(POLL_SECONDS)
        raise Stopped("The run was stopped.")

    def settle(self, most: Usage, used: Usage | None) -> None:
        """`used` is None when the bill is unknown."""
        with self._changed:
            self._in_flight.remove(most)
            if used is None:
                self._in_doubt += most
            else:
                self.spent += used
                self._slots = min(self._slots + _SLOTS_REGAINED * used.calls, self._config.concurrency)
            self._changed.notify_all()

    def add(self, used: Usage) -> None:
        with self._changed:
            self.spent += used

    def ease_off(self) -> None:
        """Send fewer requests at once, for a server that cannot keep up."""
        with self._changed:
            self._slots = max(1, self._slots / 2)

    def _exceeded(self, usage: Usage) -> str | None:
        config = self._config
        if config.token_budget is not None and usage.tokens > config.token_budget:
            return f"{config.token_budget:,} tokens"
        if config.cost_budget is not None and (config.cost(usage) or 0) > config.cost_budget:
            return f"{config.cost_budget:g} in cost"
        return None
