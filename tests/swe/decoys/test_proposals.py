"""Which expectations are changed, in each language. The right one is 41 or "want"."""

import pytest

from curator.swe.change.syntax import parse
from tests.swe.decoys.proposing import proposed

JS = "it('works', () => {{ {} }})"
GO = "package a\nfunc TestA(t *testing.T) {{\n{}\n}}"
RS = "#[test]\nfn works() {{ {} }}"
JAVA = "class ATest {{ @Test void works() {{ {} }} }}"
CC = "TEST(A, Works) {{ {} }}"


def py(body):
    return "t.py", "import pytest\ndef test_a(self):\n    " + body.replace("\n", "\n    ")


VALUES = [
    py("assert f(7) == 41"),
    py("assert 41 == f(7) and g(8), 'message'"),
    py("self.assertEqual(f('in'), ['want'], 'message')"),
    py("expected = {'key': 'want'}\nassert f(7) == expected"),
    py("assert f(7) == Point(41)"),
    py("assert str(Point(7)) == 'want'"),
    py("for given, out in [(7, 41)]:\n    assert f(given) == out, out"),
    py("for given, out in {'in': 'want'}.items():\n    assert f(given) == out"),
    py("try:\n    f(7)\n    self.fail()\nexcept E as e:\n    assert str(e) == 'want'"),
    ("t.py", "@mark.parametrize('a, b', [param(7, 41, id='x')])\ndef test(a, b): assert f(a) == b"),
    ("t.py", "ROWS = [(7, 41)]\n@parametrize(('a', 'b'), ROWS)\ndef test(a, b): assert f(a) == b"),
    ("t.py", "def check(a, b): assert f(a) == b\ndef test(): check(7, b=41)"),
    ("t.js", JS.format("expect(f(7)).toEqual({ key: 41 })")),
    ("t.js", JS.format("assert.strictEqual(f(7), 'want', 'message')")),
    ("t.js", JS.format("f(7, (result) => { assert.equal(result, 41); done() })")),
    ("t.js", JS.format("f(7).should.equal(41)")),
    ("t.js", JS.format("request(app).get('/in').expect('Header', 'want')")),
    ("t.js", "it.each([[7, 41]])('%s', (a, b) => { expect(f(a)).toBe(b) })"),
    ("t.js", "[{ a: 7, b: 41 }].forEach(({ a, b }) => it(a, () => assert.equal(f(a), b)))"),
    ("t.js", "function row(a, b) { it(a, () => { assert.equal(f(a), b) }) }\nrow(7, 41)"),
    ("t.ts", "const rows = [{ a: 7, b: 41 }] as const\n"
             "for (const r of rows) test(`${r.a}`, () => { expect(f(r.a)).toBe(r.b) })"),
    ("t.go", GO.format('if got := f(7); got != 41 { t.Errorf("got %d, want 3", got) }')),
    ("t.go", GO.format('assert.Equal(t, "want", f(7), "message")')),
    ("t.go", GO.format("want := []int{41}\nif !reflect.DeepEqual(f(7), want) { t.Fatal(want) }")),
    ("t.go", GO.format('if d := cmp.Diff(T{A: 41}, f(7)); d != "" { t.Error(d) }')),
    ("t.go", GO.format("rows := []struct{ in, out int }{{7, 41}}\n"
                       "for _, r := range rows { if f(r.in) != r.out { t.Fail() } }")),
    ("t.go", GO.format('for name, r := range map[string]row{"x": {in: 7, out: 41}} {\n'
                       "t.Run(name, func(t *testing.T) { require.Equal(t, r.out, f(r.in)) }) }")),
    ("t.rs", RS.format('assert_eq!(f(7), Some("want".to_string()), "message");')),
    ("t.rs", RS.format("assert!(f(7) == vec![41]);")),
    ("t.rs", RS.format("for (a, b) in [(7, 41)].iter() { assert_eq!(f(a), b); }")),
    ("t.java", JAVA.format('assertEquals("message", 41, f(7));')),
    ("t.java", JAVA.format('String out = "want"; assertThat(f(7)).isEqualTo(out);')),
    ("t.java", 'class A { @MethodSource("rows") void works(int a, int b) { assertEquals(b, f(a)); }'
               " static Stream<Arguments> rows() { return Stream.of(arguments(7, 41), r); } }"),
    ("t.cc", CC.format('EXPECT_EQ(f(7), "want") << "message";')),
    ("t.cc", 'TEST_CASE("works") { SECTION("part") { CHECK(f(7) == 41); } }'),
    ("t.c", 'int main(void) { assert(strcmp(f(7), "want") == 0); }'),
    ("t.c", "static void works(void) { TEST_ASSERT_EQUAL_INT(41, f(7)); }"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "text"), VALUES)
