// What the benchmark's files share.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A valid module of the corpus, with the rules under which it is valid.
typedef struct Sample {
    char *path, *target_env;
    bool scalar_layout;
    uint32_t *words;
    size_t word_count;
    char *text; // its disassembly
    size_t text_length;
} Sample;

typedef struct Samples {
    Sample *data;
    size_t count;
} Samples;

// One side of a job. Returns whether it could do the module.
typedef bool Work(const Sample *sample);

// ---- samples.c ----

typedef enum Collection { RealShaders, Darktable, COLLECTION_COUNT } Collection;

// Those whose path holds `match`.
Samples read_samples(const char *corpus, Collection collection, const char *match);

_Noreturn void die(const char *subject, const char *fault);
void *allocate(size_t size);

// ---- ours.c, peers.c ----

Work our_disassemble, our_assemble, our_validate, our_copy, our_optimize, our_msl, our_pipeline, our_kernels,
    our_cold_kernels;
Work peer_disassemble, peer_assemble, peer_validate, peer_copy, peer_optimize, peer_msl, peer_pipeline;

// ---- measure.c ----

typedef struct Trial {
    bool is_done;
    long kilobytes;      // by which the peak of resident memory grew
    long code_kilobytes; // the part of that which is pages of code and of constant tables
} Trial;

// Runs the work in a child process with its time and memory capped, where it may safely abort.
Trial try_apart(Work *work, const Sample *sample);

// The CPU time of one pass over the samples.
double seconds_for(Work *work, Samples samples);

// The mean CPU time of many runs on one module, one after another.
double latency_of(Work *work, const Sample *sample);

// ---- chart.c ----

typedef struct Bar {
    const char *job, *peer;
    double ratio;
} Bar;

// An SVG file.
void draw_chart(const char *path, const Bar *bars, size_t count);
