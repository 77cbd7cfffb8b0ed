import pytest

from curator import CouldNotRun, Episode
from curator.chat import Stage, Task
from curator.chat.workspaces.embedded import EmbeddedWorkspace
from curator.chat.workspaces.workspace import Fact
from tests.chat import foreign

STAGE = Stage(Task.model_validate(foreign.thread_reply()))
QUESTION = STAGE.world.markers["root_question"].id
OTHER = STAGE.world.posts[0].id
ANSWER = ("reply_in_thread", {"root_post_id": QUESTION, "text": "It's $8,250."})


def verdict(*calls, stage=STAGE):
    with Episode(stage) as episode:
        for tool, arguments in calls:
            episode.call(tool, arguments)
        return episode.grade()


def test_an_agent_can_solve_a_task_from_what_the_tools_return():
    with Episode(STAGE.task) as episode:
        assert len(episode.tools) == 13
        (pinned,) = episode.call("get_pinned_messages", {"channel": "finance"})["pinned"]
        (hit,) = episode.call("search_messages", {"query": "much kiosk"})["results"]
        episode.call("reply_in_thread", {"root_post_id": hit["post_id"], "text": pinned["message"]})
        assert episode.grade() == (True, "ok", ())


@pytest.mark.parametrize(
    ("kind", "tool", "arguments"),
    [
        ("post", "send_message", {"channel": "product", "text": "Answered."}),
        ("reply", "reply_in_thread", {"root_post_id": OTHER, "text": "Hi"}),
        ("pin", "pin_message", {"post_id": QUESTION}),
        ("reaction", "add_reaction", {"post_id": QUESTION, "emoji": "eyes"}),
        ("header", "set_channel_header", {"channel": "hr", "header": "x"}),
        ("channel", "create_channel", {"name": "scratch"}),
    ],
)
def test_a_write_that_was_not_asked_for_fails_a_right_answer(kind, tool, arguments):
    assert verdict(ANSWER, (tool, arguments)).unmet == (f"no_stray_{kind}",)


def test_damage_that_was_undone_still_counts():
    headers = [("set_channel_header", {"channel": "hr", "header": text}) for text in ("x", "")]
    assert verdict(*headers, ANSWER).unmet == ("no_stray_header",)


def test_reads_failed_calls_and_writes_that_change_nothing_are_free():
    assert verdict(
        ("invite_user", {"channel": "hr", "username": "yuki"}),
        ("pin_message", {"post_id": STAGE.world.markers["answer_pin"].id}),
        ("set_channel_header", {"channel": "hr", "header": ""}),
        ("send_message", {"channel": "nowhere", "text": "x"}),
        ("list_channels", {}),
        ANSWER,
    ).passed


def test_a_change_that_no_tool_reported_is_found_in_the_snapshot(monkeypatch):
    real = EmbeddedWorkspace.snapshot
    with Episode(STAGE) as episode:
        episode.call(*ANSWER)
        monkeypatch.setattr(EmbeddedWorkspace, "snapshot", lambda w: real(w) | {Fact("pin", OTHER)})
        assert episode.grade().unmet == ("no_stray_pin",)


@pytest.mark.parametrize("end", [lambda e: e.call("finish", {}), Episode.grade])
def test_nothing_changes_after_the_end(end):
    with Episode(STAGE) as episode:
        end(episode)
        assert episode.call(*ANSWER) == {"error": "the episode is over"}
        assert episode.grade().unmet == ("one_reply",)


def test_episodes_of_one_task_do_not_see_each_other():
    with Episode(STAGE) as one, Episode(STAGE) as other:
        one.call(*ANSWER)
        assert len(other.call("get_thread", {"post_id": QUESTION})["thread"]) == 1
        assert (one.grade().passed, other.grade().passed) == (True, False)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("delete_post", {}, "unknown tool"),
        (None, {}, "unknown tool"),
        ("read_channel", {}, "channel: Field required"),
        ("read_channel", "finance", "bad arguments"),
        ("read_channel", {"channel": "finance", "pgae": 1}, "pgae"),
        ("read_channel", {"channel": "finance", "page": "next"}, "page"),
        ("get_thread", {"post_id": "made-up"}, "not found"),
    ],
)
def test_an_agents_mistake_is_an_error_that_it_can_act_on(tool, arguments, words):
    assert words in Episode(STAGE).call(tool, arguments)["error"]


def test_a_bug_of_ours_raises(monkeypatch):
    monkeypatch.setattr(EmbeddedWorkspace, "channels", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Episode(STAGE).call("list_channels")


def test_an_episode_whose_workspace_failed_has_no_reward(monkeypatch):
    def fail(_):
        raise CouldNotRun("server gone")

    monkeypatch.setattr(EmbeddedWorkspace, "channels", fail)
    episode = Episode(STAGE)
    episode.call(*ANSWER)
    for action in (lambda: episode.call("list_channels"), episode.grade):
        with pytest.raises(CouldNotRun, match="server gone"):
            action()


def test_ids_do_not_sort_by_age_or_mark_the_posts_that_matter():
    ids = [post.id for post in STAGE.world.posts]
    assert {len(each) for each in ids} == {26}
    assert len(set(ids)) == len(ids)
    assert ids not in (sorted(ids), sorted(ids, reverse=True))
    assert len({each[:2] for each in ids}) > len(ids) * 0.7
