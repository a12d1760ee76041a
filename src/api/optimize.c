#include "api/optimize.h"

#include "api/inspect.h"
#include "api/installed.h"
#include "api/metal.h"
#include "api/recheck.h"
#include "validate/computed.h"
#include "validate/validate.h"

const char *smelt_pass_name(size_t index) { return optimizer_pass_name(index); }

const char *smelt_result_report(const smelt_result *result) {
    return result && result->report.length ? result->report.data : "";
}

static void check_pass_name(Job *job, const char *name) {
    Text known = {.arena = job->kept};
    for (size_t i = 0; name && smelt_pass_name(i); i++) {
        if (strcmp(name, smelt_pass_name(i)) == 0) return;
    }
    for (size_t i = 0; smelt_pass_name(i); i++) text_format(&known, "%s%s", i ? ", " : "", smelt_pass_name(i));
    job_fail(job, SMELT_INVALID_ARGUMENT, "there is no pass '%s'; there are %s", name ? name : "", text_string(&known));
}

smelt_optimize_options read_optimize_options(Job *job, const smelt_optimize_options *options) {
    smelt_optimize_options ours;
    READ_STRUCT(job, ours, options);
    api_check_flags(job, ours.flags, SMELT_OPTIMIZE_NO_REPAIR);
    if (ours.pass_count && !ours.passes) job_fail(job, SMELT_INVALID_ARGUMENT, "pass_count is set, but passes is not");
    for (size_t i = 0; i < ours.pass_count; i++) {
        if (!ours.passes[i] || !is_installed_pass(ours.passes[i])) check_pass_name(job, ours.passes[i]);
    }
    if (ours.print_after && strcmp(ours.print_after, "all") != 0) check_pass_name(job, ours.print_after);
    return ours;
}

static bool names_pass(const smelt_optimize_options *options, const char *name) {
    for (size_t i = 0; i < options->pass_count; i++) {
        if (strcmp(options->passes[i], name) == 0) return true;
    }
    return false;
}

bool names_installed_pass(const smelt_optimize_options *options) {
    for (size_t i = 0; i < options->pass_count; i++) {
        if (is_installed_pass(options->passes[i])) return true;
    }
    return false;
}

bool asks_to_legalize(const smelt_optimize_options *options) {
    return names_pass(options, "legalize-hlsl") || (options->flags & SMELT_OPTIMIZE_LEGALIZE_HLSL);
}

Strings choose_passes(Arena *arena, const smelt_compile_options *options, const smelt_optimize_options *details) {
    Strings names = {0};
    if (details->flags & SMELT_OPTIMIZE_STRIP_NONSEMANTIC) VEC_PUSH(arena, &names, "strip-nonsemantic");
    if (details->flags & SMELT_OPTIMIZE_STRIP_DEBUG) VEC_PUSH(arena, &names, "strip-debug");
    if (details->flags & SMELT_OPTIMIZE_LEGALIZE_HLSL) VEC_PUSH(arena, &names, "legalize-hlsl");
    switch (options->optimization) {
    case SMELT_OPTIMIZE_SPEED: VEC_PUSH(arena, &names, "speed"); break;
    case SMELT_OPTIMIZE_SIZE: VEC_PUSH(arena, &names, "size"); break;
    case SMELT_OPTIMIZE_NONE:
        if (options->specialization_count) VEC_PUSH(arena, &names, "constants");
        if (options->entry_point) VEC_PUSH(arena, &names, "dead-functions");
        break;
    default: job_fail(arena->job, SMELT_INVALID_ARGUMENT, "unknown level of optimization, %u", options->optimization);
    }
    for (size_t i = 0; i < details->pass_count; i++) VEC_PUSH(arena, &names, details->passes[i]);
    if (details->flags & SMELT_OPTIMIZE_TRIM_CAPABILITIES) VEC_PUSH(arena, &names, "trim-capabilities");
    return names;
}

uint32_t optimizer_flags(const smelt_compile_options *options, const smelt_optimize_options *details) {
    uint32_t flags = options->flags & SMELT_COMPILE_FAST_MATH ? OptimizeFastMath : 0;
    if (details->flags & SMELT_OPTIMIZE_PRESERVE_BINDINGS) flags |= OptimizeKeepBindings;
    if (details->flags & SMELT_OPTIMIZE_PRESERVE_INTERFACE) flags |= OptimizeKeepInterface;
    if (details->flags & SMELT_OPTIMIZE_PRESERVE_SPEC_CONSTANTS) flags |= OptimizeKeepSpecConstants;
    // What a Metal host binds must not depend on the level.
    if (is_for_metal(options)) flags |= OptimizeKeepBindings | OptimizeKeepSpecConstants;
    return flags;
}

// Each run of Smelt's passes, or of spirv-opt's, is one call.
static void run_passes(Module *module, Strings passes, const smelt_compile_options *options, uint32_t flags,
                       const Observer *observer, const smelt_validate_options *rules) {
    uint32_t own_flags =
        is_for_metal(options) ? OptimizeKeepNames | OptimizeKeepInterface | OptimizeKeepLayouts | OptimizeForMetal : 0;
    Arena *arena = module->arena;
    for (uint32_t first = 0, end = 0; first < passes.count; first = end) {
        while (end < passes.count && !installed_flag(arena, passes.data[end])) end++;
        optimize(module, &(OptimizeOptions){flags | own_flags, passes.data + first, end - first, observer});
        Strings theirs = {0};
        for (const char *flag; end < passes.count && (flag = installed_flag(arena, passes.data[end])); end++)
            VEC_PUSH(arena, &theirs, flag);
        if (!theirs.count) continue;
        if (is_for_metal(options)) keep_what_metal_binds(arena, &theirs);
        optimize_installed(module, theirs, flags, rules);
    }
}

void optimize_as_asked(smelt_result *result, Module *module, const smelt_compile_options *options,
                       const smelt_optimize_options *details, const smelt_validate_options *rules) {
    if (options->entry_point) keep_entry_point(module, options->entry_point);
    specialize(module, details->defaults, details->default_count, false);
    specialize(module, options->specializations, options->specialization_count, true);

    smelt_validate_options meanwhile = *rules;
    if (asks_to_legalize(details)) meanwhile.flags |= VALIDATE_TO_LEGALIZE;
    Strings passes = choose_passes(module->arena, options, details);
    bool has_unseen_values = passes.count && !is_for_metal(options) && computes_restricted_operands(module);
    const Observer *observer = inspection_begin(result, module, details, &meanwhile);
    run_passes(module, passes, options, optimizer_flags(options, details), observer, &meanwhile);
    inspection_end(observer);

    if (details->flags & SMELT_OPTIMIZE_SKIP_VALIDATION) return;
    if (asks_to_legalize(details))
        validate_again(module, rules, SMELT_UNSUPPORTED, "legalization could not mend what follows");
    else if (options->specialization_count || details->default_count || names_pass(details, "freeze")) {
        validate_again(module, rules, SMELT_INVALID_INPUT,
                       "what follows is wrong once the constants have these values");
    } else if (has_unseen_values) {
        validate_again(module, rules, SMELT_INVALID_INPUT, "what follows is wrong once its operands are computed");
    }
}
