"""How the gate alters a fix in Rust."""

from curator.swe.languages.fragments import c_like_code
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
    running_code=lambda path, text: c_like_code(text),
    inert=r"debug_assert|(log::)?(trace|debug|info|warn)!|cfg!",
)
