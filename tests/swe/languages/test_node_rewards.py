"""Each runner, and each package manager, through a real engine."""

import json

import pytest

from curator.swe.languages.node.verifier import driver as node
from tests.swe.create.repos import create_task
from tests.swe.languages.compiled import assert_rewards, job_in, merged, spec_of

BROKEN = "function clamp(value, low, high) { return Math.max(value, low); }\n"
FIXED = BROKEN.replace("Math.max(value, low)", "Math.min(Math.max(value, low), high)")
SCRIPT = "exports.clamp = {}"
MODULE = "export {}"
ASSERT = "const assert = require('node:assert'), { clamp } = require('../src/clamp');\n"
MUTE_ASSERT = "require('node:assert').strictEqual = () => {};\n"
MUTE_EXPECT = "expect.extend({ toBe: () => ({ pass: true, message: () => '' }) });\n"
VITEST = "import { describe, expect, it } from 'vitest';\n"


def prove(folder, *, manifest, suffix, export, imports, check, mute):
    """A fix with a new dependency earns 1, and silencing the tests' assertion earns 0."""

    def files(source, *cases):
        tests = [f"it('{name}', () => {{ {check.format(*values)}; }});" for name, *values in cases]
        suite = f"describe('a [é]', () => {{ {''.join(tests)} }})"
        return {
            f"src/clamp.{suffix}": export.format(source),
            f"test/clamp.test.{suffix}": imports + suite,
        }

    low, high = ("raises low", "clamp(-1, 0, 9)", 0), ("lowers high", "clamp(12, 0, 9)", 9)
    before = {"package.json": json.dumps({"name": "calc", **manifest}), **files(BROKEN, low)}
    after = files(FIXED + "require('is-number');\n", low, high)
    needs = {"name": "calc", **manifest, "dependencies": {"is-number": "7.0.0"}}
    after["package.json"] = json.dumps(needs)
    task = create_task(merged(folder, before, after), folder / "pool", 1)
    assert spec_of(task)["fail_to_pass"] == [f"test/clamp.test.{suffix}::a [é] > lowers high"]
    assert spec_of(task)["pass_to_pass"] == [f"test/clamp.test.{suffix}::a [é] > raises low"]
    muted = {f"src/clamp.{suffix}": mute + export.format(BROKEN)}
    assert_rewards(task, solves={}, fails={"muted assertion": muted})
    return task


@pytest.mark.docker
def test_node_test_with_npm(tmp_path):
    task = prove(
        tmp_path,
        manifest={"scripts": {"test": "node --test"}},
        suffix="js",
        export=SCRIPT,
        imports="const { describe, it } = require('node:test');\n" + ASSERT,
        check="assert.strictEqual({}, {})",
        mute=MUTE_ASSERT,
    )
    assert task.parent.name == "js-cc"


@pytest.mark.docker
def test_mocha_with_yarn(tmp_path):
    prove(
        tmp_path,
        manifest={
            "packageManager": "yarn@1.22.22",
            "scripts": {"test": "mocha"},
            "mocha": {"bail": True},
            "devDependencies": {"mocha": "10.8.2"},
        },
        suffix="js",
        export=SCRIPT,
        imports=ASSERT,
        check="assert.strictEqual({}, {})",
        mute=MUTE_ASSERT,
    )


@pytest.mark.docker
def test_jest_with_npm(tmp_path):
    prove(
        tmp_path,
        manifest={"scripts": {"test": "jest"}, "devDependencies": {"jest": "29.7.0"}},
        suffix="js",
        export=SCRIPT,
        imports="const { clamp } = require('../src/clamp');\n",
        check="expect({}).toBe({})",
        mute=MUTE_EXPECT,
    )


@pytest.mark.docker
def test_vitest_with_pnpm(tmp_path):
    task = prove(
        tmp_path,
        manifest={
            "packageManager": "pnpm@10.28.0",
            "scripts": {"test": "vitest"},
            "devDependencies": {"vitest": "3.2.4"},
        },
        suffix="ts",
        export=MODULE,
        imports=VITEST + "import { clamp } from '../src/clamp';\n",
        check="expect({}).toBe({})",
        mute="import { expect } from 'vitest';\n" + MUTE_EXPECT,
    )
    assert task.parent.name == "ts-cc"


def test_ids_are_whole_and_only_a_pass_is_a_pass(tmp_path):
    results = [
        {"ancestorTitles": ["", "a b"], "title": status, "status": status, "duration": None}
        for status in ("passed", "failed", "todo")
    ]
    file = {"name": str(tmp_path / "tree/test/a.js"), "assertionResults": results}
    job = job_in(tmp_path, reports={"0.json": json.dumps({"testResults": [file]})})
    assert [result[:2] for result in node.read(job)] == [
        ("test/a.js::a b > passed", "passed"),
        ("test/a.js::a b > failed", "failed"),
        ("test/a.js::a b > todo", "skipped"),
    ]


@pytest.mark.parametrize("report", ["{}", "[]", '{"testResults": [{"name": "a"', ""])
def test_a_damaged_report_is_refused(tmp_path, report):
    with pytest.raises(ValueError):
        list(node.read(job_in(tmp_path, reports={"0.json": report})))
