"""The side that reads the fix, to say what an instruction must hold and what it must not."""
