"""The part that each file of a Node repository plays."""

from curator.swe.languages.protocol import Paths

JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
SUFFIXES = JAVASCRIPT + TYPESCRIPT

LOCKS = ("pnpm-lock.yaml", "yarn.lock", "npm-shrinkwrap.json", "package-lock.json")
INSTALL_SETTINGS = (".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", ".pnpmfile.cjs")

PATHS = Paths(
    ignored=("node_modules/", ".nyc_output/", ".yarn/install-state.gz"),
    tests=(
        *("test/", "tests/", "/spec/", "/specs/", "test-d/"),
        *("__tests__/", "__test__/", "__mocks__/", "__snapshots__/", "__fixtures__/"),
        *("*.test-d.*", "*.tst.*", "*.snap", *(f"/test{suffix}" for suffix in SUFFIXES)),
    ),
    likely_tests=("*.test.*", "*.spec.*", *(f"*[-_]test{each}" for each in SUFFIXES), "fixtures/"),
    imports=(r"""/NAME(\.\w+)?['"`]""", r"""['"`]NAME\.\w+['"`]"""),
    config=(
        *("package.json", *LOCKS, *INSTALL_SETTINGS, ".yarn/", ".pnp.*"),
        *("jest.config.*", "jest[.-]setup.*", "setupTests.*", "test-setup.*"),
        *("vitest.*.*", "vite.config.*", ".mocharc*", "node.config.json", ".env", ".env.*"),
        *("tsconfig*.json", "jsconfig.json", "babel.config.*", ".babelrc*", ".swcrc"),
    ),
    build=(
        *("rollup.config.*", "webpack.config.*", "tsup.config.*", "tsdown.config.*"),
        *("build.config.*", "gulpfile.*", "Makefile"),
    ),
)
