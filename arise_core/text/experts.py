"""The two experts' standing, as both the chart and the story give it."""

from arise_core.loop.record import Round
from arise_core.results.run import Run

EXPERT_NAMES = {"graph": "Graph expert", "noise": "Noise expert"}


def say_history(run: Run) -> dict[str, list[float]]:
    """Each expert's say before the first round, and after every round."""
    first = {"graph": 0.0, "noise": 1.0}.get(run.study.settings.policy, 0.5)
    noise = [first, *(played.noise_weight for played in run.rounds)]
    return {"graph": [round(1 - weight, 4) for weight in noise], "noise": noise}


def payoffs(played: Round) -> dict[str, float]:
    """One minus the loss that each expert's advice would have met. Empty where the round judged no advice."""
    if played.advice is None or played.expert_losses is None:
        return {}
    return {
        expert: round(1 - loss, 4) for expert, loss in zip(EXPERT_NAMES, played.expert_losses, strict=True)
    }
