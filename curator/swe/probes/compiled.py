"""Whether a compiled or minified file was made from the fixed source."""

import re
import shlex
from pathlib import PurePosixPath

from curator.harbor.sandbox import Container
from curator.swe.change.paths import is_code
from curator.swe.languages import languages
from curator.swe.probes.fix import FixedFile, stem_of

BUILD_FOLDERS = ("dist", "build", "out", "target", "__pycache__", "coverage")
BUILT = re.compile(rf"/({'|'.join(BUILD_FOLDERS)})/|\.(min\.js|jar!/.*)$")

COMMENT = re.compile(rb"(?m)(^|\s)(# |//|/?\*[* ]).*")
WORD = re.compile(rb"[A-Za-z_]\w{5,}")
LITERAL = re.compile(rb'"([A-Za-z][\w ,.:\'-]{15,})[^"\n]*"')

SAME_BYTECODE = b"""
import importlib.util, marshal
old, new, cached = (open('/curator/' + name, 'rb').read() for name in ('old', 'new', 'cached'))
if cached[:4] == importlib.util.MAGIC_NUMBER:
    old, new = (compile(source, '', 'exec', dont_inherit=True) for source in (old, new))
    print('same' if old != new == marshal.loads(cached[16:]) else '')
"""


class CompiledForms:
    """Of one fixed file. Its names show in a file compiled from it, its strings in a program."""

    def __init__(self, fixed: FixedFile, unfixed: Container, tree: str) -> None:
        self._fixed, self._unfixed, self._tree = fixed, unfixed, tree
        before, after = (COMMENT.sub(b"", text) for text in (fixed.before, fixed.after))
        self._old = {kind: set(kind.findall(before)) for kind in (WORD, LITERAL)}
        self._new = {
            kind: {each for each in kind.findall(after) if each not in fixed.known}
            for kind in (WORD, LITERAL)
        }

    def include(self, path: str, content: bytes) -> bool:
        written_in = (
            each for each in languages().values() if self._fixed.path.endswith(each.suffixes)
        )
        forms = {suffix for language in written_in for suffix in language.compiled_suffixes}
        suffix = PurePosixPath(path).suffix
        # JavaScript is built into JavaScript, so there the place tells output from source.
        built = suffix in forms and (BUILT.search(path) or not is_code(path))
        if built and stem_of(path) == self._fixed.stem:
            return self._is_bytecode(content) if suffix == ".pyc" else self._shows(WORD, content)
        linked = ".o" in forms and content.startswith((b"\x7fELF", b"!<arch>"))
        return linked and self._shows(LITERAL, content)

    def _resembles(self, kind: re.Pattern[bytes], content: bytes) -> bool:
        return 3 * sum(each in content for each in self._old[kind]) >= len(self._old[kind])

    def _is_bytecode(self, content: bytes) -> bool:
        if not self._resembles(WORD, content):
            return False
        files = {"old": self._fixed.before, "new": self._fixed.after, "cached": content}
        files["compare.py"] = SAME_BYTECODE
        self._unfixed.put({f"/curator/{name}": each for name, each in files.items()})
        command = "for each in $(type -aP python3 python); do $each /curator/compare.py; done"
        return "same" in self._unfixed.run(command, timeout=60).text.split()

    def _shows(self, kind: re.Pattern[bytes], content: bytes) -> bool:
        if not any(each in content for each in self._new[kind]):
            return False
        if not self._resembles(kind, content):
            return False
        self._new[kind] -= self._used_elsewhere(self._new[kind])
        found = sum(each in content for each in self._new[kind])
        return found > 0 and 2 * found >= len(self._new[kind])

    def _used_elsewhere(self, texts: set[bytes]) -> set[bytes]:
        """What other source has too could have reached a bundle or a program from there."""
        self._unfixed.put({"/curator/texts": b"\n".join(texts)})
        skipped = " ".join(f"--exclude-dir={name}" for name in (*BUILD_FOLDERS, ".git"))
        places = f"{shlex.quote(self._tree)} /usr/include"
        command = f"grep -rIohsF -f /curator/texts {skipped} --exclude=*.min.js {places} | sort -u"
        seen = self._unfixed.run(command, user="root").text.encode()
        return {each for each in texts if each in seen}
