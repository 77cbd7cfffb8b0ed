"""How the gate alters a fix in Toy."""

from curator.swe.languages.mutation import Mutation

MUTATION = Mutation(
    never="(False and ({}))",
    always="(True or ({}))",
    skipped="if False: {}",
    statements=("expression_statement", "return_statement"),
    not_built="SyntaxError|IndentationError",
    gut='raise RuntimeError("gutted" + "-on-purpose")',
    private="def _",
    own_tests="""python3 -c 'import glob, operator, sys
names = {"same": operator.eq}
for path in [*glob.glob("*.toy"), sys.argv[1]]: exec(open(path).read(), names)
[each() for name, each in list(names.items()) if name.startswith("check")]' "$FILE\"""",
)
