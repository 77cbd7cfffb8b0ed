#!/bin/bash
# collect.sh [--despite-gitignore]
# Writes the agent's work as a patch, which is all that the verifier receives.
export PATH=/usr/local/bin:/usr/bin:/bin GIT_DIR=/opt/curator/git GIT_WORK_TREE=/app
export GIT_LITERAL_PATHSPECS=1
cd /app

# Stands if the work is too large or too odd to collect, which is the agent's doing and earns 0.
echo 'The work could not be collected.' >/opt/curator/out/work.patch
git add --all --ignore-errors
if [ "$1" = --despite-gitignore ]; then
    others() { git ls-files -z --others --exclude-from=$GIT_DIR/info/exclude "$@"; }
    # A new module or data file may match a pattern by chance. What is large is a tool's output.
    others --directory --no-empty-directory | while read -rd '' path; do
        [ "$(du -sk -- "$path" | cut -f1)" -gt 4096 ] || others -- "$path"
    done | git update-index --add -z --stdin
fi
(ulimit -f $((256 << 10)) && git diff-index --cached --binary HEAD >/opt/curator/work.part) &&
    mv /opt/curator/work.part /opt/curator/out/work.patch
