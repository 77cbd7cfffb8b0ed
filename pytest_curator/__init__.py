"""The pytest plugin that proves tasks and writes their manifests."""
