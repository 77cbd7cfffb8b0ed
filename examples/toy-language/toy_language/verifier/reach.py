"""What reaching for the runner looks like in Toy."""

from curator.swe.verifier.reach.dialect import Capability, Dialect, Way


class Toy(Dialect):
    suffixes = (".toy",)
    comment = r"#[^\n]*"
    builds_whole_folders = True
    ways = (
        Way(Capability.PROCESS, "Python underneath", r"\b(import|open|globals)\b|__\w+__"),
        Way(Capability.BUILT_CODE, "text that is run", r"\b(exec|eval)\b"),
    )


DIALECT = Toy()
