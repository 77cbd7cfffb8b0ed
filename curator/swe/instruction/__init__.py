"""Instructions that state the problem and never the patch, and the checks that they do.

`writer/` makes the text from people's words and the held tests, and is never handed the fix.
`checker/` reads the fix, to say what a text must hold and what it must not. `compose` joins them.
"""

from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.checker.faults import InstructionFault, instruction_faults
from curator.swe.instruction.checker.task_folder import read_evidence
from curator.swe.instruction.compose import unfair_targets, write_instruction
from curator.swe.instruction.writer.brief import TargetTest, Words
from curator.swe.instruction.writer.layout import problem_of, words_of

__all__ = [
    "Evidence",
    "InstructionFault",
    "TargetTest",
    "Words",
    "instruction_faults",
    "problem_of",
    "read_evidence",
    "unfair_targets",
    "words_of",
    "write_instruction",
]
