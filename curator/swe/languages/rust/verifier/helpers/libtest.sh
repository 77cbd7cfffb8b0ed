# Cargo runs each test program through this, so that results go to a file and not to stdout.
[[ $1 == */deps/* ]] || exec "$@"

results=$(mktemp) printed=$(mktemp)
"$@" --logfile "$results" >"$printed"
status=$?
cat "$printed"

# A report starts with the root file of its crate: the program's first input, which Cargo gives
# from the top of the workspace. That is the package's own folder where it stands alone.
read -a inputs <"$1.d"
root=$(realpath -eq --relative-to=/app "${inputs[1]}" "/app/${inputs[1]}" | head -n 1)
{ echo "$root"; cat "$results"; printf '\0'; tail -c 1M "$printed"; } >"$REPORTS/${1##*/}.log"
exit $status
