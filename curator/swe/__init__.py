"""Harbor tasks made from merged pull requests."""
