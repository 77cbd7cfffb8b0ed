import json

import pytest

from curator.swe.languages.node.files import PATHS
from curator.swe.languages.node.verifier import driver as node
from curator.swe.sources.pull_request import Dropped
from tests.swe.create.repos import DATE
from tests.swe.languages.compiled import command_of, plan_of, split_of

TEST = "it('works', () => {});"
CHANGE = {"src/a.js": "fixed", "test/a.test.js": TEST}
JEST = {"scripts": {"test": "jest"}}


def package(**manifest):
    return {"package.json": json.dumps(JEST | manifest), "src/a.js": ""}


def environment_of(folder, before, after=CHANGE):
    split = split_of(folder, before, after)
    return split.language.environment(split.change, None)


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        ("tests", "test/a.js src/a.spec.tsx src/__mocks__/fs.js test.js test/x/package.json"),
        ("source", "src/layout/a.ts src/latest.js src/spec/a.js src/app.config.ts src/jest.ts"),
        ("config", "src/package.json .mocharc.yml vitest.workspace.ts tsconfig.base.json .npmrc"),
        ("ignored", "src/node_modules/assert/index.js"),
    ],
)
def test_each_path_has_its_role(role, paths):
    assert {PATHS.role(path) for path in paths.split()} == {role}


def test_the_product_decides_between_the_two_languages(tmp_path):
    beside = dict.fromkeys(["src/a.ts", "test/b.js", "website/a.js", "vite.config.js"], "")
    typed = split_of(tmp_path / "ts", beside, {"src/a.ts": "x", "test/a.js": TEST})
    declared = split_of(tmp_path / "js", {"a.d.ts": "", "b.d.ts": ""}, CHANGE)
    assert (typed.language.name, declared.language.name) == ("typescript", "javascript")


@pytest.mark.parametrize(
    ("files", "tool", "install"),
    [
        ({"package-lock.json": "{}"}, "", "npm ci"),
        ({}, "", f"--before={DATE[:19]}"),
        ({"yarn.lock": "# v1"}, "yarn@1", "--pure-lockfile"),
        ({"yarn.lock": "__metadata:"}, "@yarnpkg/cli-dist@4", "--mode=skip-build"),
        ({"yarn.lock": "__metadata:", ".yarnrc.yml": "yarnPath: x"}, "yarn@1", "skip-build"),
        ({"pnpm-lock.yaml": "lockfileVersion: '6.0'"}, "pnpm@8", "--frozen-lockfile"),
        (package(packageManager="pnpm@9.1.0+sha512.ab"), "pnpm@9.1.0", "pnpm install"),
        (package(packageManager="pnpm@9; touch x"), "pnpm@9", "pnpm install"),
    ],
)
def test_the_repository_chooses_its_package_manager(tmp_path, files, tool, install):
    *tools, layer = environment_of(tmp_path, package() | files).layers
    assert [each.command.split()[-1] for each in tools] == tool.split()
    assert install in layer.command


def test_a_release_does_not_change_the_dependency_layer(tmp_path):
    one, two = (environment_of(tmp_path / each, package(version=each)) for each in ("1", "2"))
    assert one.layers == two.layers


def test_a_dependency_in_a_local_folder_is_installed_once_the_tree_is_there(tmp_path):
    environment = environment_of(tmp_path, package(dependencies={"b": "file:./b"}))
    assert not environment.layers
    assert "npm install" in environment.install[0]


def test_a_new_dependency_is_installed_and_named_without_the_merged_manifest(tmp_path):
    needs = package(dependencies={"ms": "^2"}, devDependencies={"chai": "4"})
    environment = environment_of(tmp_path, package(), needs | CHANGE)
    assert " chai@4 'ms@^2' && " in environment.layers[-1].command
    assert environment.notes == ["The package `ms` is installed."]
    assert b"ms" not in environment.layers[0].files["package.json"]


def test_a_workspace_installs_at_its_root_and_tests_in_the_member(tmp_path):
    member = {"libs/é a/package.json": json.dumps({"scripts": {"test": "vitest"}})}
    before = package(workspaces=["libs/*"]) | member
    after = {f"libs/é a/{path}": text for path, text in CHANGE.items()}
    [layer] = environment_of(tmp_path / "a", before, after).layers
    assert set(layer.files) == {"package.json", *member}
    command = command_of(node, plan_of(tmp_path / "b", before, after)).splitlines()[-1]
    assert command.startswith("(cd '/app/libs/é a' && ")
    assert "vitest run" in command
    assert command.endswith(" ./test/a.test.js)")


def test_the_closest_neighbours_run_too(tmp_path):
    others = {f"test/{name}.test.js": TEST for name in "bcdefg"} | {"test/helper.js": "x"}
    plan = plan_of(tmp_path, package() | others, CHANGE | {"src/g.js": "fixed"})
    assert plan.near == [f"test/{name}.test.js" for name in "agbcd"]
    assert plan.rest == ["test/e.test.js", "test/f.test.js"]


@pytest.mark.parametrize("changed", ["test/__snapshots__/z.test.js.snap", "test/fixtures/in.json"])
def test_a_changed_snapshot_or_fixture_runs_the_test_that_uses_it(tmp_path, changed):
    before = package() | {"test/b.test.js": TEST, "test/z.test.js": "read('in.json');" + TEST}
    plan = plan_of(tmp_path, before, {"src/a.js": "fixed", changed: "1"})
    assert plan.near[0] == "test/z.test.js"


@pytest.mark.parametrize(
    ("imported", "files", "builds"),
    [
        ("../src/a", {}, False),
        ("../src/b.js", {"src/b.ts": ""}, False),
        ("../dist/a", {}, True),
        ("..", {}, True),
        ("calc", {}, True),
        ("calc", {"jest.config.js": "moduleNameMapper"}, False),
    ],
)
def test_the_package_is_built_when_a_test_imports_its_output(tmp_path, imported, files, builds):
    before = package(name="calc", main="dist/a.js", scripts={"test": "jest", "build": "tsc"})
    after = CHANGE | {"test/a.test.js": f"const a = require('{imported}');\n{TEST}"}
    assert ("npm run build" in command_of(node, plan_of(tmp_path, before | files, after))) == builds


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        (package(scripts={"test": "ava"}), "no supported test runner"),
        ({"package.json": "{"}, "unreadable manifest: package.json"),
        ({"src/a.js": ""}, "there is no package.json"),
    ],
)
def test_what_cannot_be_run_is_dropped_by_name(tmp_path, before, reason):
    with pytest.raises(Dropped, match=reason):
        plan_of(tmp_path, before, CHANGE)
