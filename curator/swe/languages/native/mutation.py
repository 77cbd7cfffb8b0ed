"""How the gate alters a fix in C and C++."""

from curator.swe.languages.fragments import c_like_code
from curator.swe.languages.mutation import Mutation

MUTATION = Mutation(
    never="(0 && ({}))",
    always="(1 || ({}))",
    skipped="{ if (0) { {} } }",
    statements=("expression_statement", "break_statement", "continue_statement"),
    not_built=r":\d+: (fatal )?error: |undefined reference to",
    gut="__builtin_trap();",
    private=r"^static (?!inline)|\b_\w+\(",
    own_tests="""
        if [ -f CMakeLists.txt ]; then
            cmake -B /tmp/own && cmake --build /tmp/own && cd /tmp/own && ctest --output-on-failure
        elif make -n check > /dev/null 2>&1; then make -B check
        else make -B test; fi
    """,
    shows_gutted="",
    running_code=lambda path, text: c_like_code(text),
    inert=r"assert\(|free\(|delete\b",
)
