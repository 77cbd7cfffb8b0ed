"""The side that writes: it gets people's words and the held tests, and never the fix."""
