"""Texts that were asked for in a fixed form. They are parsed whole, and only then compared."""

from curator.chat.answers.fields.form import Form, Unreadable
from curator.chat.answers.fields.judging import match_field
from curator.chat.answers.fields.reading import FieldReading, read_field

__all__ = ["FieldReading", "Form", "Unreadable", "match_field", "read_field"]
