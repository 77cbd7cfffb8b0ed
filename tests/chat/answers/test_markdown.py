import pytest

from curator.chat.answers.markdown import render


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("It is **42**", "It is 42"),
        ("42.", "42."),
        ("42 ~~ no, 43", "42 ~~ no, 43"),
        ("42 <!-- 43 --> <s>44</s>", "42 <!-- 43 --> <s>44</s>"),
        ("42 `~~` 43 `~~`", "42 ~~ 43 ~~"),
        ("~~41~~ 42", "42"),
        ("4~~1~~2", "4  2"),
        ("&#52;2 \\$5", "42 $5"),
        ("# Sum\r\n- a\r\n- b", "Sum\n- a\n- b"),
        ("|a|b|\n|-|-|\n|1|2|", "a | b\n1 | 2"),
        ("```json\n42\n```", "42"),
    ],
)
def test_text_is_what_a_reader_sees(source, shown):
    post = render(source)
    assert (post.text, post.hidden) == (shown, [])


@pytest.mark.parametrize(
    "source",
    [
        "[a](http://a.example 'secret')",
        "![secret](a.png)",
        "42\n\n[a]: http://a.example 'secret'",
        "[a]: /x\n[a]: /y 'secret'",
        "```text secret\n42\n```",
        "|a|\n|-|\n|1|secret|",
        "> " * 30 + "secret",
        "- " * 30 + "secret",
    ],
)
def test_what_is_not_displayed_is_still_reported(source):
    post = render(source)
    assert "secret" not in post.text
    assert "secret" in " ".join(post.hidden)


@pytest.mark.parametrize(
    ("source", "links"),
    [
        ("See https://a.example/x.", ["https://a.example/x"]),
        ("[here](https://a.example)", ["https://a.example"]),
        ("[here][1]\n\n[1]: https://a.example", ["https://a.example"]),
        ("www.a.example or a.example/login", ["www.a.example", "a.example/login"]),
        ("dana@a.example", ["dana@a.example"]),
        ("`https://a.example`", ["https://a.example"]),
        ("48.5k/month, e.g. and/or @dana.lee", []),
    ],
)
def test_links(source, links):
    assert render(source).links == links


@pytest.mark.parametrize(
    ("source", "mentions", "broadcasts"),
    [
        ("Over to @Dana.", ["dana"], []),
        ("**@dana.lee**, ~~@omar~~ <!-- @ines -->", ["dana.lee", "omar", "ines"], []),
        ("`@dana` a@dana\n\n    @all", [], []),
        ("@CHANNEL: _@here_ @allison", ["allison"], ["channel", "here"]),
    ],
)
def test_mentions_are_those_that_notify(source, mentions, broadcasts):
    post = render(source)
    assert (post.mentions, post.broadcasts) == (mentions, broadcasts)
