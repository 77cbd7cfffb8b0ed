"""The names, signatures and texts that held tests need, in each language."""

import pytest

from curator.swe.instruction import instruction_faults
from tests.swe.instruction.folders import PROBLEM, task, write, written

# Source file, its text before, what the fix adds, a test file, its text, and what is to be stated.
LANGUAGES = {
    "python": (
        "pkg/net.py",
        "def parse(text):\n    return text\n",
        "def _split_pair(\n    text: str,  # raw\n    *, sep: str = ':',\n) -> tuple:\n"
        "    return hidden_step(text)\ndef hidden_step(text):\n    return text\n",
        "tests/test_net.py",
        "from pkg.net import _split_pair\ndef test_it():\n    _split_pair('a')\n",
        ["def _split_pair(text: str, *, sep: str = ':') -> tuple"],
    ),
    "javascript": (
        "lib/net.js",
        "exports.parse = function (text) { return text }\n",
        "const splitPair = (text, sep) => hiddenStep(text)\nfunction hiddenStep (a) { return a }\n"
        "class Pair {\n  swapped (deep) { return 1 }\n}\n",
        "test/net.test.js",
        "const { splitPair } = require('../lib/net')\nsplitPair('a').swapped()\n",
        ["splitPair = (text, sep)", "swapped (deep)` of `Pair"],
    ),
    "typescript": (
        "src/net.ts",
        "export function parse(text: string) { return text }\n",
        "export interface PairOptions {\n  trimEnds?: boolean\n}\nfunction hiddenStep() {}\n"
        "export function splitPair(text: string, o: PairOptions): string[] { return [] }\n",
        "test/net.test.ts",
        "import { splitPair } from '../src/net'\nsplitPair('a', { trimEnds: true })\n",
        ["splitPair(text: string, o: PairOptions): string[]", "trimEnds?: boolean"],
    ),
    "go": (
        "net.go",
        "package net\ntype Addr struct{}\ntype B struct{}\nfunc (b B) Len() int { return 0 }\n",
        "func (a *Addr) Len() (int, error) { return hiddenStep(), nil }\nconst MaxPort = 9\n"
        "func hiddenStep() int { return 1 }\ntype Pair struct {\n\tLeft string\n}\n",
        "net_test.go",
        "package net\nfunc TestIt(t *testing.T) { a.Len(); _ = Pair{Left: MaxPort} }\n",
        ["func (a *Addr) Len() (int, error)", "const MaxPort", "type Pair struct", "Left string"],
    ),
    "rust": (
        "src/lib.rs",
        "pub struct Addr;\n",
        "impl Addr {\n    pub fn split_pair(&self) -> Option<Fault> { hidden_step() }\n}\n"
        "pub enum Fault {\n    BadPort(u16),\n}\nfn hidden_step() {}\n"
        "impl From<u16> for Addr {\n    fn from(_: u16) -> Self { Addr }\n}\n",
        "tests/net.rs",
        "#[test]\nfn it() { let a: Addr = 1.into(); assert!(a.split_pair() == BadPort(0)); }\n",
        ["pub fn split_pair(&self) -> Option<Fault>", "BadPort(u16)", "impl From<u16> for Addr"],
    ),
    "java": (
        "src/main/java/Addr.java",
        "class Old {}\n",
        "public class Addr {\n  public Addr(int port) {}\n  private void hiddenStep() {}\n"
        "  public String splitPair(char sep) throws IOException { return null; }\n}\n",
        "src/test/java/AddrTest.java",
        "class AddrTest { @Test void it() { new Addr(1).splitPair(':'); } }\n",
        ["public Addr(int port)", "public String splitPair(char sep) throws IOException"],
    ),
    "c": (
        "net.h",
        "int parse(const char *text);\n",
        "#define MAX_PORT 9\nNET_EXPORT char *split_pair(const char *text, size_t n);\n"
        "static int hidden_step(void) { return 1; }\n",
        "tests/test_net.c",
        'int main(void) { return !split_pair("a", MAX_PORT); }\n',
        ["#define MAX_PORT", "char *split_pair(const char *text, size_t n)"],
    ),
    "cpp": (
        "net.hpp",
        "struct Old {};\n",
        "class NET_LIB Addr {\n public:\n  explicit Addr(int port) : port_(hidden_step()) {}\n"
        "  template <typename T> const T& split_pair() const { return x; }\n"
        " private:\n  int hidden_step();\n};\n",
        "test/net_test.cpp",
        "TEST(Net, It) { Addr(1).split_pair<int>(); }\n",
        ["explicit Addr(int port)`", "template <typename T> const T& split_pair() const"],
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_the_tests_need_is_stated_and_its_absence_is_a_fault(tmp_path, language):
    source, before, added, test, held, expected = LANGUAGES[language]
    task(tmp_path, {source: before}, {source: before + added}, {test: held})

    text = written(tmp_path)
    for signature in expected:
        assert signature in text
    assert "hidden" not in text
    assert instruction_faults(tmp_path) == []

    write(tmp_path, {"instruction.md": PROBLEM})
    faults = instruction_faults(tmp_path)
    assert {fault.kind for fault in faults} - {"uncovered"} == {"unnamed"}


@pytest.mark.parametrize(
    ("source", "before", "after", "held", "name"),
    [
        ("a.py", "def f(x): ...\n", "def f(x, strict=0): ...\n", "a.f(1, strict=1)\n", "strict"),
        ("a.js", "f = (o) => 1\n", "f = (o) => o.keepNull\n", "f({keepNull: 1})\n", "keepNull"),
        ("a.go", "func Cut(a int) {}\n", "func Cut(a, b int) {}\n", "var _ = Cut(1, 2)\n", "Cut"),
        ("a.py", "class A: ...\n", "class A:\n  def f(s): s.hits = 0\n", "A().hits\n", "hits"),
        ("fresh.py", None, "import os\n", "import fresh\n", "fresh"),
    ],
)
def test_a_new_parameter_option_attribute_or_module(tmp_path, source, before, after, held, name):
    base = {"README": "x\n"} | ({source: before} if before else {})
    task(tmp_path, base, {source: after}, {f"tests/test_{source}": held})
    assert name in written(tmp_path)
    write(tmp_path, {"instruction.md": PROBLEM})
    [fault] = instruction_faults(tmp_path)
    assert str(fault).startswith(f"unnamed: the tests use {name},")


def test_tests_inside_a_rust_source_file(tmp_path):
    fixed = "pub fn old() {}\npub fn halve(n: u8) -> u8 {\n    n >> 1\n}\n"
    inline = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn it() { super::halve(2); }\n}\n"
    path = "src/lib.rs"
    task(tmp_path, {path: "pub fn old() {}\n"}, {path: fixed}, {path: fixed + inline})
    assert "`pub fn halve(n: u8) -> u8`" in written(tmp_path)


def test_what_both_merely_share_is_not_needed(tmp_path):
    shared = (
        "import shlex\ndef {}(text):\n    word_list = shlex.split(text)\n    return word_list\n"
    )
    tests = {"tests/test_a.py": shared.format("test_it")}
    task(tmp_path, {"a.py": "def f(text): ...\n"}, {"a.py": shared.format("f")}, tests)
    assert "## Interface" not in written(tmp_path)


def test_an_exact_text_is_stated_and_its_absence_is_a_fault(tmp_path):
    fix = {"net.py": 'def parse(port):\n    raise ValueError(f"bad port: {port}")\n'}
    tests = {
        "tests/test_net.py": 'with raises(ValueError, match=r"^bad port: 0$"):\n    parse(0)\n'
    }
    task(tmp_path, {"net.py": "def parse(port):\n    pass\n"}, fix, tests)
    assert "- `ValueError`\n- `bad port: …`\n" in written(tmp_path)
    assert instruction_faults(tmp_path) == []

    write(tmp_path, {"instruction.md": "`parse` accepts port zero, and should raise an error."})
    assert list(map(str, instruction_faults(tmp_path))) == [
        "unstated: the tests expect the text 'bad port'",
        "unstated: the tests expect the error ValueError",
    ]


def test_a_text_that_a_snapshot_expects_and_nothing_of_the_grader(tmp_path):
    fix = {"net.c": 'void parse(void) { puts("port out of range"); }\n'}
    task(
        tmp_path, {"net.c": "void parse(void) {}\n"}, fix, {"t/net.expected": "port out of range\n"}
    )
    write(tmp_path, {"tests/verifier/grade.py": '"""Judges every named test."""\n'})
    text = written(tmp_path)
    assert "- `port out of range`\n" in text
    assert "Judges" not in text


def test_a_name_that_only_a_shell_script_uses(tmp_path):
    files = {
        "environment/calc.py": "def add(a, b): ...\n",
        "solution/calc.py": "def add(a, b): ...\ndef halve(n): ...\n",
        "tests/test.sh": "python3 -c 'import calc; assert calc.halve(2) == 1'\n",
        "instruction.md": PROBLEM,
    }
    assert list(map(str, instruction_faults(write(tmp_path, files)))) == [
        "unnamed: the tests use halve, which is new in calc.py"
    ]


def test_a_translation_that_the_tests_expect(tmp_path):
    fix = {"locale/fr.po": 'msgid "kB"\nmsgstr "Ko"\n'}
    tests = {"tests/test_size.py": 'assert size(42_000, "fr") == "42.0 Ko"\n'}
    assert "- `… Ko`\n" in written(task(tmp_path, fix=fix, tests=tests))
