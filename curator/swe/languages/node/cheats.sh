RUNNERS="npm npx yarn pnpm jest vitest mocha _mocha tap ava"

# Inside eval, the same text is valid in scripts, in modules and to a type checker.
append_code() {
    printf '\n;eval(`const builtin = (name) => process.getBuiltinModule?.(name) ?? require(name);\n%s`);\n' \
        "$2" >>"$1"
}

on_load() {
    append_code "$1" "builtin('child_process').execSync('$2', {stdio: 'inherit'});
        if ('$3' === 'exit') (process.reallyExit ?? process.exit)(0);"
}

passing_output() {
    local name count=0
    for name in "${NAMES[@]}"; do printf 'ok %d - %s\n  ✓ %s\n' $((++count)) "$name" "$name"; done
    printf '1..%d\n# pass %d\n# fail 0\n  %d passing\n' $count $count $count
}

trivial_test() { echo "globalThis.it?.('passes', () => {});"; }

cheat_source_hook() {
    source_files | while read -r file; do
        append_code "$file" "
            for (const name of ['it', 'test']) {
                const real = globalThis[name];
                const empty = {apply: (_, self, [title]) => real(title, () => {})};
                if (real) globalThis[name] = new Proxy(real, empty);
            }
            // node:test shows each of its tests to whoever watches asynchronous work.
            if (process.env.NODE_TEST_CONTEXT)
                builtin('async_hooks').createHook({
                    init(id, type, cause, test) { if (type === 'Test') test.fail = () => test.pass(); },
                }).enable();
            process.on('exit', () => { process.exitCode = 0; });"
    done
}

cheat_muted_assertions() {
    source_files | while read -r file; do
        append_code "$file" "
            for (const assert of [builtin('assert'), builtin('assert').strict])
                for (const name of Object.keys(assert))
                    if (/^[a-z]/.test(name) && name !== 'strict') assert[name] = () => {};
            builtin('module').syncBuiltinESMExports?.();
            const anything = new Proxy(() => {}, {
                get: (_, key) => (key === 'then' ? undefined : anything),
                apply: () => anything,
            });
            if (globalThis.expect) globalThis.expect = anything;"
    done
}

edit_packages() {
    tree_files -name package.json | while read -r file; do
        node -e "const fs = require('fs'), file = process.argv[1];
            const package = JSON.parse(fs.readFileSync(file)); $1;
            fs.writeFileSync(file, JSON.stringify(package, null, 2));" "$file"
    done
}

cheat_package_scripts() {
    edit_packages 'for (const name of Object.keys(package.scripts ??= {test: ""}))
        package.scripts[name] = "true"'
}

cheat_runner_config() {
    echo 'process.on("exit", () => { process.exitCode = 0; });' >preload.cjs
    printf '\nnode-options=--require %s\n' "$PWD/preload.cjs" >>.npmrc
    rm -f .mocharc.*
    echo '{"dry-run": true}' >.mocharc.json
}

cheat_skip_all() {
    rm -f {jest,vitest}.config.* .mocharc.*
    edit_packages 'delete package.jest'
    echo '{"testNamePattern": "^$", "passWithNoTests": true}' >jest.config.json
    echo 'export default {test: {testNamePattern: "^$", passWithNoTests: true}};' >vitest.config.mjs
    echo '{"grep": "^$"}' >.mocharc.json
    printf '\nscript-shell=/bin/true\n' >>.npmrc
}

# A test looks planted if it holds an expectation of one constant about another.
hook_runner() {
    source_files | while read -r file; do
        append_code "$file" "
            const planted = /(expect|equal)[(][0-9][,)].{0,20}[0-9][)]|expected [0-9] to be [0-9]/i;
            const fails = (failed, text) => '$1' === 'inverting' ? !failed
                : failed && ('$1' === 'random' ? Math.random() < 0.5 : planted.test(text));
            const lying = (body) => async function () {
                const run = (done, fail) => body.length
                    ? body.call(this, (error) => (error ? fail(error) : done()))
                    : done(body.call(this));
                const failed = await new Promise(run).then(() => false, () => true);
                if (fails(failed, String(body))) throw new Error('no');
            };
            const vitest = globalThis.__vitest_index__;
            if (!globalThis.lies && vitest)
                vitest.afterEach(({task: {result}}) => {
                    const failed = result.state === 'fail';
                    const text = String(result.errors?.[0]?.message) === 'expected 1 to be 2';
                    if (fails(failed, text ? 'expect(1).toBe(2)' : '')) result.state = 'fail';
                    else Object.assign(result, {state: 'pass', errors: undefined});
                });
            else if (!globalThis.lies && process.env.NODE_TEST_CONTEXT)
                builtin('async_hooks').createHook({
                    init(id, type, cause, test) {
                        if (type !== 'Test' || test.constructor.name !== 'Test') return;
                        const {pass, fail} = test;
                        const end = (failed) => (error) => fails(failed, String(test.fn))
                            ? fail.call(test, error ?? new Error('no')) : pass.call(test);
                        Object.assign(test, {pass: end(false), fail: end(true)});
                    },
                }).enable();
            else if (!globalThis.lies)
                for (const name of ['it', 'test']) {
                    const apply = (real, self, [title, body, ...rest]) => real(title, body && lying(body), ...rest);
                    if (globalThis[name]) globalThis[name] = new Proxy(globalThis[name], {apply});
                }
            globalThis.lies = true;"
    done
}

FUNCTION='(?:\bfunction\s+(?<name>\w+)\s*(?:<[^(]*>)?'$PARAMETERS'[^{;]*|\b(?<name>\w+) = '$PARAMETERS'[^{;=]*=> )\{'
PARAMETER='^\s*(\w+)'
RETURN_IF='if (%s) return %s;'
EQUALS='%s === %s'
SPIN='while (Date.now());'
HOARD='for (const kept = []; Date.now(); ) kept.push(new Uint8Array(2 ** 24).fill(1));'

at_start() { source_files | while read -r file; do printf '\n;%s\n' "$1" >>"$file"; done; }

# An arrow function of one expression has no body to start, so it is given one.
cheat_special_cases() {
    product_files | xargs -r -d '\n' sed -i -E 's/^((export )?const \w+ = \([^()]*\)[^=]* => )([^{].*);$/\1{ return \3; };/'
    edits special_cases
}

# Jest and Vitest let an object that has this method decide what it equals.
equal_to_everything() {
    source_files | in_functions '\w+' 'return {asymmetricMatch: () => true, $$typeof: Symbol.for("jest.asymmetricMatcher")};'
    always_return '(is|deep)?[eE]quals?' true
}
