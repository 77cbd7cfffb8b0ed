"""The grader that is copied into every task, with the `verifier` folder of the task's language.

Both keep their import names there, and run on the image's own Python, 3.10 or newer. So they
import only each other and the standard library.

A language's `verifier/driver.py` runs as root, never runs the repository's code, and has these:

`prepare(job)` finishes putting the held tests in place, such as those inside source files. It is
called again, on its own result, whenever a round has other versions of the held files.

`command(job, choice) -> str` is the bash script that runs `ChosenTests`, with as few other tests as
it can, and writes reports under $REPORTS. It chooses whole functions or more, since a round may
change the values that an id holds.

`plant(job) -> list[str]` plants tests that have to fail, beside `job.fail_to_pass` and as like them
as it can, and returns their ids.

`read(job) -> Iterable[Result]` runs after the tests, when every process of theirs is dead. An
exception means a damaged report, which earns 0.
"""
