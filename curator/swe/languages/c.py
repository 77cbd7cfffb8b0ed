"""C, with CMake and CTest or with make."""

from curator.swe.languages.native import C_UNITS, CPP_UNITS, Native, own_files
from curator.swe.sources.git import Tree


class C(Native):
    name = "c"
    folder = "c-cc"
    suffixes = (*C_UNITS, ".h")
    programs_run = 8

    def weight(self, tree: Tree) -> int:
        """C++ has `.h` files too, so they count for C only where C has the more units."""
        units = len(own_files(tree, C_UNITS))
        cpp = len(own_files(tree, (*CPP_UNITS, ".hpp")))
        if not units and not cpp:  # All in headers: the tests tell the language.
            units, cpp = (
                sum(p.endswith(kind) for p in tree.paths) for kind in (C_UNITS, CPP_UNITS)
            )
        return super().weight(tree) if units > cpp else 0


LANGUAGE = C()
