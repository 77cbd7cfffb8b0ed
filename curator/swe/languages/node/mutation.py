"""How the gate alters a fix in JavaScript and TypeScript."""

from curator.swe.languages.mutation import Mutation
from curator.swe.languages.node.fragments import running_code

# TypeScript narrows types by a literal condition, and then refuses the code behind it.
MUTATION = Mutation(
    never="(!!0 && ({}))",
    always="(!!1 || ({}))",
    skipped="{ if (!!0) { {} } }",
    statements=(
        *("expression_statement", "return_statement", "throw_statement"),
        *("break_statement", "continue_statement"),
    ),
    not_built=r"SyntaxError|error TS\d+|Test suite failed to run|Transform failed|Failed Suites",
    gut='if (Date.name) { throw new Error("gutted" + "-on-purpose"); }',
    private=r"\b(private|protected) |(^| )[_#]\w+ ?[(=<]",
    own_tests="""
        PATH=$PWD/node_modules/.bin:$PATH
        if [ -x node_modules/.bin/vitest ]; then vitest run --coverage.enabled=false "$FILE"
        elif [ -x node_modules/.bin/jest ]; then jest --coverage=false "$FILE"
        elif [ -x node_modules/.bin/mocha ]; then mocha "$FILE"
        else node --test "$FILE"; fi
    """,
    running_code=running_code,
    inert=r"console\.|debug\(|super\(",
)
