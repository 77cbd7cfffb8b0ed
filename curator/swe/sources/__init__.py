"""Where pull requests come from: clones, their history, and GitHub."""
