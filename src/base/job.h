// A job is one call of the public API: its memory, its diagnostics, and the place to which a failure
// unwinds. Code below the API reports what is wrong and fails the job; it returns no error codes.
#pragma once

#include <setjmp.h>
#include <stdarg.h>

#include "base/vec.h"
#include "smelt/smelt.h"

struct Job {
    smelt_context_options settings; // with the defaults filled in
    smelt_status status;
    smelt_status forced_status; // unless SMELT_OK, what invalid input counts as
    const char *last_words;     // why the job unwound, when there may be no memory for a diagnostic
    bool is_past_memory_limit;
    const char *input_name; // given to the diagnostics that follow
    smelt_input suspect;    // the latest input that was taken for SPIR-V, to look at again if the job fails
    Arena *kept;            // outlives the call: the output and the diagnostics
    VEC(smelt_diagnostic) diagnostics;
    uint32_t error_count;

    Arena *arenas;
    Chunk *spare_chunks;
    uint64_t bytes_held;
    struct HeldFile *held_files; // see base/files.h
    jmp_buf unwind;
};

#define PAST_MEMORY_LIMIT "the work needs more memory than the limit allows"

// `given`, which may be NULL, with the defaults filled in.
smelt_context_options job_settings(const smelt_context_options *given);

// `settings` may be NULL. Allocates nothing.
void job_init(Job *job, const smelt_context_options *settings);

// Runs `work`, returning early if it fails the job.
smelt_status job_run(Job *job, void (*work)(Job *job, void *argument), void *argument);

void job_release(Job *job);

// A copy that outlives the call; NULL for NULL.
const char *job_keep(Job *job, const char *string);

// Adds a diagnostic, whose strings are copied. Past the cap on errors, fails the job with `status`.
void job_vreport(Job *job, smelt_status status, smelt_diagnostic where, const char *format, va_list arguments);
void job_report(Job *job, smelt_status status, smelt_diagnostic where, const char *format, ...) PRINTF_LIKE(4);

// Fails the job, with the status of its first error, if it has reported any.
void job_stop_on_error(Job *job);

// Each reports an error and fails the job. The second's has no place.
_Noreturn void job_fail_at(Job *job, smelt_status status, smelt_diagnostic where, const char *format, ...)
    PRINTF_LIKE(4);
_Noreturn void job_fail(Job *job, smelt_status status, const char *format, ...) PRINTF_LIKE(3);

// Fails the job without allocating. `message` must be static.
_Noreturn void job_unwind(Job *job, smelt_status status, const char *message);

static inline bool job_is_cancelled(const Job *job) {
    return job->settings.is_cancelled && job->settings.is_cancelled(job->settings.cancel_user);
}

static inline void job_stop_if_cancelled(Job *job) {
    if (job_is_cancelled(job)) job_unwind(job, SMELT_CANCELLED, "the call was cancelled");
}

// For each turn of a long loop that may allocate nothing. Allocation and each pass ask by themselves.
static inline void job_stop_at_times(Job *job, uint32_t turn) {
    enum { TURNS_BETWEEN_QUESTIONS = 4096 };
    if (turn % TURNS_BETWEEN_QUESTIONS == 0) job_stop_if_cancelled(job);
}

// For what cannot happen unless Smelt itself is at fault. Unlike assert, it stays in release builds.
#define JOB_ASSERT(job, condition) \
    ((condition) ? (void)0 : job_fail(job, SMELT_INTERNAL_ERROR, "fault in Smelt: %s expects %s", __func__, #condition))
