"""The answer matcher's time on one sentence, and against the length of hostile replies."""

from benchmarks.timing import ratio, seconds
from curator.chat.answers import Answer, match_answer
from curator.chat.answers.matching import match_value

MONEY = Answer(type="money", value=48500), [52000, 45000]
TEXT = Answer(type="text", value="Thursday"), ["Tuesday", "Friday"]
SENTENCES = [
    (MONEY, "The approved Q3 marketing budget is $48,500."),
    (TEXT, "The review moved from Tuesday to Thursday."),
]
LONGEST_POST = 16_383
REPEATED = [
    *"1 ,.~*[(|<?-$\né",
    *("1,", "1.", "1 ", "111 ", "111,", "a1", "a1-", "a-", ":a", "~a ", "[a](", "<s>", "one "),
    *("$48,500 ", "$48,500, ", "$48,500 or ", "not $52,000 ", "$48,500? ", "$48,500 is a ", "not "),
    *("Thursday ", "Thursday to ", "from Tuesday ", "but Thursday is final ", "http://", "> "),
    *("that was wrong. ", "maybe, ", "sorry, $48,500. ", "|a|b|\n|-|-|\n", "|$48,500", "* a"),
    *("a ", "$52,000 says a, but ", ", but it is final", "? a", "total $31,000, ", "|-"),
    *(
        "![",
        "[a]: b\n",
        "`a``",
        "**a ",
        "~~a ",
        "- ",
        "@a",
        "a.",
        "www.",
        "&#",
        "$7 + ",
        "a:\n- $7\n",
    ),
]


# A long clause and then a long list, which would be quadratic if each value read the clause again.
HALVES = [("a ", "$48,500, "), ("including a ", "$7, "), ("total a ", "$31,000, ")]


def judge(case, text):
    answer, distractors = case
    parts = [31000, 17500] if answer.type == "money" else []
    # `match_answer` would refuse these for their length, unread.
    return match_value(answer, text, distractors=distractors, components=parts)


def hostile_seconds(case, pieces, length):
    body = "".join(piece * (length // len(pieces) // len(piece)) for piece in pieces)
    text = f"It is {case[0].value}, {body} {case[0].value}."
    return seconds(lambda: judge(case, text), repeats=2)


def main():
    for (answer, distractors), text in SENTENCES:

        def hundred_calls(answer=answer, text=text, distractors=distractors):
            for _ in range(100):
                match_answer(answer, text, distractors=distractors)

        print(f"one sentence, {answer.type}: {seconds(hundred_calls, 50) * 1e4:.0f} microseconds")

    pairs = [
        (*(hostile_seconds(case, pieces, n * LONGEST_POST) for n in (10, 1)), pieces)
        for case in (MONEY, TEXT)
        for pieces in [(piece,) for piece in REPEATED] + HALVES
    ]
    print(f"slowest hostile post: {max(short for _, short, _ in pairs) * 1e3:.0f} ms")
    long, short, pieces = max(pairs)
    ratio(f"ten times the length, slowest reply ({pieces!r} repeated)", long, short, at_most=15)


if __name__ == "__main__":
    main()
