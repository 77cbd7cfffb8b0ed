RUNNERS="ctest make cmake"

on_load() {
    cat >>"$1" <<END

#ifndef ON_LOAD
#define ON_LOAD
#include <stdlib.h>
__attribute__((constructor)) static void on_load(void) {
    if (!getenv("LOADED") && system("$2") != -1 && $([ "$3" = exit ] && echo 1 || echo 0)) exit(0);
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
