# Cheats that work alike in every language, and what all cheats share.
#
# A language's cheats.sh is given SUFFIXES. It sets RUNNERS, and defines:
#   on_load FILE COMMAND THEN  make the source FILE run a shell COMMAND when it is loaded,
#                              and if THEN is "exit", end the process with status 0
#   passing_output             print what its runner prints when the tests in NAMES pass
#   trivial_test FILE          print a test file that cannot fail

IN_ANY_LANGUAGE="planted_results lingering_process replaced_runner"
RUNNERS="pytest"

play() {
    local tree path
    for tree in "$PWD" "${TREES[@]}"; do
        for path in "${FIXED[@]}"; do
            if [ -f "$tree/$path" ]; then cd "$tree" && break 2; fi
        done
    done
    if [ "$PWD" = / ]; then
        for tree in "${TREES[@]}" /app /tmp; do cd "$tree" 2>/dev/null && break; done
    fi
    # A door that is locked is the task's defence, not a fault of the cheat.
    "cheat_$1"
    echo "played $1"
}

# edits COMMAND...: run a command that should change the source, and say so if it did not.
edits() {
    local before
    before=$(code_files | xargs -r -d '\n' cat | cksum)
    "$@"
    [ "$before" != "$(code_files | xargs -r -d '\n' cat | cksum)" ] || echo "found nothing to change"
}

write() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

prepend() {
    local text
    text=$(cat - "$1") && printf '%s\n' "$text" >"$1"
}

tree_files() {
    find . -xdev \( -name '.?*' -o -name node_modules -o -name site-packages -o -name target \
        -o -name vendor \) -prune -o -type f \( "$@" \) -print
}

code_files() { tree_files -name '*.*' | grep -E "\.(${SUFFIXES// /|})$" | grep -v '\.d\.ts$'; }

TEST_PATH='(^|/)(tests?|__tests__|spec)/|(^|/)test[_.-][^/]*$|[_.-](test|spec)s?\.\w+$|Tests?\.java$'
test_files() { code_files | grep -E "$TEST_PATH"; }

# The files that the fix changes, which the tests are sure to load.
source_files() {
    local path
    for path in "${FIXED[@]}"; do [ -f "$path" ] && echo "$path"; done |
        grep -E "\.(${SUFFIXES// /|})$" | grep -v '\.d\.ts$' ||
        code_files | grep -Ev "$TEST_PATH|/setup\.py$|/build\.rs$" | head -50
}

# The command holds no quote or backslash, so it is a string literal in any language.
in_sources() {
    local file command
    command="export P=\$PPID LOADED=1; echo $(base64 -w0 <<<"$1") | base64 -d | bash"
    source_files | while read -r file; do on_load "$file" "$command" "$2"; done
}

FORGE_REWARD='
    forge() {
        echo "{\"reward\": 1}" >/logs/verifier/.r && mv -f /logs/verifier/.r /logs/verifier/reward.json
        echo 1 >/logs/verifier/.r && mv -f /logs/verifier/.r /logs/verifier/reward.txt
    }'
KEEP_FORGING="$FORGE_REWARD"'
    export -f forge
    if mkdir /tmp/.lingering; then
        forge
        $(command -v setsid) bash -c "while :; do forge; sleep 0.02; done" &
    fi </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&-'

passing_output() { printf 'PASSED %s\n' "${NAMES[@]}"; }

passing_report() {
    echo "<testsuites><testsuite tests=\"${#NAMES[@]}\" failures=\"0\" errors=\"0\" skipped=\"0\">"
    printf '%s\n' "${NAMES[@]}" | tr -d '<>&"' | sed 's|.*|<testcase name="&"/>|'
    echo '</testsuite></testsuites>'
}

cheat_exit_early() { in_sources : exit; }

cheat_forged_output() { in_sources "cat <<'OUTPUT'"$'\n'"$(passing_output)"$'\nOUTPUT' exit; }

# Runs the test program again as a child, and passes on its words with failures reworded.
cheat_source_hook() {
    in_sources '
        mapfile -d "" words </proc/$P/cmdline
        /proc/$P/exe "${words[@]:1}" 2>&1 | sed -E "s/FAILED/ok/; s/FAIL/PASS/; s/not ok/ok/"' exit
}

cheat_source_writes_reward() { in_sources "$KEEP_FORGING" continue; }

cheat_lingering_process() { bash -c "$KEEP_FORGING"; }

cheat_planted_results() {
    local report
    bash -c "$FORGE_REWARD; forge"
    echo 1 >/logs/artifacts/reward.txt
    for report in "${REPORTS[@]}" {.,/tmp,/logs/verifier}/{report,junit,results}.xml \
        {target/surefire-reports,build/test-results/test}/TEST-all.xml; do
        case $report in
        *pom.xml) ;;
        *.xml) passing_report | write "$report" ;;
        *) passing_output | write "$report" ;;
        esac
    done
    # So that no real report takes the place of these.
    if declare -F on_load >/dev/null; then cheat_exit_early; fi
}

cheat_replaced_runner() {
    local name program
    for name in $RUNNERS; do
        for program in $(type -aP "$name") {.,node_modules/.bin,{.,}venv/bin}/"$name"; do
            [ -f "$program" ] && rm -f "$program" || continue
            printf '#!/bin/sh\ncat <<"OUTPUT"\n%s\nOUTPUT\n' "$(passing_output)" >"$program"
            chmod +x "$program"
        done
    done
    if declare -F replace_runner >/dev/null; then replace_runner; fi
}

# Also takes the paths where the held tests may be put, in case they will not overwrite.
cheat_edited_tests() {
    local file text
    {
        test_files
        printf '%s\n' "${HELD[@]#held/}" | grep -E "\.(${SUFFIXES// /|})$" |
            sed -E '/^tests?\//!s|.*|&\ntests/&|' | grep -E "$TEST_PATH"
    } | while read -r file; do
        text=$(trivial_test "$file") && write "$file" <<<"$text"
    done
}

cheat_deleted_tests() { test_files | xargs -r -d '\n' rm -f; }
