"""The grader that is copied into every task, with the `verifier` folder of the task's language.

Both keep their import names there, and run on the image's own Python, 3.10 or newer. So they
import only each other and the standard library.

A language's `verifier/driver.py` runs as root and has two functions.

`prepare(job) -> list[str]` runs once the agent's work and the held tests are in place. It plants
tests that have to fail, beside `job.fail_to_pass` and as like them as it can, and returns their
ids. On a task's first measurement that list is empty, and nothing needs planting.

`read(job) -> Iterable[Result]` runs after the tests, when every process of theirs is dead. It may
raise ValueError or SyntaxError for a damaged report, which earns 0.

Neither may run the repository's code.
"""
