"""Harbor's task format, and trials that follow Harbor's rules."""
