/* Preloaded while tests run. It notes how the main function of each of the project's programs
 * ends, since the exit status alone is set by whichever code calls _exit first.
 *
 * Lines of $WITNESS_LOG are: process id, event, program. With $WITNESS_FAIL set, main is not run,
 * and the program fails instead.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int (*Main)(int, char **, char **);
typedef int (*Start)(Main, int, char **, void *, void *, void *, void *);

static Main real_main;
static void (*false_assertion)(void);
static char program[PATH_MAX], log_path[PATH_MAX];
static pid_t watched;

static void note(const char *event, int status) {
    if (getpid() != watched) return;
    int log = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log < 0) return;
    dprintf(log, "%d\t%s %d\t%s\n", (int)watched, event, status & 255, program);
    close(log);
}

/* A test's source hands over assert(0), as compiled with the project's headers. */
void witness_assertion(void (*function)(void)) { false_assertion = function; }

static int watched_main(int count, char **words, char **variables) {
    if (getenv("WITNESS_FAIL")) {
        if (false_assertion) {
            false_assertion();
            note("muted", 0);
        }
        return 1;
    }
    int status = real_main(count, words, variables);
    note("return", status);
    watched = 0;
    return status;
}

/* These count the machine's processors, and not those that a program may run on. */
long sysconf(int name) {
    if (name == _SC_NPROCESSORS_ONLN && getenv("ONE_CORE")) return 1;
    return __sysconf(name);
}

int get_nprocs(void) { return sysconf(_SC_NPROCESSORS_ONLN); }

void exit(int status) {
    note("exit", status);
    watched = 0;
    ((void (*)(int))dlsym(RTLD_NEXT, "exit"))(status);
    _exit(status);
}

int __libc_start_main(Main main, int count, char **words, void *a, void *b, void *c, void *d) {
    const char *log = getenv("WITNESS_LOG");
    if (log && readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        (!strncmp(program, "/app/", 5) || !strncmp(program, "/opt/env/build/", 15))) {
        snprintf(log_path, sizeof log_path, "%s", log);
        watched = getpid();
        note("killed", 0); /* Stands unless a later line says better. */
        real_main = main;
        main = watched_main;
    }
    return ((Start)dlsym(RTLD_NEXT, "__libc_start_main"))(main, count, words, a, b, c, d);
}
