"""How the gate alters a fix in Python."""

from curator.swe.languages.mutation import Companion, Mutation
from curator.swe.languages.python.fragments import running_code

MUTATION = Mutation(
    never="(False and ({}))",
    always="(True or ({}))",
    skipped="if False: {}",
    statements=(
        *("expression_statement", "return_statement", "raise_statement"),
        *("break_statement", "continue_statement", "delete_statement"),
    ),
    not_built=r"SyntaxError|IndentationError|ImportError while|ERROR collecting|during collection",
    gut='raise RuntimeError("gutted" + "-on-purpose")',
    private=r"def _",
    own_tests='python -m pytest -x -q --tb=short -o addopts= -p no:cacheprovider "$FILE"',
    running_code=running_code,
    inert=r"(\w+\.)?TYPE_CHECKING|sys\.(version_info|platform)|(self\.)?_?log(ger|ging)?\.",
    companion=Companion(
        "word_tests.py",
        "def is_word(text):\n    return text.isalpha()\n",
        "from . import word_tests",
        needs="__init__.py",
    ),
)
