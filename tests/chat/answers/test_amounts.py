import pytest

from curator.chat.answers.amounts import whole_amount


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("money", "$48,500", 48500),
        ("money", "48.5K USD", 48500),
        ("money", "48.500,00", 48500),
        ("money", "48.500 $", 48500),
        ("money", "$48.500", 48.5),
        ("money", "48,500 United States dollars", 48500),
        ("money", "48,500 U.S. dollars", 48500),
        ("money", "48,500 Canadian dollars", None),
        ("money", "$$48{,}500$", 48500),
        ("number", "$42$", 42),
        ("number", "9{,}500", 9500),
        ("number", r"$\boxed{42}$", 42),
        ("number", "Forty-six", 46),
        ("number", "2024", 2024),
        ("number", "$42", None),
        ("number", "42²", None),
        ("number", "4,2,1000", None),
        ("money", "€48,500", None),
        ("money", "$48,500 a month", None),
        ("money", "$48,500 or so", None),
    ],
)
def test_an_amount_is_parsed_whole(kind, text, value):
    assert whole_amount(kind, text) == value
