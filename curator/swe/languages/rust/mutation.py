"""How the gate alters a fix in Rust."""

from curator.swe.languages.mutation import Mutation

MUTATION = Mutation(
    never="bool::from(false && ({}))",
    always="bool::from(true || ({}))",
    skipped="if false { {} }",
    statements=("expression_statement",),
    not_built=r"could not compile",
    gut='if true { panic!(concat!("gutted", "-on-purpose")); }',
    private=r"^(?!pub )",
    own_tests='cargo test --offline --workspace --test "$STEM"',
    inert=r"debug_assert|(log::)?(trace|debug|info|warn)!|cfg!",
)
