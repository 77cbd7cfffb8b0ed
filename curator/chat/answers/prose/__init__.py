"""The reader of free text: `words` → `clauses` → `stances` → `reader`, and then `vetoes`."""
