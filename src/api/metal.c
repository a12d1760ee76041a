#include "api/metal.h"

#include "external/apple.h"
#include "msl/kernel/records.h"
#include "msl/msl.h"

void adapt_kernels_to_metal(Module *module, const smelt_compile_options *options) {
    smelt_msl_options metal;
    READ_STRUCT(module->job, metal, options->msl);
    msl_adapt_kernels(module, &metal);
}

void emit_metal(smelt_result *result, Module *module, const smelt_compile_options *options) {
    smelt_msl_options metal;
    READ_STRUCT(module->job, metal, options->msl);
    MslOutput output = msl_translate(module, &metal, options->flags);
    result_set_text(result, &output.text);
    result->reflection = output.reflection;
}

void emit_metallib(smelt_result *result, Module *module, smelt_compile_options options) {
    bool reflects = options.flags & SMELT_COMPILE_REFLECT;
    options.flags |= SMELT_COMPILE_REFLECT; // which says how to compile the source
    emit_metal(result, module, &options);
    Bytes source = {result->data, result->size};
    result_drop_output(result);
    result_copy_bytes(result, build_metallib(arena_open(module->job), source, result->reflection->metal));
    if (!reflects) result->reflection = NULL;
}

typedef struct Printed {
    const char *const *formats;
    size_t format_count;
    const void *buffer;
    size_t size;
} Printed;

static void decode_printf(smelt_result *result, const void *untyped) {
    const Printed *printed = untyped;
    if (!printed->buffer || (printed->format_count && !printed->formats))
        job_fail(&result->job, SMELT_INVALID_ARGUMENT, "there is no printf buffer, or no list of formats");
    Text text = {.arena = result->job.kept};
    decode_records(&text, printed->formats, printed->format_count, printed->buffer, printed->size);
    result_set_text(result, &text);
}

smelt_result *smelt_msl_decode_printf(const smelt_context *context, const char *const *formats, size_t format_count,
                                      const void *buffer, size_t size) {
    return api_call(context, decode_printf, &(Printed){formats, format_count, buffer, size});
}
