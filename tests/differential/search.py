"""Tries the programs of a range of seeds, and reports those that fail."""

import textwrap
from dataclasses import dataclass, replace

from .kinds import kind_named
from .shrinking import shrink
from .trial import Outcome, Program, Trial


@dataclass(frozen=True)
class Finding:
    trial: Trial
    program: Program
    outcome: Outcome

    def __str__(self):
        heading = f"{self.trial.kind} {self.program.seed} {self.outcome.symptom} in the {self.trial.build} build"
        return "\n".join([heading, textwrap.indent(f"{self.program.source.strip()}\n\n{self.outcome.detail}", "    ")])

    def shrunk(self):
        kind = kind_named(self.trial.kind)

        def failing(sources):
            valid = list(dict.fromkeys(each for each in sources if kind.is_usable(each)))
            outcomes = dict(zip(valid, self.trial([Program(self.program.seed, each) for each in valid]), strict=True))
            return [each in outcomes and self.is_alike(outcomes[each]) for each in sources]

        program = replace(self.program, source=shrink(self.program.source, failing))
        return Finding(self.trial, program, self.trial([program])[0])

    def is_alike(self, outcome):
        """A smaller program may be refused for a good reason."""
        return outcome.symptom == self.outcome.symptom and (
            outcome.symptom != "is refused" or outcome.detail == self.outcome.detail
        )


def search(trial, seeds):
    """Gives the findings, and how many of the programs had a call compared."""
    programs = [Program(seed, kind_named(trial.kind).program(seed)) for seed in seeds]
    outcomes = trial(programs)
    findings = [Finding(trial, *each) for each in zip(programs, outcomes, strict=True) if each[1].symptom]
    return findings, sum(outcome.calls > 0 for outcome in outcomes)
