// The pipeline.
#include "analysis/dot.h"
#include "analysis/reflect.h"
#include "api/compile_key.h"
#include "api/input.h"
#include "api/installed.h"
#include "api/link.h"
#include "api/metal.h"
#include "api/optimize.h"
#include "api/recheck.h"
#include "ir/copy.h"
#include "ir/store.h"
#include "kernel/drivers.h"
#include "validate/validate.h"

struct smelt_module {
    const Module *module;
    const char *name;
    smelt_validate_options rules;
};

typedef struct Arguments {
    const smelt_input *inputs;
    size_t input_count;
    const smelt_module *loaded;
    const smelt_compile_options *options;
    const smelt_validate_options *rules;
    bool only_checks; // whether it can be Metal
    bool only_links;
} Arguments;

static void emit_binary(smelt_result *result, const Module *module, const smelt_validate_options *rules) {
    Words words = ir_store(module, module->job->kept);
    uint32_t bound = words.data[HEADER_BOUND], limit = rules->max_id_bound ? rules->max_id_bound : DEFAULT_MAX_ID_BOUND;
    if (bound > limit) {
        job_fail_at(module->job, SMELT_LIMIT_EXCEEDED, (smelt_diagnostic){.flag = "--max-id-bound"},
                    "the output's id bound, %u, would be past the limit of %u", bound, limit);
    }
    result_set_words(result, words);
}

static void emit_text(smelt_result *result, const Module *module, void (*write)(Text *text, const Module *module)) {
    Text text = {.arena = module->job->kept};
    write(&text, module);
    result_set_text(result, &text);
}

static void emit(smelt_result *result, Module *module, const smelt_compile_options *options,
                 const smelt_validate_options *rules) {
    if (options->flags & SMELT_COMPILE_REFLECT && !is_for_metal(options)) {
        result->reflection = reflect_module(module).whole;
    }
    switch (options->emit) {
    case SMELT_EMIT_MSL: emit_metal(result, module, options); break;
    case SMELT_EMIT_METALLIB: emit_metallib(result, module, *options); break;
    case SMELT_EMIT_SPIRV: emit_binary(result, module, rules); break;
    case SMELT_EMIT_ASSEMBLY: emit_text(result, module, write_assembly); break;
    case SMELT_EMIT_DOT: emit_text(result, module, write_dot); break;
    default: job_fail(module->job, SMELT_INVALID_ARGUMENT, "unknown kind of output, %u", options->emit);
    }
}

static Module *load(Job *job, const smelt_input *input, smelt_validate_options rules,
                    const smelt_optimize_options *details) {
    smelt_input ours = api_read_input(job, input);
    if (asks_to_legalize(details)) rules.flags |= VALIDATE_TO_LEGALIZE;
    ValidationScope scope = details->flags & SMELT_OPTIMIZE_SKIP_VALIDATION ? ValidateCore : ValidateAll;
    return valid_module(job, &ours, rules, scope, !(details->flags & SMELT_OPTIMIZE_NO_REPAIR));
}

static void load_all(Job *job, const Arguments *arguments, Linking *linking, smelt_validate_options rules,
                     smelt_optimize_options details) {
    // Binding trusts the operands of OpenCL.std.
    if (linking->options.flags & SMELT_LINK_LIBCLC) details.flags &= ~(uint32_t)SMELT_OPTIMIZE_SKIP_VALIDATION;
    if (arguments->only_links) details.flags |= SMELT_OPTIMIZE_NO_REPAIR;
    if (!arguments->inputs || !arguments->input_count) job_fail(job, SMELT_INVALID_ARGUMENT, "there is no input");
    for (size_t i = 0; i < arguments->input_count; i++) {
        const smelt_input *input = api_input_at(arguments->inputs, i);
        smelt_input ours = api_read_input(job, input);
        linking_add(linking, linking_skips_validation(linking) ? input_module(job, &ours, &rules)
                                                               : load(job, input, rules, &details));
    }
}

