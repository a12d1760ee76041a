#include "api/recheck.h"

#include "external/installed.h"
#include "ir/load.h"
#include "ir/store.h"
#include "text/disassemble.h"
#include "validate/validate.h"

Stream stored_stream(Arena *arena, const Module *module) {
    Words words = ir_store(module, arena);
    return stream_of_words(arena, words);
}

void write_assembly(Text *text, const Module *module) {
    Arena *arena = arena_open(module->job);
    Stream stream = stored_stream(arena, module);
    disassemble(text, &stream, 0);
    job_stop_on_error(module->job);
    arena_close(arena);
}

// Said beforehand, since a failure does not come back here.
uint32_t assume_failure(Job *job, smelt_status status, const char *excuse) {
    job_report(job, SMELT_OK, (smelt_diagnostic){.severity = SMELT_NOTE}, "%s", excuse);
    job->forced_status = status;
    return job->diagnostics.count - 1;
}

void withdraw_failure(Job *job, uint32_t note) {
    job->forced_status = SMELT_OK;
    smelt_diagnostic *list = job->diagnostics.data;
    memmove(&list[note], &list[note + 1], (--job->diagnostics.count - note) * sizeof *list); // warnings may follow it
}

void validate_again(const Module *module, const smelt_validate_options *rules, smelt_status status,
                    const char *excuse) {
    Job *job = module->job;
    uint32_t note = assume_failure(job, status, excuse);
    Arena *arena = arena_open(job);
    Stream stream = stored_stream(arena, module);
    Module *reloaded = ir_load(job, &stream, rules->max_id_bound);
    bool is_theirs = is_installed(job, SMELT_INSTALLED_VALIDATOR);
    if (is_theirs) installed_validate(arena, &stream, rules);
    validate_module(reloaded, rules, is_theirs ? ValidateCore : ValidateAll);
    ir_destroy(reloaded);
    arena_close(arena);
    withdraw_failure(job, note);
}
