#include "base/job.h"

#include <fenv.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/text.h"

static void *system_reallocate(void *user, void *memory, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

smelt_context_options job_settings(const smelt_context_options *given) {
    smelt_context_options settings = given ? *given : (smelt_context_options){0};
    if (!settings.allocator.reallocate) settings.allocator.reallocate = system_reallocate;
    if (!settings.max_diagnostics) settings.max_diagnostics = 50;
    if (!settings.max_memory) settings.max_memory = (uint64_t)8 << 30;
    if (!settings.max_input_size) settings.max_input_size = UINT64_MAX; // each reader has a limit of its own
    if (!settings.max_type_depth) settings.max_type_depth = UINT16_MAX;
    return settings;
}

void job_init(Job *job, const smelt_context_options *settings) { *job = (Job){.settings = job_settings(settings)}; }

smelt_status job_run(Job *job, void (*work)(Job *job, void *argument), void *argument) {
    // The caller may flush subnormals, round otherwise or trap, and numbers must be read and folded all the same.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    if (setjmp(job->unwind) == 0) {
        if (!job->kept) job->kept = arena_open(job);
        work(job, argument);
    }
    files_release_all(job);
    fesetenv(&callers);
    return job->status;
}

void job_release(Job *job) {
    arena_close_all(job, NULL);
    job->kept = NULL;
}

const char *job_keep(Job *job, const char *string) {
    return string ? arena_string(job->kept, string, strlen(string)) : NULL;
}

static smelt_status counted_as(const Job *job, smelt_status status) {
    return status == SMELT_INVALID_INPUT && job->forced_status ? job->forced_status : status;
}

void job_vreport(Job *job, smelt_status status, smelt_diagnostic where, const char *format, va_list arguments) {
    bool is_error = where.severity == SMELT_ERROR;
    if (is_error && job->error_count == job->settings.max_diagnostics) {
        job_unwind(job, job->status, "too many errors; the rest are not shown");
    }
    Text message = {.arena = job->kept};
    text_vformat(&message, format, arguments);
    where.message = text_string(&message);
    where.input = job_keep(job, job->input_name);
    where.file = job_keep(job, where.file);
    where.instruction = job_keep(job, where.instruction);
    where.rule = job_keep(job, where.rule);
    where.flag = job_keep(job, where.flag);
    VEC_PUSH(job->kept, &job->diagnostics, where);
    if (is_error && job->error_count++ == 0) job->status = counted_as(job, status);
}

void job_report(Job *job, smelt_status status, smelt_diagnostic where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job_vreport(job, status, where, format, arguments);
    va_end(arguments);
}

void job_stop_on_error(Job *job) {
    if (job->error_count) job_unwind(job, job->status, NULL);
}

void job_fail_at(Job *job, smelt_status status, smelt_diagnostic where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job_vreport(job, status, where, format, arguments);
    va_end(arguments);
    job_unwind(job, status, NULL);
}

void job_fail(Job *job, smelt_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job_vreport(job, status, (smelt_diagnostic){0}, format, arguments);
    va_end(arguments);
    job_unwind(job, status, NULL);
}

void job_unwind(Job *job, smelt_status status, const char *message) {
    job->status = counted_as(job, status);
    job->last_words = message;
    longjmp(job->unwind, 1);
}
