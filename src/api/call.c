#include "api/call.h"

#include "api/messages.h"
#include "binary/damage.h"
#include "binary/foreign.h"

typedef struct Call {
    const smelt_context *context;
    smelt_result *result;
    void (*work)(smelt_result *result, const void *arguments);
    const void *arguments;
} Call;

static void run_work(Job *job, void *argument) {
    const Call *call = argument;
    api_check_context(job, call->context);
    call->work(call->result, call->arguments);
    job_stop_on_error(job);
}

// Where a common accident is the cause, its name takes the place of the errors that follow from it.
static void name_accident(Job *job, void *unused) {
    (void)unused;
    Arena *arena = arena_open(job);
    Bytes bytes = {job->suspect.data, job->suspect.size};
    const char *cause = describe_damage(arena, bytes);
    if (!cause) cause = describe_foreign_file(arena, bytes, job->suspect.name);
    if (!cause) return;
    job->diagnostics.count = job->error_count = 0;
    job->last_words = NULL;
    job->input_name = job->suspect.name;
    job_report(job, SMELT_INVALID_INPUT, (smelt_diagnostic){0}, "%s", cause);
}

static smelt_diagnostic last_words_of(const Job *job) {
    bool is_limit = job->is_past_memory_limit && job->status == SMELT_LIMIT_EXCEEDED;
    return (smelt_diagnostic){.message = job->last_words, .flag = is_limit ? "--max-memory" : NULL};
}

static void write_messages(Job *job, void *argument) {
    smelt_result *result = argument;
    for (uint32_t i = 0; i < job->diagnostics.count; i++) make_printable(job->kept, &job->diagnostics.data[i]);
    Text text = {.arena = job->kept};
    for (size_t i = 0; i < smelt_result_diagnostic_count(result); i++) {
        write_diagnostic(&text, smelt_result_diagnostic(result, i));
    }
    result->messages = text_string(&text);
}

// With no memory to write them out, the diagnostics give way to the reason for that.
static void keep_only_last_words(smelt_result *result) {
    bool is_limit = result->job.status == SMELT_LIMIT_EXCEEDED;
    result->job.diagnostics.count = 0;
    result->last_words = last_words_of(&result->job);
    result->messages =
        is_limit ? "error: " PAST_MEMORY_LIMIT "\n  allowed by --max-memory\n" : "error: out of memory\n";
}

static void settle(smelt_result *result) {
    Job *job = &result->job;
    result->last_words = last_words_of(job);
    result->messages = smelt_result_diagnostic_count(result) ? NULL : "";
    if (!result->messages) job_run(job, write_messages, result);
    if (!result->messages) keep_only_last_words(result);
    if (job->status == SMELT_OK) return;
    if (job->status != SMELT_INVALID_INPUT) result_drop_output(result); // the disassembler's text up to a fault stays
    result->module = NULL;
}

smelt_result *api_call(const smelt_context *context, void (*work)(smelt_result *result, const void *arguments),
                       const void *arguments) {
    smelt_context_options settings = job_settings(context ? &context->settings : NULL);
    smelt_result *result = settings.allocator.reallocate(settings.allocator.user, NULL, 0, sizeof *result);
    if (!result) return NULL;
    *result = (smelt_result){0};
    Job *job = &result->job;
    job_init(job, &settings);
    job_run(job, run_work, &(Call){context, result, work, arguments});
    if (job->status == SMELT_INVALID_INPUT && job->suspect.size) job_run(job, name_accident, NULL);
    if (result->report.length) result->report.data[result->report.length] = '\0';
    job->input_name = NULL; // the caller's
    job->settings.is_cancelled = NULL;
    arena_close_all(job, job->kept);
    settle(result);
    return result;
}
