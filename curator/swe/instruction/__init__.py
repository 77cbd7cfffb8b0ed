"""Instructions that state the problem and never the patch, and the checks that they do."""

from curator.swe.instruction.brief import Words
from curator.swe.instruction.compose import add_instruction
from curator.swe.instruction.faults import instruction_faults

__all__ = ["Words", "add_instruction", "instruction_faults"]
