from curator import chat

ASKS = ("Which desk is {guest} at?", "Where is {guest} sitting today?")
FACTS = ("{guest} is at desk {desk}.", "We gave {guest} desk {desk}.")
PROMPTS = (
    "{asker} asked in ~support where {guest} sits. Reply once in that thread with the desk number.",
    "Give the desk number for {guest} in one reply under {asker}'s question in ~support.",
)


class DeskLookup(chat.Family):
    params_model = chat.ReplyParams  # Or any pydantic model of what the grader needs.
    levels = ("L3",)
    knobs = {"guests": chat.Knob(low=8, default=10, hard=14, high=14, help="guests in the office")}

    def build(self, scene):
        """Write the world, and return everything that a prompt could ask for."""
        targets, count = [], scene.knobs["guests"]
        desks = scene.rng.sample(range(100, 999), count)
        for guest, desk in zip(scene.picks(chat.NAMES, count), desks, strict=True):
            fact = scene.say("hr", scene.person(), scene.word(FACTS, guest=guest, desk=desk))
            for asker in scene.people(2):
                question = scene.say("support", asker, scene.word(ASKS, guest=guest))
                targets.append((guest, desk, question, fact))
        return targets

    def ask(self, scene, target):
        guest, desk, question, fact = target
        answer = chat.Answer(type="number", value=desk)
        return chat.Case(
            prompt=scene.word(PROMPTS, asker=question.user, guest=guest),
            params=chat.ReplyParams(root_marker=question.marker, answer=answer),
            solution=[chat.reply(question.found, f"It is {desk}.")],
            evidence=[question, fact],
        )

    def grade(self, params, audit):
        """Any write that is not claimed here fails the episode."""
        if said := audit.require_one("one_reply", "reply", audit.post_id(params.root_marker)):
            audit.require_answer("desk", said.what, params.answer)

    def mutants(self, task, params):
        desk = params.answer.value
        yield chat.Mutant("not_in_thread", "one_reply", [chat.send("support", f"It is {desk}.")])
        yield chat.Mutant("next_desk", "desk", params.saying(f"It is {desk + 1}."))
        yield chat.Mutant("negated", "desk", params.saying(f"It is not {desk}."))

    def variants(self, task, params):
        yield chat.Variant("terse", params.saying(str(params.answer.value)))
        yield chat.Variant("polite", params.saying(f"Hi! That would be {params.answer.value}."))
