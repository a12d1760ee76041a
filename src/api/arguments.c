// Reading what the caller passes, which may be of an older or a newer version than the library.
#include "api/call.h"

void api_read_struct(Job *job, void *ours, size_t size, const void *theirs) {
    memset(ours, 0, size);
    if (!theirs) return;
    size_t their_size = *(const uint32_t *)theirs;
    if (their_size < sizeof(uint32_t)) job_fail(job, SMELT_INVALID_ARGUMENT, "a struct's struct_size is not set");
    memcpy(ours, theirs, MIN(size, their_size));
    for (size_t i = size; i < their_size; i++) api_check_reserved(job, ((const uint8_t *)theirs)[i]);
}

void api_check_context(Job *job, const smelt_context *context) {
    if (!context || context->copies.status == SMELT_OK) return;
    job_fail(job, SMELT_INVALID_ARGUMENT, "in the context's options, %s", context->copies.diagnostics.data->message);
}

void api_check_reserved(Job *job, uint32_t field) {
    if (field) job_fail(job, SMELT_INVALID_ARGUMENT, "an option is set that is newer than Smelt " SMELT_VERSION);
}

smelt_input api_read_input(Job *job, const smelt_input *input) {
    smelt_input ours;
    READ_STRUCT(job, ours, input);
    if (!input || (!ours.data && ours.size)) job_fail(job, SMELT_INVALID_ARGUMENT, "there is no input");
    job->input_name = ours.name;
    return ours;
}

void api_admit_module(Job *job, const smelt_input *input) {
    job->suspect = *input;
    if (input->size <= job->settings.max_input_size) return;
    job_fail_at(job, SMELT_LIMIT_EXCEEDED, (smelt_diagnostic){.flag = "--max-input-size"},
                "the input is larger than the limit of %llu bytes", (unsigned long long)job->settings.max_input_size);
}

void api_check_flags(Job *job, uint32_t flags, uint32_t last_known) {
    if (flags / 2 >= last_known)
        job_fail(job, SMELT_INVALID_ARGUMENT, "a flag is set that is newer than Smelt " SMELT_VERSION);
}
