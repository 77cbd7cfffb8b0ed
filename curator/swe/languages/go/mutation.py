"""How the gate alters a fix in Go."""

from curator.swe.languages.fragments import c_like_code
from curator.swe.languages.mutation import Mutation

MUTATION = Mutation(
    never="(false && ({}))",
    always="(true || ({}))",
    skipped="if false { {} }",
    statements=(
        *("expression_statement", "assignment_statement", "inc_statement", "dec_statement"),
        *("defer_statement", "continue_statement"),
    ),
    not_built=r"\[(build|setup) failed\]",
    gut='if true { panic("gutted" + "-on-purpose") };',
    private=r"^func (\([^)]*\) )?[a-z_]",
    own_tests='go test -vet=off "./$FOLDER"',
    running_code=lambda path, text: c_like_code(text),
    inert=r"log\.",
    clock_can_shift=False,
)
