/* Moves the wall clock of each program that glibc loads. `python -m curator.harbor.clock` builds it.
 *
 * The kernel keeps the real time, so deadlines are moved back on their way in, and the times of
 * files written since the shift began are moved on their way out.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Found by its mark and filled in for each container. In seconds. */
static const volatile struct { char mark[16]; long offset, since; } shift = {"curator's shift"};

/* Or else the address sanitizer refuses to start behind another library. */
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

static time_t real_now(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    return now.tv_sec;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int failed = syscall(SYS_clock_gettime, clock, now);
    if (!failed && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE))
        now->tv_sec += shift.offset;
    return failed;
}

int gettimeofday(long *now, void *zone) {
    int failed = syscall(SYS_gettimeofday, now, zone);
    if (!failed && now) now[0] += shift.offset;
    return failed;
}

time_t time(time_t *copy) {
    time_t now = real_now() + shift.offset;
    return copy ? *copy = now : now;
}

int timespec_get(struct timespec *now, int base) {
    return clock_gettime(CLOCK_REALTIME, now) ? 0 : base;
}

/* No function below has more than five arguments, and all travel in integer registers. */
typedef int (*function)(long, long, long, long, long);

static function original(const char *name) {
    /* Before 2.36, dlsym gives the obsolete version of the functions on conditions. */
    void *found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return (function)(found ? found : dlsym(RTLD_NEXT, name));
}

#define WRAP(name, before, after)                                    \
    int shifted_##name(long, long, long, long, long) __asm__(#name); \
    int shifted_##name(long a, long b, long c, long d, long e) {     \
        static function next;                                        \
        if (!next) next = original(#name);                           \
        before;                                                      \
        int failed = next(a, b, c, d, e);                            \
        if (!failed) after;                                          \
        return failed;                                               \
    }

/* A deadline on the monotonic clock counts from boot, so it is far smaller than any date. */
static long real_deadline(long given, struct timespec *copy) {
    if (!given) return given;
    *copy = *(struct timespec *)given;
    if (copy->tv_sec > 500000000) copy->tv_sec -= shift.offset;
    return (long)copy;
}

#define WAITS(name, until) WRAP(name, struct timespec copy; until = real_deadline(until, &copy), {})
WAITS(clock_nanosleep, c)
WAITS(cnd_timedwait, c)
WAITS(mtx_timedlock, b)
WAITS(pthread_cond_clockwait, d)
WAITS(pthread_cond_timedwait, c)
WAITS(pthread_mutex_timedlock, b)
WAITS(pthread_rwlock_timedrdlock, b)
WAITS(pthread_rwlock_timedwrlock, b)
WAITS(pthread_timedjoin_np, c)
WAITS(sem_clockwait, c)
WAITS(sem_timedwait, b)

/* Older times stay, so that caches stay warm. So do those that a program set for itself. */
static void move_file_times(long facts, int first, int count) {
    for (int each = 0; each < count; each++) {
        long *seconds = (long *)(facts + first) + 2 * each;
        if (*seconds >= shift.since && *seconds <= real_now() + 1) *seconds += shift.offset;
    }
}

/* Where st_atim, st_mtim and st_ctim begin, on x86-64 and on AArch64 alike. */
#define STAT_TIMES 72
#define STATS(name, facts)                                  \
    WRAP(name, {}, move_file_times(facts, STAT_TIMES, 3))   \
    WRAP(name##64, {}, move_file_times(facts, STAT_TIMES, 3))
STATS(stat, b)
STATS(fstat, b)
STATS(lstat, b)
STATS(fstatat, c)
STATS(__xstat, c)
STATS(__fxstat, c)
STATS(__lxstat, c)
STATS(__fxstatat, d)
WRAP(statx, {}, move_file_times(e, __builtin_offsetof(struct statx, stx_atime), 4))
