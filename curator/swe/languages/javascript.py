"""JavaScript. All that it shares with the other Node language is in `node`."""

from curator.swe.languages.node import Node
from curator.swe.languages.node.files import JAVASCRIPT


class JavaScript(Node):
    name = "javascript"
    folder = "js-cc"
    main_suffixes = JAVASCRIPT


LANGUAGE = JavaScript()
