#!/bin/bash
# Grades the work, and says why in /logs/verifier/verdict.json.
rm -f /logs/verifier/reward.txt /logs/verifier/reward.json
for python in /usr/local/bin/python3.1[0-9] /usr/bin/python3 "$(command -v python3)"; do
    [ -x "$python" ] && break
done
exec "$python" -I -S -B -c 'import sys; sys.path[:0] = ["/tests"]; import curator.swe.verifier.grade as g; g.main()'
