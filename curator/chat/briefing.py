"""What an agent is told besides its task, alike in evaluation, training and exported tasks."""

BRIEFING = (
    "You work in a team chat workspace, through tools. Do what the task asks and change nothing "
    "else. Only the state of the workspace counts, and nobody will answer a question. "
    "Call finish when you are done."
)
