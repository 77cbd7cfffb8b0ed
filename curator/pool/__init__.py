"""Folders of tasks, and the manifests that say which of them are proven."""
