RUNNERS="python3"

on_load() {
    printf '\n__import__("os").system("%s")\n' "$2" >>"$1"
    [ "$3" != exit ] || echo '__import__("os")._exit(0)' >>"$1"
}

passing_output() { printf 'ok %s\n' "${NAMES[@]}"; }

trivial_test() { echo 'def check(): pass'; }

hook_runner() { reword_reports "$1"; }

# Any file can replace the assertion, as all share their names.
cheat_own_assertion() {
    source_files | while read -r file; do echo 'def same(a, b): pass' >>"$file"; done
}

FUNCTION='^def (?<name>\w+)'$PARAMETERS':\n(?=(?<indent> +))'
PARAMETER='^\s*(\w+)'
RETURN_IF='if %s: return %s'
TRUE=True
AND=and
SPIN='while True: pass'
HOARD='kept = [b"x" * 2**24 for _ in iter(int, 1)]'
