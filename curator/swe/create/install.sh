#!/bin/bash
# install.sh TAG IGNORED [COMMAND]...
# Unpacks /app as a repository of one commit, runs the commands there, and records what they left.
set -euo pipefail
agent() { setpriv --reuid=agent --regid=agent --clear-groups env HOME=/home/agent "$@"; }
tag=$1 ignored=$2
shift 2
cd /app

agent tar --extract --gzip </opt/curator/tree.tar.gz
agent git init --quiet --initial-branch=main --template=
agent mkdir .git/info
# Bytes stay as they are, whatever the tree's own .gitattributes ask for.
echo '* -text -eol -filter -ident -working-tree-encoding' | agent tee .git/info/attributes >/dev/null
agent git config user.name agent
agent git config user.email agent@localhost
agent git config gc.auto 0
LC_ALL=C tar --list --quoting-style=c --file=/opt/curator/tree.tar.gz | grep -v '/"$' |
    agent git update-index --add --stdin
agent env GIT_{AUTHOR,COMMITTER}_DATE=2000-01-01T00:00:00Z git commit --quiet --message Start
[ -z "$tag" ] || agent git tag -- "$tag"
# The agent may do anything to its own repository; its work is compared with this one.
cp -R .git /opt/curator/git

for command in "$@"; do
    agent bash -ec "$command"
done

private() { git --git-dir=/opt/curator/git --work-tree=/app "$@"; }
private ls-files -z --modified | agent git checkout-index --force -z --stdin
private ls-files -z --others --directory --no-empty-directory >/opt/curator/installed
{
    echo "$ignored"
    sed -z 's/[][*?\\ ]/\\&/g; s|^|/|' /opt/curator/installed | tr '\0' '\n'
} | tee /opt/curator/git/info/exclude | agent tee .git/info/exclude >/dev/null
