// The parts of `smelt compile`.
#pragma once

#include "flags.h"

// What the flags ask for. It does not change once work has begun, so threads share it.
typedef struct Request {
    smelt_compile_options options;
    smelt_validate_options rules;
    smelt_optimize_options details;
    smelt_msl_options metal;
    LinkFlags linking;
    SourceFlags sources;
    const char *extension; // of the outputs
    bool only_checks, makes_rules;
} Request;

// One output, and what it is made of.
typedef struct Unit {
    Inputs inputs;
    const char *output, *reflection, *depfile, *symbol; // each may be NULL
    Buffer rule;                                        // for a depfile, if the request makes them
} Unit;

// ---- translate.c ----

// Returns an exit status.
int translate(const Cli *cli, const Request *request, Unit *unit);

// ---- depfile.c ----

// Gives the unit its rule, in Make's syntax. Returns an exit status, since that cannot hold every name.
int make_rule(const Cli *cli, Unit *unit, Names dependencies);

// ---- batch.c ----

// Each of `whole`'s inputs on its own. Its output and its reflection are folders, its symbol is a prefix, and its
// depfile has the rules of all.
int run_batch(const Cli *cli, const Request *request, const Unit *whole, uint32_t thread_count);
