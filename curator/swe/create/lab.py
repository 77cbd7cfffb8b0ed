"""Running rounds of a task's tests at creation, through the task's own grader."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from curator.contract import CouldNotRun
from curator.harbor.folder import write_files
from curator.harbor.sandbox import tail
from curator.harbor.trial import DockerTrials
from curator.swe.verifier import experiment
from curator.swe.verifier.places import WORK
from curator.swe.verifier.rounds import Round, Run
from curator.swe.verifier.spec import Spec


@dataclass
class Lab:
    """Each call takes a fresh container under the task's own limits, and each round fresh state."""

    trials: DockerTrials
    """Of a scratch folder, whose tests/ is written for each call."""
    tests: dict[str, bytes]
    """The files of tests/, but for spec.json."""
    fix: bytes
    _writable: Sequence[str] = ()
    _rewritten: set[str] = field(default_factory=set)

    def run(self, spec: Spec, rounds: Sequence[Round], fixed: bool) -> list[Run]:
        return self.run_patch(spec, rounds, self.fix if fixed else b"")

    def run_patch(self, spec: Spec, rounds: Sequence[Round], patch: bytes) -> list[Run]:
        runs: list[Run] = []
        while len(runs) < len(rounds):
            tests = self.tests | {"spec.json": self.with_findings(spec).to_json()}
            write_files(self.trials.task.folder / "tests", tests)
            request = experiment.request(rounds[len(runs) :])
            trial = self.trials.verify({str(WORK): patch, str(experiment.REQUEST): request})
            if experiment.FINDINGS not in trial.files:
                raise CouldNotRun(f"the grader failed\n{tail(trial.log)}")
            found = experiment.Findings.from_json(trial.files[experiment.FINDINGS])
            self._writable = found.writable
            self._rewritten.update(found.rewritten)
            runs += found.runs
        return runs

    def with_findings(self, spec: Spec) -> Spec:
        """`spec` with all that the rounds so far have shown of where the tests write."""
        return replace(spec, writable=self._writable, rewritten=sorted(self._rewritten))
