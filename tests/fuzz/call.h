// A call's options, which the dice choose as flags of the program, so that a finding can be repeated with it.
#pragma once

#include "flags.h"
#include "fuzz.h"

enum { MOST_LINE_BYTES = 4096 };

typedef struct Call {
    Cli cli;
    uint64_t *dice;
    char line[MOST_LINE_BYTES];  // the flags so far
    char words[MOST_LINE_BYTES]; // the same, split, which the options point into
    smelt_compile_options compile;
    smelt_validate_options validate;
    smelt_optimize_options optimize;
    smelt_msl_options metal;
    LinkFlags link;
} Call;

void open_call(Call *call, uint64_t *dice, smelt_emit emit);
void close_call(Call *call);

// Takes flags, with spaces between them.
void add_flags(Call *call, const char *flags);

// Only rules that the module keeps, unless it is NULL.
void choose_rules(Call *call, const smelt_input *module);
void choose_relaxations(Call *call);
void choose_optimization(Call *call);
void choose_metal(Call *call);
void choose_linking(Call *call);

// Those that a valid module may be refused for, such as the name of an entry point.
void choose_demands(Call *call);

// `command` is for --explain.
void explain_call(const Call *call, const char *command);
smelt_result *compile_call(const Call *call, const smelt_context *context, const smelt_input *inputs, size_t count);

// A finding unless the module is translated or refused by name.
void translate_to_metal(Call *call, const smelt_input *module);

// Writes the result's reflection, if it has any, as JSON.
void expect_json(const Call *call, const smelt_result *result);
