"""The grader that is copied into every task.

It runs on the image's own Python, 3.10 or newer: standard library and relative imports only.
"""
