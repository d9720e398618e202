from arise_core.dashboard.worker import Worker


def resume_panel(worker: Worker) -> None:
    """Ask for what a paused language-model run needs. Draws nothing for any other run."""
