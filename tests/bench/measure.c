// Time and memory.
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

enum { MOST_SECONDS = 120, MOST_GIGABYTES = 6 };

static long kilobytes_of(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) die("/proc/self/status", strerror(errno));
    long kilobytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);) {
        if (strncmp(line, field, strlen(field)) == 0) kilobytes = strtol(strchr(line, ':') + 1, NULL, 10);
    }
    fclose(status);
    return kilobytes;
}

static void cap(int resource, rlim_t most) { setrlimit(resource, &(struct rlimit){most, most}); }

static _Noreturn void run_child(Work *work, const Sample *sample, int channel) {
    close(STDERR_FILENO);
    cap(RLIMIT_CORE, 0);
    cap(RLIMIT_CPU, MOST_SECONDS);
    cap(RLIMIT_DATA, (rlim_t)MOST_GIGABYTES << 30);
    kilobytes_of("VmRSS:"); // a new process has no code resident, and what measuring runs is not the work's
    long before = kilobytes_of("VmRSS:"), mapped_before = kilobytes_of("RssFile:");
    Trial trial = {.is_done = work(sample)};
    trial.kilobytes = kilobytes_of("VmHWM:") - before;
    trial.code_kilobytes = kilobytes_of("RssFile:") - mapped_before;
    _exit(write(channel, &trial, sizeof trial) != sizeof trial);
}

Trial try_apart(Work *work, const Sample *sample) {
    malloc_trim(0); // or the work would reuse, uncounted, pages that this process has freed
    int channel[2];
    pid_t child = pipe(channel) == 0 ? fork() : -1;
    if (child < 0) die("fork", strerror(errno));
    if (child == 0) run_child(work, sample, channel[1]);
    close(channel[1]);
    Trial trial;
    if (read(channel[0], &trial, sizeof trial) != sizeof trial) trial = (Trial){0};
    close(channel[0]);
    waitpid(child, NULL, 0);
    return trial;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double seconds_for(Work *work, Samples samples) {
    double start = cpu_seconds();
    for (size_t i = 0; i < samples.count; i++) {
        if (!work(&samples.data[i])) die(samples.data[i].path, "it failed when it was timed, and not before");
    }
    return cpu_seconds() - start;
}

double latency_of(Work *work, const Sample *sample) {
    enum { RUNS = 200 };
    Sample copies[RUNS];
    for (size_t i = 0; i < RUNS; i++) copies[i] = *sample;
    return seconds_for(work, (Samples){copies, RUNS}) / RUNS;
}
