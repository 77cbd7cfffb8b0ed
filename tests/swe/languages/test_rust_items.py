import pytest

from curator.swe.languages.rust.verifier.items import graft
from curator.swe.languages.rust.verifier.items import tests_of as held_part

OLD_TESTS = "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() {}\n}"
NEW_TESTS = OLD_TESTS.replace("old", "new")

# Each holds a bracket, a quote or a test's attribute that is not one.
CODE = [
    'const A: &str = "}#[test] fn fake() {";',
    'const B: &str = r##"a "# } \\"##;',
    "const C: [char; 3] = ['}', '\"', '\\''];",
    "fn f<'a, 'b>(x: &'a str, _: &'b u8) -> &'a str { x }",
    "/* a /* nested } */ #[cfg(test)] */ fn g() {}",
    "/// #[test]\n/// fn documented() {\nfn h() {}",
    "const D: Point = Point { x: 1 };",
    "pub(crate) const unsafe fn i() -> [u8; 2] { [0; 2] }",
    "use a::{b, c::{d}};",
    "#[cfg(not(test))]\nfn real() {}",
    '#[cfg(any(test, feature = "x"))]\nfn either() {}',
    "#[cfg(all(unix, not(test)))]\nfn also_real() {}",
    '#[cfg(feature = "test")]\nfn featured() {}',
    "thread_local!(static E: u8 = 0);",
    "pub mod inner { pub fn j() {} }",
]


@pytest.mark.parametrize("code", CODE)
def test_code_is_kept_and_the_tests_after_it_are_swapped(code):
    assert held_part(code + OLD_TESTS) == OLD_TESTS
    assert graft(f"{code}{OLD_TESTS}\n{code}\n", NEW_TESTS) == f"{code}{NEW_TESTS}\n{code}\n"


@pytest.mark.parametrize(
    "item",
    [
        "#[test]\nfn alone() {}",
        '#[should_panic]\n#[tokio::test(flavor = "x")]\nasync fn waits() {}',
        '#[cfg(all(test, feature = "std"))]\nmod checks {}',
        "#[cfg(all(not(miri), test))]\nmod checks;",
        "# [ cfg ( test ) ]\nuse std::{fmt, io};",
    ],
)
def test_each_form_of_test_code_is_found(item):
    assert held_part(f"fn a() {{}}\n{item}\nfn b() {{}}\n") == f"\n{item}"


def test_tests_inside_a_module_return_there_without_its_code():
    fixed = f"pub mod inner {{\npub fn secret() {{}}{NEW_TESTS}\n}}\n"
    held = held_part(fixed)
    assert "secret" not in held
    assert graft("pub mod inner {\npub fn own() {}\n}\n", held) == fixed.replace("secret", "own")


def test_the_solvers_own_test_code_is_removed():
    solver = "fn a() {}\n#[cfg(test)]\nfn a_for_tests() {}\n"
    assert graft(solver, NEW_TESTS) == f"fn a() {{}}{NEW_TESTS}\n"


def test_a_macro_goes_above_its_users_and_below_the_crates_own_attributes():
    top = "\ufeff//! Docs.\r\n#![no_std]\r\n//! More.\r\n"
    macro = "\n#[cfg(test)]\nmacro_rules! check { () => {} }"
    assert graft(f"{top}mod a;\r\n", macro) == f"{top}{macro}mod a;\r\n"


@pytest.mark.parametrize("broken", ["fn a() {", '"open', "/* open", "#[", "}}}", "mod a { mod b {"])
def test_source_that_does_not_compile_is_no_error(broken):
    assert "fn new" in graft(broken, NEW_TESTS)


def test_modules_nested_without_end_are_no_error():
    assert "fn new" in graft("mod a {" * 2000 + "}" * 2000, NEW_TESTS)
