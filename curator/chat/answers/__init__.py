"""Whether a chat reply asserts the right value, and only that one."""

from curator.chat.answers.answer import Answer
from curator.chat.answers.matching import asserted_values, match_answer

__all__ = ["Answer", "asserted_values", "match_answer"]
