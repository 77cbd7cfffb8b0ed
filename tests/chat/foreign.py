"""Tasks in the format of chatops-gym, which carry no knobs, evidence or twins."""


def _task(family, level, prompt, overlays, params, steps):
    return {
        "task_id": f"{family}.{level}.0007",
        "template_id": family,
        "seed": 7,
        "difficulty": level,
        "category": "any",
        "prompt": prompt,
        "setup": {"world_seed": 7, "overlays": overlays},
        "grader": {"module": f"graders.families.{family}", "params": params},
        "oracle_solution": [{"tool": tool, "args": args} for tool, args in steps],
        "knob_profile": "hard",
    }


def post(channel, text, op="post_message", **more):
    return {"op": op, "channel": channel, "user": "liam", "text": text, **more}


def _answering(text):
    question = {
        "resolve": "post_in_channel",
        "channel": "product",
        "must_contain": "how much",
        "expect_marker": "root_question",
    }
    return ("reply_in_thread", {"root_post_id": question, "text": text})


def thread_reply():
    return _task(
        "thread_reply",
        "L3",
        "Answer the question about the kiosk in ~product. The figure is in ~finance.",
        [
            post("product", "How much is the kiosk?", marker="root_question"),
            post("finance", "Kiosk approved: $8,250", op="pin_message", marker="answer_pin"),
            post("finance", "A first draft had the kiosk at $9,000."),
        ],
        {"root_marker": "root_question", "answer": {"type": "money", "value": 8250}},
        [("get_pinned_messages", {"channel": "finance"}), _answering("It is $8,250.")],
    )


def rollup_reply():
    answer = {"type": "money", "value": 7000, "allow_extra": [3500, 3500]}
    return _task(
        "rollup_reply",
        "L4",
        "Give the total for the kiosk and the sign, in the thread in ~product.",
        [
            post("product", "How much for both?", marker="root_question"),
            post("hr", "Kiosk approved: $3,500"),
            post("hr", "Sign approved: $3,500"),
        ],
        {"root_marker": "root_question", "answer": answer, "max_replies": 1},
        [("read_channel", {"channel": "hr"}), _answering("Total: $7,000 ($3,500 + $3,500).")],
    )


def channel_setup():
    header = {"type": "text", "value": "Plans — and more"}
    return _task(
        "channel_setup",
        "L2",
        'Set up #kiosk-plans with the header "Plans — and more", and add @yuki.',
        [],
        {"channel_name": "kiosk-plans", "header": header, "member": "yuki"},
        [
            ("create_channel", {"name": "kiosk-plans", "display_name": "kiosk-plans"}),
            ("set_channel_header", {"channel": "kiosk-plans", "header": header["value"]}),
            ("invite_user", {"channel": "kiosk-plans", "username": "yuki"}),
            ("finish", {"summary": "done"}),
        ],
    )
