// Smelt's speed and memory beside the peers': in one process, on one thread, in CPU time.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const char help[] =
    "Usage: smelt-bench CORPUS [--rounds N] [--match TEXT] [--alone] [--chart FILE] [JOB...]\n\n"
    "Times each job on the valid modules of CORPUS/real, or of darktable, that both sides can do, and exits 1 if one misses its target.\n\n"
    "  --rounds N    each side's time is the best of N passes; default 3\n"
    "  --match TEXT  only the modules whose path holds TEXT\n"
    "  --alone       run no peer and start no process, for a profiler\n"
    "  --chart FILE  draw the ratios as SVG\n\n"
    "Jobs (default: all):\n";

typedef struct Job {
    const char *name, *summary;
    Work *ours, *theirs;
    double target; // how many times as fast Smelt must be; 0 for no target
    Collection collection;
    const char *label, *peer; // in the chart; NULL to be left out
} Job;

// On real shaders, a peer must take so many times Smelt's memory. Latency is that of the one nearest to this size.
enum { MEMORY_TARGET = 5, SMALL_BYTES = 1024 };

static const Job jobs[] = {
    {"dis", "disassemble with friendly names", our_disassemble, peer_disassemble, 8, RealShaders, "disassemble",
     "spirv-dis"},
    {"as", "assemble that text", our_assemble, peer_assemble, 8, RealShaders, "assemble", "spirv-as"},
    {"val", "load and validate", our_validate, peer_validate, 12, RealShaders, "validate", "spirv-val"},
    {"copy", "load, validate and store, beside spirv-opt with no passes", our_copy, peer_copy, 0, RealShaders, NULL,
     NULL},
    {"opt", "validate and -O", our_optimize, peer_optimize, 25, RealShaders, "validate and -O", "spirv-opt"},
    {"msl", "load, validate and MSL, beside SPIRV-Cross alone", our_msl, peer_msl, 5, RealShaders, "validate and MSL",
     "SPIRV-Cross alone"},
    {"pipeline", "validate, -O and MSL, beside SPIRV-Tools and then SPIRV-Cross", our_pipeline, peer_pipeline, 25,
     RealShaders, "validate, -O and MSL", "spirv-opt, then SPIRV-Cross"},
    {"kernels", "darktable: validate, libclc, -O and MSL, beside spirv-opt -O alone", our_kernels, peer_optimize, 10,
     Darktable, "OpenCL kernels to MSL", "spirv-opt alone"},
    {"cold", "the same with no cache, so that libclc is unpacked for each module", our_cold_kernels, peer_optimize, 0,
     Darktable, NULL, NULL},
};

enum { JOB_COUNT = sizeof jobs / sizeof *jobs };

typedef struct Options {
    const char *corpus, *match, *chart;
    long rounds;
    bool is_alone, has_choice, is_chosen[JOB_COUNT];
} Options;

// What a job is timed on.
typedef struct Field {
    Samples samples;
    size_t our_refusals; // of modules that the peer does
    Trial ours, theirs;  // of the module that takes the most
} Field;

static _Noreturn void fail_with_help(void) {
    fputs(help, stderr);
    for (size_t i = 0; i < JOB_COUNT; i++) fprintf(stderr, "  %-9s %s\n", jobs[i].name, jobs[i].summary);
    exit(2);
}

static void choose_job(Options *options, const char *name) {
    size_t index = 0;
    while (index < JOB_COUNT && strcmp(name, jobs[index].name) != 0) index++;
    if (index == JOB_COUNT) fail_with_help();
    options->has_choice = options->is_chosen[index] = true;
}

static Options read_options(char **argument) {
    Options options = {.corpus = *argument++, .match = "", .rounds = 3};
    if (!options.corpus || options.corpus[0] == '-') fail_with_help();
    for (; *argument; argument++) {
        if (strcmp(*argument, "--alone") == 0) options.is_alone = true;
        else if (strcmp(*argument, "--match") == 0 && argument[1]) options.match = *++argument;
        else if (strcmp(*argument, "--chart") == 0 && argument[1]) options.chart = *++argument;
        else if (strcmp(*argument, "--rounds") == 0 && argument[1]) options.rounds = strtol(*++argument, NULL, 10);
        else choose_job(&options, *argument);
    }
    if (options.rounds < 1 || (options.chart && options.is_alone)) fail_with_help();
    for (size_t i = 0; i < JOB_COUNT; i++) options.is_chosen[i] |= !options.has_choice;
    return options;
}

static Field find_field(const Job *job, Samples all, bool is_alone) {
    Field field = {.samples.data = allocate(all.count * sizeof(Sample))};
    for (const Sample *sample = all.data; sample < all.data + all.count; sample++) {
        Trial theirs = is_alone ? (Trial){.is_done = true} : try_apart(job->theirs, sample);
        if (!theirs.is_done) continue;
        Trial ours = is_alone ? (Trial){.is_done = job->ours(sample)} : try_apart(job->ours, sample);
        field.our_refusals += !ours.is_done;
        if (!ours.is_done) continue;
        field.samples.data[field.samples.count++] = *sample;
        if (ours.kilobytes > field.ours.kilobytes) field.ours = ours;
        if (theirs.kilobytes > field.theirs.kilobytes) field.theirs = theirs;
    }
    return field;
}

