// Filling a result, and handing its parts out.
#include "api/call.h"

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

smelt_status smelt_result_status(const smelt_result *result) {
    return result ? result->job.status : SMELT_OUT_OF_MEMORY;
}
const void *smelt_result_data(const smelt_result *result) { return result ? result->data : NULL; }
size_t smelt_result_size(const smelt_result *result) { return result ? result->size : 0; }
const char *smelt_result_text(const smelt_result *result) { return result && result->is_text ? result->data : ""; }
const char *smelt_result_messages(const smelt_result *result) {
    return result ? result->messages : "error: out of memory\n";
}

size_t smelt_result_diagnostic_count(const smelt_result *result) {
    return result ? (size_t)result->job.diagnostics.count + (result->last_words.message != NULL) : 0;
}

const smelt_diagnostic *smelt_result_diagnostic(const smelt_result *result, size_t index) {
    if (index >= smelt_result_diagnostic_count(result)) return NULL;
    return index < result->job.diagnostics.count ? &result->job.diagnostics.data[index] : &result->last_words;
}

void smelt_result_destroy(smelt_result *result) {
    if (!result) return;
    smelt_allocator allocator = result->job.settings.allocator;
    job_release(&result->job);
    allocator.reallocate(allocator.user, result, sizeof *result, 0);
}