static void run_pipeline(smelt_result *result, const Arguments *arguments, const smelt_compile_options *options) {
    Job *job = &result->job;
    smelt_optimize_options details = read_optimize_options(job, options->optimize);
    Linking linking = linking_begin(job, options->link, arguments->only_links);
    smelt_validate_options rules =
        arguments->loaded ? arguments->loaded->rules : read_validate_options(job, options->validate);
    if (asks_to_legalize(&details)) rules.flags &= ~(uint32_t)SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION;

    bool links = arguments->input_count != 1 || arguments->only_links || linking.options.flags & SMELT_LINK_LIBCLC;
    if (!links && pass_through(result, arguments->inputs, options, &details, rules)) return;
    if (arguments->loaded) {
        job->input_name = arguments->loaded->name;
        linking_add(&linking, ir_copy(job, arguments->loaded->module));
    } else {
        load_all(job, arguments, &linking, rules, details);
    }
    Module *module = linking_finish(&linking, options, &rules);
    if (!arguments->only_links) optimize_as_asked(result, module, options, &details, &rules);
    if (linking.has_library_code) forbid_contraction(module);
    if (!is_for_metal(options)) distinguish_function_names(module);
    if (!is_for_metal(options) && !arguments->only_links) separate_vector_steps(module);
    emit(result, module, options, &rules);
}

static void compile(smelt_result *result, const void *untyped) {
    const Arguments *arguments = untyped;
    Job *job = &result->job;
    smelt_compile_options options;
    READ_STRUCT(job, options, arguments->options);
    api_check_flags(job, options.flags, SMELT_COMPILE_REFLECT);
    if (arguments->only_checks) options.emit = SMELT_EMIT_MSL;

    CacheKey key;
    Bytes found;
    bool is_cached =
        !arguments->only_links && compile_key(job, arguments->inputs, arguments->input_count, &options, &key);
    if (is_cached && result_cache_find(arena_open(job), key, &found)) {
        result_copy_bytes(result, found);
        result->is_text = options.emit != SMELT_EMIT_SPIRV;
    } else {
        run_pipeline(result, arguments, &options);
        // An entry has no room for warnings.
        if (is_cached && !job->diagnostics.count)
            result_cache_store(arena_open(job), key, (Bytes){result->data, result->size});
    }
    if (arguments->only_checks) result_drop_output(result);
}

smelt_result *smelt_compile(const smelt_context *context, const smelt_input *inputs, size_t input_count,
                            const smelt_compile_options *options) {
    return api_call(context, compile, &(Arguments){.inputs = inputs, .input_count = input_count, .options = options});
}

smelt_result *smelt_link(const smelt_context *context, const smelt_input *inputs, size_t input_count,
                         const smelt_link_options *options, const smelt_validate_options *rules) {
    smelt_compile_options all = {.struct_size = sizeof all, .validate = rules, .link = options};
    return api_call(context, compile,
                    &(Arguments){.inputs = inputs, .input_count = input_count, .options = &all, .only_links = true});
}

smelt_result *smelt_msl_check(const smelt_context *context, const smelt_input *inputs, size_t input_count,
                              const smelt_compile_options *options) {
    return api_call(
        context, compile,
        &(Arguments){.inputs = inputs, .input_count = input_count, .options = options, .only_checks = true});
}

smelt_result *smelt_compile_module(const smelt_context *context, const smelt_module *module,
                                   const smelt_compile_options *options) {
    return api_call(context, compile, &(Arguments){.loaded = module, .options = options});
}

static void load_and_keep(smelt_result *result, const void *untyped) {
    const Arguments *arguments = untyped;
    Job *job = &result->job;
    smelt_validate_options rules = read_validate_options(job, arguments->rules);
    Module *module = load(job, arguments->inputs, rules, &(smelt_optimize_options){0});
    rules.target_env = job_keep(job, rules.target_env);
    smelt_module *loaded = NEW(job->kept, smelt_module);
    *loaded = (smelt_module){module, job_keep(job, job->input_name), rules};
    arena_absorb(job->kept, module->arena);
    result->module = loaded;
}

smelt_result *smelt_load(const smelt_context *context, const smelt_input *input,
                         const smelt_validate_options *options) {
    return api_call(context, load_and_keep, &(Arguments){.inputs = input, .rules = options});
}

const smelt_module *smelt_result_module(const smelt_result *result) { return result ? result->module : NULL; }
