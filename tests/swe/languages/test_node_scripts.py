import pytest

from curator.swe.languages.node.scripts import Invocation, invocations


def first(test, **others):
    return next(invocations({"test": test, **others}), None)


@pytest.mark.parametrize(
    ("script", "runner", "options"),
    [
        ("jest --coverage --bail -c other.js", "jest", "-c other.js"),
        ("eslint . && vitest run --coverage --config=v.ts", "vitest", "--config=v.ts"),
        ("nyc --reporter=lcov mocha -r ts-node/register -R dot", "mocha", "-r ts-node/register"),
        ("istanbul cover node_modules/mocha/bin/_mocha -- --ui tdd", "mocha", "--ui tdd"),
        ("c8 node --expose-gc --test --experimental-test-coverage", "node", "--expose-gc"),
        ("node --test --import ./setup.js", "node", "--import ./setup.js"),
        ("tsx --test", "node", "--import tsx"),
        ("borp -C", "node", ""),
        ("yarn jest", "jest", ""),
        ("tsc --noEmit; npx vitest", "vitest", ""),
    ],
)
def test_the_runner_keeps_the_options_that_load_tests(script, runner, options):
    assert first(script) == Invocation(runner, tuple(options.split()))


@pytest.mark.parametrize(
    "script",
    [
        "npm run lint && npm run check:unit",
        "yarn check:unit",
        "pnpm run --silent check:unit",
        "run-s lint check:*",
        "concurrently 'npm:lint' 'npm:check:*'",
        "node --run check:unit",
    ],
)
def test_scripts_that_call_scripts_are_followed(script):
    assert first(script, lint="eslint .", **{"check:unit": "jest"}) == Invocation("jest")


@pytest.mark.parametrize("script", ["ava", "npm test", "echo 'unclosed", "node build.js", ""])
def test_a_script_with_no_known_runner_gives_nothing(script):
    assert first(script) is None


def test_variables_reach_the_runner():
    found = first("cross-env TZ='A B' npm run x", x="node --experimental-vm-modules bin/jest.js")
    assert found.variables == ("TZ=A B", "NODE_OPTIONS=--experimental-vm-modules")


def test_builds_before_the_runner_are_kept_and_other_checks_are_not():
    found = first("tsc -b && mocha", pretest="yarn build && yarn lint", build="x", lint="y")
    assert found.builds == (("npm", "run", "build"), ("tsc", "-b"))


def test_a_run_covers_the_paths_that_it_names():
    found = first("mocha -r test/setup.js './test/unit/**/*.js'")
    assert found.covers("test/unit/a/b.js")
    assert not found.covers("test/browser/b.js")
