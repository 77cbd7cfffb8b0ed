"""The suite that proves Harbor tasks."""
