import pytest

from curator.swe.change.paths import is_changelog, is_product
from curator.swe.create.change import split_change
from tests.swe.create.repos import Repo


@pytest.mark.parametrize(
    "path",
    [
        *("src/main/java/com/example/Range.java", "newspaper/article.py", "news/feed.py"),
        *("botocore/docs/client.py", "src/history.vue", "history/schema.sql", "changes/diff.go"),
        *("lib/readme.js", "src/LICENSE_check.c", "news/templates/list.html", "examples.py"),
    ],
)
def test_part_of_the_product(path):
    assert is_product(path)


@pytest.mark.parametrize(
    "path",
    [
        *("docs/conf.py", "examples/a.rs", "_examples/a/main.go", "packages/core/examples/a.ts"),
        *("README", "LICENSE-MIT", "a/b.md", ".github/ci.yml", "uv.lock", "pnpm-lock.yaml"),
    ],
)
def test_beside_the_product(path):
    assert not is_product(path)
    assert not is_changelog(path)


@pytest.mark.parametrize(
    "path",
    [
        *("CHANGES", "History.md", "NEWS-1.2", "news/123.bugfix", "changelog/12.bugfix.rst"),
        *("src/changes/changes.xml", ".changeset/red.md", "releasenotes/notes/a.yaml"),
    ],
)
def test_a_changelog(path):
    assert is_changelog(path)
    assert not is_product(path)


def test_a_package_named_like_a_changelog_makes_a_task(tmp_path):
    repo = Repo(tmp_path / "repo", {"newspaper/article.py": "1"})
    repo.squash(1, "Fix", {"newspaper/article.py": "2", "tests/test_article.py": "3"})
    assert split_change(repo.pull(1)).change.sources == ["newspaper/article.py"]
