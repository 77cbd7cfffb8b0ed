"""TypeScript. All that it shares with the other Node language is in `node`."""

from curator.swe.languages.node import Node
from curator.swe.languages.node.files import TYPESCRIPT


class TypeScript(Node):
    name = "typescript"
    folder = "ts-cc"
    main_suffixes = TYPESCRIPT


LANGUAGE = TypeScript()
