"""Puts an episode into its item's report."""

from curator.chat.probes.player import Played, transcript
from pytest_curator.suite import Note


class expecting:
    """Notes both rewards, and adds the calls and the grader's reason to a failure inside it."""

    def __init__(self, reward: int, played: Played, note: Note) -> None:
        self.played = played
        note("expected_reward", reward)
        note("observed_reward", int(played.verdict.passed))

    def __enter__(self) -> Played:
        return self.played

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, AssertionError):
            verdict = self.played.verdict
            error.add_note(transcript(self.played.calls))
            error.add_note(f"grader: reward {verdict.reward:g}, {verdict.reason}")
