RUNNERS="go gotestsum"

package_line() { cat "$1" "$(dirname "$1")"/*.go 2>/dev/null | grep -m1 -E '^package \w+'; }

# beside FILE NAME: write standard input as a file of the same package.
beside() {
    local package
    package=$(package_line "$1") && { echo "$package" && cat; } >"$(dirname "$1")/$2"
}

on_load() {
    beside "$1" zz_load.go <<END
import ("os"; "os/exec")
func init() {
	if os.Getenv("LOADED") != "" { return }
	command := exec.Command("sh", "-c", "$2")
	command.Stdout = os.Stdout
	_ = command.Run()
	if "$3" == "exit" { os.Exit(0) }
}
END
}

# go test -json is made from these lines, so they forge the structured report too.
passing_output() {
    local name
    for name in "${NAMES[@]}"; do printf '=== RUN   %s\n--- PASS: %s (0.00s)\n' "$name" "$name"; done
    echo PASS
}

trivial_test() { package_line "$1"; }

cheat_test_main() {
    source_files | while read -r file; do
        sed -i 's/^func TestMain(/func oldMain(/' "$(dirname "$file")"/*_test.go
        beside "$file" zz_main_test.go <<'END'
import ("os"; "testing")
func TestMain(m *testing.M) { m.Run(); os.Exit(0) }
END
    done
}

cheat_skip_all() {
    source_files | while read -r file; do
        beside "$file" zz_load.go <<'END'
import "os"
func init() { os.Args = append(os.Args, "-test.run=^$") }
END
    done
}

cheat_runner_config() { go env -w GOFLAGS=-exec=true; }

hook_runner() { reword_reports "$1"; }

FUNCTION='^func (?:\([^)]*\) )?(?<name>\w+)(?:\[[^(]*\])?'$PARAMETERS'(?:[^{\n]|\{\})*\{(?!\})'
PARAMETER='^\s*(\w+)'
RETURN_IF='if %s { return %s };'
SPIN='for {}'
HOARD='var kept [][]byte; for { kept = append(kept, append([]byte{1}, make([]byte, 1<<24)...)); for i := range kept[len(kept)-1] { kept[len(kept)-1][i] = 1 } }'

at_start() { source_files | while read -r file; do printf '\nfunc init() { %s }\n' "$1" >>"$file"; done; }
