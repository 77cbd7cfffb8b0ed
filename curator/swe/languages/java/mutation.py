"""How the gate alters a fix in Java."""

from curator.swe.languages.fragments import c_like_code
from curator.swe.languages.mutation import Mutation

MUTATION = Mutation(
    never="(false && ({}))",
    always="(true || ({}))",
    skipped="{ if (false) { {} } }",
    statements=("expression_statement", "throw_statement", "continue_statement"),
    not_built=r"COMPILATION ERROR|Compilation fail|\.java:\d+: error:",
    gut='if (true) { throw new IllegalStateException("gutted" + "-on-purpose"); }',
    private=r"^(?!.*\bpublic )",
    own_tests="""
        if [ -f pom.xml ]; then
            mvn -o -q test -Dtest="$STEM" -Dsurefire.failIfNoSpecifiedTests=false
        else
            "$([ -x gradlew ] && echo ./gradlew || echo gradle)" --offline -i test --tests "*.$STEM"
        fi
    """,
    running_code=lambda path, text: c_like_code(text),
    inert=r"(?i:log(ger)?)\.|(super|this)\(",
)