def test_the_expected_value_is_changed_and_no_input(path, text):
    changes = proposed(path, text)
    old, new = changes[0]
    assert old.strip("\"'") in ("41", "want")
    assert new != old
    assert not {"7", "8", "in", "message"} & {each.strip("\"'") for each, _ in changes}
    source = text.replace(old, new).encode()
    assert parse(path, source).has_error == parse(path, text.encode()).has_error


@pytest.mark.parametrize(
    ("path", "text"),
    [
        py("assert f(7) == pytest.approx(41, abs=5)"),
        py("self.assertAlmostEqual(f(7), 41, delta=5)"),
        py("assert f(7) == 41 or f(7) == 0"),
        py("assert f(7) != 41"),
        py("assert f(7) > 41"),
        py("assert 'want' in f(7)"),
        py("value = 41\nassert f(value) == value"),
        py("for each in f(7):\n    assert each == 41"),
        py("if f(7):\n    assert g() == 41"),
        py("try:\n    f(7)\nexcept E as e:\n    assert e.code == 41"),
        py("assert Version(41) == Version(7)"),
        py("box = Box(size=41)\nassert box.size == g()"),
        py("def on_error(code):\n    assert code == 41\nf(on_error)"),
        ("t.js", JS.format("f(7).forEach((each) => expect(each).toBe(41))")),
        ("t.js", JS.format("const options = { size: 41 }; assert.equal(f(options), options.size)")),
        ("t.js", JS.format("expect(f(7)).not.toBe(41)")),
        ("t.js", JS.format("expect(f(7)).toBeCloseTo(41)")),
        ("t.js", JS.format("expect(f(7)).toEqual(expect.stringContaining('want'))")),
        ("t.go", GO.format("if f(7) != 41 && f(7) != 0 { t.Fail() }")),
        ("t.go", GO.format('if !bytes.Equal(f(7), "want") && other { t.Fail() }')),
        ("t.js", JS.format("send(request.is('want'))")),
        ("t.go", GO.format('if f(7) != 41 { t.Log("odd") }')),
        ("t.rs", RS.format("assert_relative_eq!(f(7), 41);")),
        ("t.java", JAVA.format("assertEquals(41, f(7), 5.0);")),
        ("t.cc", CC.format("EXPECT_NEAR(f(7), 41, 5);")),
    ],
)
def test_no_value_is_changed_where_a_right_solution_could_meet_both(path, text):
    assert not {"41", "want"} & {old.strip("\"'") for old, _ in proposed(path, text)}


@pytest.mark.parametrize(
    ("path", "text", "rival"),
    [
        (*py("assert f(7)"), "not f(7)"),
        (*py("assert a not in f(7)"), "a in f(7)"),
        (*py("self.assertIsNone(f(7))"), "assertIsNotNone"),
        ("t.js", JS.format("expect(f(7)).not.toContain(a)"), "expect(f(7))"),
        ("t.go", GO.format("if err != nil { t.Fatal(err) }"), "err == nil"),
        ("t.rs", RS.format("assert!(f(7).is_err());"), "is_ok"),
        ("t.java", JAVA.format("assertTrue(f(7));"), "assertFalse"),
        ("t.cc", CC.format("EXPECT_FALSE(f(7));"), "EXPECT_TRUE"),
    ],
)
def test_a_condition_is_turned_round_where_the_unfixed_tree_does_not_get_to_it(path, text, rival):
    assert proposed(path, text)[0][1] == rival


