"""A real git repository whose pull requests are merged as GitHub merges them."""

import os
import subprocess

from tests.swe.sources.github.server import Repository, pull

IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Dev"), ("EMAIL", "dev@example.com"))
}


def git(folder, *arguments):
    variables = {**os.environ, **IDENTITY, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", "-C", str(folder), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, files, message="Start"):
    """None deletes a file."""
    if not (folder / ".git").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "-q", "-b", "main")
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (folder / path).unlink()
        else:
            (folder / path).write_text(text)
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def hosted(github, folder, files, name="Acme/Calc"):
    commit(folder, files)
    github.repositories.append(Repository(name, pulls=[], folder=folder))
    return github.repositories[-1]


def merge_pull(repository, number, commits, style="squash", **fields):
    """`commits` maps each message to its files. The target branch moves on meanwhile."""
    folder = repository.folder
    fork = git(folder, "rev-parse", "main")
    git(folder, "checkout", "-q", "--detach")
    for message, files in commits.items():
        head = commit(folder, files, message)
    git(folder, "update-ref", f"refs/pull/{number}/head", head)
    git(folder, "checkout", "-q", "main")
    target = commit(folder, {f"notes/{number}.txt": "unrelated\n"}, "Something else")
    if style == "merge":
        git(folder, "merge", "-q", "--no-ff", "-m", f"Merge pull request #{number}", head)
    elif style == "squash":
        git(folder, "merge", "-q", "--squash", head)
        git(folder, "commit", "-q", "-m", f"{next(iter(commits))} (#{number})")
    else:
        git(folder, "cherry-pick", f"{fork}..{head}")
    counts = [line.split() for line in git(folder, "diff", "--numstat", fork, head).splitlines()]
    facts = {
        "additions": sum(int(line[0]) for line in counts),
        "deletions": sum(int(line[1]) for line in counts),
        "baseRefOid": target,
        "headRefOid": head,
        "mergeCommit": {"oid": git(folder, "rev-parse", "main")},
    }
    paths = git(folder, "diff", "--name-only", fork, head).splitlines()
    repository.pulls.append(pull(number, paths, messages=list(commits), **{**facts, **fields}))
    return repository.pulls[-1]
