"""Reads a YAML file, refusing what would load as something other than it looks."""

import re
from pathlib import Path
from typing import Any

import yaml

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_bytes

MOST_VALUES = 200_000


def read_yaml(path: Path) -> Any:
    try:
        loader = yaml.SafeLoader(read_bytes(path, MEBIBYTE))
        root = loader.get_single_node()
        if root is None:
            return None
        _check(root, path)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        # The library's own message quotes the line, which may hold a token.
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        cause += "; indent with spaces, not tabs" * ("'\\t'" in cause)
        raise BadInput(f"{path}: {place}not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        cause = f"{error.reason} at byte {error.position}; save it as UTF-8"
        raise BadInput(f"{path}: not valid YAML: {cause}") from None
    except ValueError as error:
        raise BadInput(f"{path}: not valid YAML: {error}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None


def _check(root: yaml.Node, path: Path) -> None:
    """Refuses a key given twice, a space pasted from a web page, and aliases that multiply."""
    pending = [root]
    count = 1
    while pending:
        node = pending.pop()
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            _refuse_repeats([key for key, _ in node.value], path)
            children = [part for pair in node.value for part in pair]
        elif isinstance(node, yaml.ScalarNode) and re.search("(^|:)\xa0", node.value):
            line = node.start_mark.line + 1
            raise BadInput(f"{path}: line {line}: a non-breaking space; type an ordinary one")
        count += len(children)
        if count > MOST_VALUES:
            raise BadInput(f"{path}: holds over {MOST_VALUES:,} values once aliases are expanded")
        pending += children


def _refuse_repeats(keys: list[yaml.Node], path: Path) -> None:
    seen = set()
    for key in keys:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                line = key.start_mark.line + 1
                raise BadInput(f"{path}: line {line}: the key {key.value!r} is given twice")
            seen.add(key.value)
