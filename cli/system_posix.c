#include "system.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined(__GLIBC__)
#include <malloc.h>
#endif

extern char **environ;

static void carry_on(int number) { (void)number; }

// A file past `ulimit -f` then fails as on a full disk. To ignore the signal would make other programs ignore it too.
void prepare_streams(void) { sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = carry_on}, NULL); }

void keep_freed_memory(void) {
#if defined(__GLIBC__)
    enum { MOST_KEPT = 32 << 20 };
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT);
    mallopt(M_MMAP_THRESHOLD, MOST_KEPT / 2);
#endif
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

uint32_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

const char *const *whole_environment(void) { return (const char *const *)environ; }

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : NULL;
}

// The XDG Base Directory Specification, which has relative paths ignored.
bool name_in_caches(char *path, size_t capacity, const char *name) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches == '/') return (size_t)snprintf(path, capacity, "%s/%s", caches, name) < capacity;
    return home && *home == '/' && (size_t)snprintf(path, capacity, "%s/.cache/%s", home, name) < capacity;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_program(const char *path, const char *name) { return strcmp(base_name(path), name) == 0; }

FileKind kind_of_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return FileAbsent;
    return S_ISREG(status.st_mode) ? FileRegular : S_ISDIR(status.st_mode) ? FileFolder : FileStream;
}

bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

char *real_path(const char *path) { return realpath(path, NULL); }

int64_t size_of_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

bool is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void make_folders_for(const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = *path ? strchr(path + 1, '/') : NULL; slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (size_of_file(folder) < 0) mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO);
    }
}

FILE *create_file(const char *path) { return fopen(path, "wbx"); }

bool move_file(const char *from, const char *to) { return rename(from, to) == 0; }

long process_id(void) { return getpid(); }

void catch_interrupts(void (*note)(int number)) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction old;
        if (sigaction(numbers[i], NULL, &old) != 0 || old.sa_handler == SIG_IGN) continue; // as under nohup
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART}, NULL);
    }
}

void die_of_interrupt(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

void sleep_forever(void) {
    for (;;) pause();
}