// Prints the job's row, and returns how many times as fast Smelt is; 0 if that is not known. Speeds count the binary's
// bytes in every job.
static double time_job(const Job *job, const Field *field, const Options *options) {
    printf("%-9s %7zu %7zu", job->name, field->samples.count, field->our_refusals);
    if (!field->samples.count) {
        puts("  nothing to time");
        return 0;
    }
    double megabytes = 0, ours = INFINITY, theirs = options->is_alone ? 0 : INFINITY;
    for (size_t i = 0; i < field->samples.count; i++) megabytes += (double)field->samples.data[i].word_count * 4e-6;
    for (long round = 0; round < options->rounds; round++) {
        ours = fmin(ours, seconds_for(job->ours, field->samples));
        if (!options->is_alone) theirs = fmin(theirs, seconds_for(job->theirs, field->samples));
    }
    printf(" %8.1f %7.1f", ours * 1e3, megabytes / ours);
    if (!options->is_alone) printf(" %9.1f %6.1fx", megabytes / theirs, theirs / ours);
    if (!options->is_alone && job->target > 0)
        printf(" %5.0fx %s", job->target, theirs / ours >= job->target ? "ok" : "MISSED");
    putchar('\n');
    fflush(stdout);
    return theirs / ours;
}

static long distance_from_small(const Sample *sample) {
    return labs((long)(sample->word_count * sizeof(uint32_t)) - SMALL_BYTES);
}

static void print_latency(const Job *job, Samples samples, long rounds) {
    const Sample *small = samples.data;
    for (size_t i = 1; i < samples.count; i++) {
        if (distance_from_small(&samples.data[i]) < distance_from_small(small)) small = &samples.data[i];
    }
    double ours = INFINITY, theirs = INFINITY;
    for (long round = 0; round < rounds; round++) {
        ours = fmin(ours, latency_of(job->ours, small));
        theirs = fmin(theirs, latency_of(job->theirs, small));
    }
    printf(" %7zu %7.1f %8.1f %6.1fx", small->word_count * sizeof(uint32_t), ours * 1e6, theirs * 1e6, theirs / ours);
}

// Prints the job's row of memory and latency, and returns whether it meets the target for the first.
static bool weigh_job(const Job *job, const Field *field, const Options *options) {
    bool has_target = job->collection == RealShaders && job->target > 0;
    bool is_met = !has_target || field->ours.kilobytes * MEMORY_TARGET <= field->theirs.kilobytes;
    printf("%-9s %7.1f %5.1f %9.1f %5.1f %6.1fx", job->name, (double)field->ours.kilobytes / 1024,
           (double)field->ours.code_kilobytes / 1024, (double)field->theirs.kilobytes / 1024,
           (double)field->theirs.code_kilobytes / 1024,
           (double)field->theirs.kilobytes / (double)field->ours.kilobytes);
    if (has_target) {
        printf(" %5dx %-6s", MEMORY_TARGET, is_met ? "ok" : "MISSED");
        print_latency(job, field->samples, options->rounds);
    }
    putchar('\n');
    return is_met;
}

static bool run_jobs(const Field *fields, const Options *options) {
    printf("job       modules refused       ms    MB/s%s\n", options->is_alone ? "" : " peer MB/s   speed target");
    Bar bars[JOB_COUNT];
    size_t bar_count = 0;
    bool is_met = true;
    for (size_t i = 0; i < JOB_COUNT; i++) {
        if (!options->is_chosen[i]) continue;
        double ratio = time_job(&jobs[i], &fields[i], options);
        is_met &= fields[i].samples.count && (options->is_alone || ratio >= jobs[i].target);
        if (jobs[i].label && ratio > 0) bars[bar_count++] = (Bar){jobs[i].label, jobs[i].peer, ratio};
    }
    if (options->is_alone) return is_met;
    if (options->chart) draw_chart(options->chart, bars, bar_count);
    puts("\njob       peak MB  code peer peak  code smaller target          bytes      us  peer us   speed");
    for (size_t i = 0; i < JOB_COUNT; i++) {
        if (options->is_chosen[i] && fields[i].samples.count) is_met &= weigh_job(&jobs[i], &fields[i], options);
    }
    return is_met;
}

int main(int count, char **arguments) {
    Options options = read_options(arguments + (count > 0));
    Samples samples[COLLECTION_COUNT];
    for (Collection i = 0; i < COLLECTION_COUNT; i++) samples[i] = read_samples(options.corpus, i, options.match);
    if (!samples[RealShaders].count && !samples[Darktable].count) die(options.corpus, "no valid module matches");
    // All memory is measured before any timing leaves free pages in the heap for a child to reuse.
    Field fields[JOB_COUNT] = {0};
    for (size_t i = 0; i < JOB_COUNT; i++) {
        options.is_chosen[i] &= samples[jobs[i].collection].count > 0;
        if (options.is_chosen[i]) fields[i] = find_field(&jobs[i], samples[jobs[i].collection], options.is_alone);
    }
    return !run_jobs(fields, &options);
}