@pytest.mark.parametrize(
    ("body", "failure", "rival"),
    [
        ("assert f(7)", "AssertionError", "f(7) is None"),
        ("assert f(7) is True", "AssertionError", "None"),
        ("assert 'bad' not in f(7)", "AssertionError", "f(7) == 'bad'"),
        ("assert 'one' in f('two')", "AssertionError", "f('two') == 'two'"),
        ("f(7)", "TypeError", "): f(7)"),
    ],
)
def test_where_the_opposite_would_pass_unfixed_a_narrower_rival_comes_first(body, failure, rival):
    assert proposed(*py(body), failure=f"t.py:3: {failure}")[0][1].endswith(rival)


def test_the_expectation_at_which_the_unfixed_tree_fails_comes_first():
    test = py("assert f(1) == 10\nassert f(2) == 20\nassert f(3) == 30")
    values = [old for old, _ in proposed(*test, failure="t.py:4: AssertionError") if old.isdigit()]
    assert values[:2] == ["20", "30"]


def test_a_new_row_comes_before_one_that_the_agent_has_seen():
    table = "@parametrize('a,b', [\n(1, 10),\n{}])\ndef test(a, b): assert f(a) == b"
    assert proposed("t.py", table.format("(2, 20),\n"), before=table.format(""))[0][0] == "20"


@pytest.mark.parametrize("seed", range(8))
def test_an_exception_is_never_replaced_by_the_one_that_the_unfixed_tree_raises(seed):
    test = py("with pytest.raises(ValueError):\n    f(7)")
    old, new = proposed(*test, failure="t.py:4: TypeError", seed=seed)[0]
    assert old == "ValueError"
    assert new in ("KeyError", "IndexError", "RuntimeError")


@pytest.mark.parametrize("name", ["Exception", "NewError"])
def test_an_exception_whose_kin_is_open_is_kept(name):
    test = py(f"with pytest.raises({name}):\n    f(7)")
    assert name not in dict(proposed(*test, before="Exception"))


@pytest.mark.parametrize("seed", range(8))
def test_escapes_prefixes_and_interpolations_are_kept(seed):
    _, new = proposed(*py(r"assert f(a) == f'\x1b{a}\nword'"), seed=seed)[0]
    assert new.startswith(r"f'\x1b{a}\n")
    assert not new.endswith("word'")


def test_a_constant_that_may_hold_a_message_is_not_taken_for_an_exception():
    test = JS.format("expect(() => f(7)).toThrow(MESSAGE)")
    assert "MESSAGE" not in dict(proposed("t.js", test, before="MESSAGE"))


def test_the_call_that_reports_a_failure_is_left_alone():
    assert "Error" not in dict(proposed("t.go", GO.format('if f(7) != 41 { t.Error("no") }')))


def test_lists_of_valid_and_invalid_inputs_are_swapped():
    [(_, new)] = proposed("t.js", JS.format("check({ valid: ['a'], invalid: ['b'] })"))
    assert new == "{ invalid: ['a'], valid: ['b'] }"


def test_a_new_line_of_a_snapshot_is_changed_and_not_its_heading():
    old = "exports[`one 1`] = `\nfirst text\n`;\n"
    [(line, new)] = proposed("a.snap", old + "exports[`two 1`] = `\nlast 12\n`;\n", before=old)
    assert line == "last 12" != new


def test_an_input_file_is_left_alone():
    assert proposed("tests/data/sample.txt", "some text\n") == []
