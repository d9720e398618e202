"""The hard budget, and the limit on requests in flight. A request starts only if its worst case fits."""

from threading import Event

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.account import Account, Pending
from arise_core.oracles.language.config import ModelConfig, money
from arise_core.oracles.language.prompts import Prompt, to_json
from arise_core.oracles.protocol import Usage

POLL_SECONDS = 0.05
# What a provider wraps around the messages and the schema.
_WRAPPING_TOKENS = 400
# With each request, after easing off.
_SLOTS_REGAINED = 0.1


def worst_case(prompt: Prompt, max_tokens: int, config: ModelConfig) -> Usage:
    """No tokenizer makes more than one token of a byte. A local server does not count the schema."""
    text = prompt.text + ("" if config.provider == "local" else to_json(prompt.schema))
    tokens = len(text.encode()) + _WRAPPING_TOKENS
    plain = Usage(input_tokens=tokens, output_tokens=max_tokens)
    return max(plain, plain + Usage(cache_write_tokens=tokens), key=lambda usage: config.cost(usage) or 0)


class Budget:
    def __init__(self, config: ModelConfig, account: Account) -> None:
        self.account = account
        self._config = config
        self._slots = float(config.concurrency)

    def reserve(self, most: Usage, cancel: Event) -> Pending:
        """Wait until there is room. Requests in flight usually leave most of theirs unused."""
        account = self.account
        with account.changed:
            while not cancel.is_set():
                in_flight = [request.most for request in account.in_flight]
                problem = self._problem(sum(in_flight, account.total + account.held), most)
                if not problem and len(in_flight) + 1 <= self._slots:
                    return account.begin(self._config.part, most)
                if not in_flight:
                    raise OracleError(f"{problem} Raise the budget, then resume.")
                account.changed.wait(POLL_SECONDS)
        raise Stopped("The run was stopped.")

    def has_room(self, prompt: Prompt) -> bool:
        """For twice its worst case, since the requests that go out with it use up some too."""
        most = worst_case(prompt, prompt.answer_tokens + self._config.thinking_tokens, self._config)
        return not self._problem(self.account.total + self.account.held + most, most)

    def ease_off(self) -> None:
        """Send fewer requests at once, for a server that cannot keep up."""
        self._slots = max(1, self._slots / 2)

    def speed_up(self) -> None:
        self._slots = min(self._slots + _SLOTS_REGAINED, self._config.concurrency)

    def _problem(self, committed: Usage, most: Usage) -> str | None:
        config, total, held = self._config, self.account.total, self.account.held
        broken = f" Connections that broke may have taken {held.tokens:,} tokens more." if held.tokens else ""
        if config.token_budget is not None and (committed + most).tokens > config.token_budget:
            return (
                f"The next request could go over the budget of {config.token_budget:,} tokens: "
                f"{total.tokens:,} are used, and it may take up to {most.tokens:,}.{broken}"
            )
        if config.cost_budget is not None and (config.cost(committed + most) or 0) > config.cost_budget:
            return (
                f"The next request could go over the budget of {money(config.cost_budget)} in money: "
                f"{money(config.cost(total) or 0)} is spent, and it may cost up to "
                f"{money(config.cost(most) or 0)}.{broken}"
            )
        return None
