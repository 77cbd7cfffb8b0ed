"""Chat tasks as Harbor tasks."""
