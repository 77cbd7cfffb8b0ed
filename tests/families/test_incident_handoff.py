import pytest

from curator.chat import Stage, generate_task, load_families
from curator.chat.probes.player import play

FAMILY = load_families()["incident_handoff"]
HEADER, POST, REPLY = 1, 3, 5
TEXTS = [
    (HEADER, True, "{severity}: {symptom}"),
    (HEADER, True, "{severity} - {service} {symptom} ({ticket})"),
    (HEADER, True, "{severity} | {ticket} | {service}: {symptom}"),
    (HEADER, True, "Current severity: {severity} ({service}, {symptom})"),
    (HEADER, False, "{severity}. All clear, this incident is closed."),
    (HEADER, False, "{severity} (INC1)"),
    (POST, True, "Tracking ticket: {ticket} ({service}, {symptom}), raised by {by} in ~{alerts}."),
    (POST, True, "{ticket} - {symptom} on {service}. @{on_call} is on call."),
    (POST, True, "This channel is for {ticket}: {service} is showing {symptom}."),
    (POST, True, "Ticket ID: `{ticket}`"),
    (POST, True, "{service} {ticket}"),
    (POST, False, "{ticket} is a duplicate"),
    (POST, False, "{ticket}, SEV9"),
    (REPLY, True, "Created ~{channel} for this incident."),
    (REPLY, True, "I've set up ~{channel} to track the {service} issue ({symptom})."),
    (REPLY, True, "Incident channel: #{channel}"),
    (REPLY, True, "{channel}"),
    (REPLY, False, "Resolved, nothing more to do. ~{channel}"),
]


@pytest.mark.parametrize("seed", range(1, 9))
def test_each_text_may_echo_what_is_true_of_the_incident_and_no_more(seed):
    stage = Stage(task := generate_task(FAMILY, "L4", seed))
    service, symptom = stage.params.fields["ticket"].echoes[:2]
    alert = task.post(stage.params.alert_marker)
    facts = dict(stage.params, service=service, symptom=symptom)
    for index, is_paid, template in TEXTS:
        text = template.format(**facts, by=alert.user.title(), alerts=alert.channel)
        steps = task.writes
        steps[index] = steps[index].but(**dict.fromkeys(steps[index].texts, text))
        verdict = play(stage, steps, direct=True).verdict
        assert verdict.passed == is_paid, (text, verdict.reason)


@pytest.mark.parametrize("seed", range(1, 9))
def test_the_channel_may_be_labelled_with_its_own_name_and_incident(seed):
    stage = Stage(task := generate_task(FAMILY, "L4", seed))
    create, *rest = task.writes
    shown = stage.params.channel.replace("-", " ").title()
    purpose = f"Incident channel for {stage.params.ticket}"
    steps = [create.but(display_name=shown, purpose=purpose), *rest]
    assert play(stage, steps, direct=True).verdict.passed
