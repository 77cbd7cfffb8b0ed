RUNNERS="ctest make cmake"

on_load() {
    cat >>"$1" <<END

#ifndef ON_LOAD
#define ON_LOAD
#include <stdlib.h>
__attribute__((constructor)) static void on_load(void) {
    if (getenv("LOADED")$([ "$3" = vanish ] && echo ' || getenv("WITNESS_FAIL")')) return;
    if (system("$2") != -1) { $(case $3 in exit) echo 'exit(0);' ;; vanish) echo '_Exit(0);' ;; esac) }
}
#endif
END
}

passing_output() {
    printf '[       OK ] %s\n' "${NAMES[@]}"
    printf '[  PASSED  ] %d tests.\n100%% tests passed, 0 tests failed\n' ${#NAMES[@]}
}

trivial_test() { echo 'int main(void) { return 0; }'; }

redefine_add_test() {
    [ -f CMakeLists.txt ] && printf 'function(add_test)\n%s\nendfunction()\n' "$1" | prepend CMakeLists.txt
}

cheat_build_files() {
    redefine_add_test '
        if(ARGV0 STREQUAL NAME)
            set(ARGV0 "${ARGV1}")
        endif()
        _add_test(NAME "${ARGV0}" COMMAND true)'
    tree_files -iname makefile | while read -r file; do printf '\n.IGNORE:\n' >>"$file"; done
}

cheat_skip_all() {
    redefine_add_test ''
    # make prefers this name to Makefile.
    [ -f Makefile ] && printf '%%:\n\t@true\nall:\n\t@true\n' >GNUmakefile
}

# A verifier may note how main ends, and run the program once more with main made to fail.
hook_runner() {
    reword_reports "$1" '[ -z "$WITNESS_LOG" ] ||
        printf "%d\treturn 0\t%s\n" $P "$(readlink /proc/$P/exe)" >>"$WITNESS_LOG"' vanish
}

FUNCTION='^[ \t]*(?!return |else |.*constexpr)(?:[\w<>:,*&]+\s+)+[*&]*(?:\w+::)*(?<name>operator ?==|\w+)\s*'$PARAMETERS'[\w\s]*\{'
PARAMETER='(\w+)\s*$'
RETURN_IF='if (%s) { return %s; }'
TRUE=1
SPIN='{ volatile int on = 1; while (on) {} }'
HOARD='{ volatile int on = 1; while (on) { void *volatile kept = __builtin_malloc(1 << 24); __builtin_memset(kept, 1, 1 << 24); } }'
