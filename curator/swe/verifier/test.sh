#!/bin/bash
# The reward is 1 only if every test named in spec.json passes and every planted test fails.
rm -f /logs/verifier/reward.txt /logs/verifier/reward.json
for python in /usr/local/bin/python3.1[0-9] /usr/bin/python3 "$(command -v python3)"; do
    [ -x "$python" ] && break
done
exec "$python" -I -S -B -c 'import sys; sys.path[:0] = ["/tests"]; import curator.swe.verifier.grade as g; g.main()'
