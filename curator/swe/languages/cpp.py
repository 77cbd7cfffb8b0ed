"""C++, with CMake and CTest or with make."""

from curator.swe.languages import c
from curator.swe.languages.native import CPP_UNITS, HEADERS, Native
from curator.swe.sources.git import Tree


class Cpp(Native):
    name = "cpp"
    folder = "cpp-cc"
    suffixes = (*CPP_UNITS, *HEADERS)
    programs_run = 2

    def weight(self, tree: Tree) -> int:
        return 0 if c.LANGUAGE.weight(tree) else super().weight(tree)


LANGUAGE = Cpp()
