// What every public function does: run a job, and hand over what it left as a result.
#pragma once

#include "base/files.h"
#include "base/text.h"

struct smelt_context {
    smelt_context_options settings;
    Job copies; // holds what the settings point to, or the error that they have
};

struct smelt_result {
    Job job;
    const void *data; // in job.kept, like all else that a result gives out
    size_t size;
    bool is_text;
    const char *messages;
    Text report;
    Strings dependencies;
    const struct smelt_module *module;
    const struct smelt_reflection *reflection;
    smelt_diagnostic last_words;
};

// Runs `work` as a job. It leaves its output in the result, and fails by failing the job.
smelt_result *api_call(const smelt_context *context, void (*work)(smelt_result *result, const void *arguments),
                       const void *arguments);

// ---- result.c ----

// The output must be in the job's kept arena.
void result_set_words(smelt_result *result, Words words);
void result_set_text(smelt_result *result, Text *text);
void result_drop_output(smelt_result *result);

// For output that is anywhere else. A terminator follows the copy, so that it may be text.
void result_copy_bytes(smelt_result *result, Bytes bytes);

// ---- arguments.c ----

// Copies a caller's struct, of whatever version, into one of this version. `theirs` may be NULL.
// Fails the job if it sets a field that this version does not know.
void api_read_struct(Job *job, void *ours, size_t size, const void *theirs);
#define READ_STRUCT(job, ours, theirs) api_read_struct(job, &(ours), sizeof(ours), theirs)

// Likewise for an input, whose name the job's diagnostics carry from here on.
smelt_input api_read_input(Job *job, const smelt_input *input);

// Comes before an input is read as SPIR-V or its assembly. Fails the job if it is too large.
void api_admit_module(Job *job, const smelt_input *input);

// Fails the job if `flags` has a bit above `last_known`.
void api_check_flags(Job *job, uint32_t flags, uint32_t last_known);
void api_check_reserved(Job *job, uint32_t field);

// Fails the job if the context, which may be NULL, was given options that make no sense.
void api_check_context(Job *job, const smelt_context *context);

// An item of the caller's array, whose structs may be of another version, and so of another size.
static inline const smelt_input *api_input_at(const smelt_input *inputs, size_t index) {
    return (const void *)((const char *)inputs + index * inputs->struct_size);
}
