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

void result_set_words(smelt_result *result, Words words) {
    result->data = words.data;
    result->size = words.count * sizeof *words.data;
}

void result_set_text(smelt_result *result, Text *text) {
    result->data = text_string(text);
    result->size = text->length;
    result->is_text = true;
}

void result_copy_bytes(smelt_result *result, Bytes bytes) {
    result->data = arena_string(result->job.kept, bytes.data, bytes.size);
    result->size = bytes.size;
    result->is_text = false;
}

void result_drop_output(smelt_result *result) {
    result->data = NULL;
    result->size = 0;
    result->is_text = false;
}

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
    job_fail(job, SMELT_INVALID_ARGUMENT, "in the context's tools, %s", context->copies.diagnostics.data->message);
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
