// Reading inputs and writing outputs.
#pragma once

#include "cli.h"

// "-" stands for standard input or output.
static inline bool is_standard_stream(const char *path) { return strcmp(path, "-") == 0; }

// ---- inputs.c ----

// Each returns false, having said why. The caller frees the data. Reading may stop once it is past `limit`, unless that
// is 0; an input has the limit of a module.
bool read_file(const Cli *cli, const char *path, uint64_t limit, smelt_input *input);
bool read_input(const Cli *cli, const char *path, smelt_input *input);

// How many bytes a byte-order mark takes at the start of a text.
size_t byte_order_mark_size(const char *text, size_t size);

typedef struct Inputs {
    smelt_input *list;
    size_t count;
} Inputs;

// As take_file, for a command that takes several. Reading needs at least one.
void take_input(Cli *cli, Inputs *inputs);
bool read_inputs(const Cli *cli, Inputs *inputs);
void release_inputs(Inputs *inputs);

// Visits a file, or each .spv file at any depth of a folder. Returns the worst of the exit statuses.
typedef int Visitor(const Cli *cli, const char *path, const void *user);
int visit_modules(const Cli *cli, const char *path, Visitor *visit, const void *user);

// ---- outputs.c ----

typedef struct Output {
    const char *path;
    const void *data;
    size_t size;
} Output;

// A file appears whole or not at all, and none does until all are written. Each returns an exit status.
int write_outputs(const Cli *cli, const Output *outputs, size_t count);
int write_output(const Cli *cli, const char *path, const void *data, size_t size);

// After printing to standard output by other means: whether all of it arrived, as an exit status.
static inline int finish_printing(const Cli *cli) { return write_output(cli, "-", NULL, 0); }

// Whether to write both would leave only one. Streams take all that they are given, and NULL is no file.
bool is_one_file(const Cli *cli, const char *path, const char *other);
