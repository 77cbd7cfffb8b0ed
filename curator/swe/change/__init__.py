"""Reading a change: what part each path plays, what a patch does, and the syntax of code."""
