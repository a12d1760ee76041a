#include "api/installed.h"

#include "api/input.h"
#include "api/inspect.h"
#include "api/optimize.h"
#include "api/recheck.h"
#include "ir/load.h"
#include "opt/optimize.h"

// What the levels and the flags of smelt_optimize_options stand for.
static const struct {
    const char *pass, *flag;
} stages[] = {
    {"speed", "-O"},
    {"size", "-Os"},
    {"legalize-hlsl", "--legalize-hlsl"},
    {"strip-debug", "--strip-debug"},
    {"strip-nonsemantic", "--strip-nonsemantic"},
    {"trim-capabilities", "--trim-capabilities"},
};

bool is_installed_pass(const char *name) { return begins_with(name, SMELT_INSTALLED_PASS); }

const char *installed_flag(Arena *arena, const char *pass) {
    if (is_installed_pass(pass)) {
        pass += strlen(SMELT_INSTALLED_PASS);
        return *pass == '-' ? pass : arena_format(arena, "--%s", pass);
    }
    for (size_t i = 0; is_installed(arena->job, SMELT_INSTALLED_OPTIMIZER) && i < COUNT_OF(stages); i++) {
        if (strcmp(pass, stages[i].pass) == 0) return stages[i].flag;
    }
    return NULL;
}

void keep_what_metal_binds(Arena *arena, Strings *flags) {
    for (uint32_t i = 0; i < flags->count; i++) {
        if (strcmp(flags->data[i], "-Os") == 0) flags->data[i] = "-O"; // -Os removes members
    }
    if (installed_optimizer_has(arena, "--preserve-interface")) VEC_PUSH(arena, flags, "--preserve-interface");
}

static Stream run_optimizer(Arena *arena, const Stream *module, Strings passes, uint32_t keeps,
                            const smelt_validate_options *rules) {
    Strings flags = {0};
    if (keeps & OptimizeKeepBindings) VEC_PUSH(arena, &flags, "--preserve-bindings");
    if (keeps & OptimizeKeepInterface) VEC_PUSH(arena, &flags, "--preserve-interface");
    if (keeps & OptimizeKeepSpecConstants) VEC_PUSH(arena, &flags, "--preserve-spec-constants");
    append_strings(arena, &flags, passes);
    return installed_optimize(arena, module, flags, rules);
}

void optimize_installed(Module *module, Strings flags, uint32_t keeps, const smelt_validate_options *rules) {
    Job *job = module->job;
    Arena *arena = arena_open(job);
    Stream before = stored_stream(arena, module), after = run_optimizer(arena, &before, flags, keeps, rules);
    uint32_t note =
        assume_failure(job, SMELT_SYSTEM_ERROR, "what follows is wrong with the module that spirv-opt made");
    Module *optimized = ir_load(job, &after, rules->max_id_bound);
    validate_module(optimized, rules, ValidateCore);
    withdraw_failure(job, note);
    *module = *optimized;
    arena_close(arena);
}

static bool has_work_of_its_own(const Job *job, const smelt_compile_options *options,
                                const smelt_optimize_options *details) {
    bool validates =
        !(details->flags & SMELT_OPTIMIZE_SKIP_VALIDATION) && !is_installed(job, SMELT_INSTALLED_VALIDATOR);
    return validates || !is_installed(job, SMELT_INSTALLED_OPTIMIZER) || options->emit != SMELT_EMIT_SPIRV ||
           options->flags & SMELT_COMPILE_REFLECT || options->entry_point || options->specialization_count ||
           details->default_count || asks_to_inspect(details);
}

bool pass_through(smelt_result *result, const smelt_input *input, const smelt_compile_options *options,
                  const smelt_optimize_options *details, smelt_validate_options rules) {
    Job *job = &result->job;
    if (has_work_of_its_own(job, options, details)) return false;
    Arena *arena = arena_open(job);
    Strings flags = choose_passes(arena, options, details);
    for (uint32_t i = 0; i < flags.count; i++) {
        flags.data[i] = installed_flag(arena, flags.data[i]);
        if (!flags.data[i]) return false;
    }
    smelt_input ours = api_read_input(job, input);
    Stream module = input_stream(arena, &ours, rules.target_env);
    if (!(details->flags & SMELT_OPTIMIZE_NO_REPAIR) && is_kernel(&module)) return false;

    if (asks_to_legalize(details)) rules.flags |= SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION;
    if (!(details->flags & SMELT_OPTIMIZE_SKIP_VALIDATION)) installed_validate(arena, &module, &rules);
    module = run_optimizer(arena, &module, flags, optimizer_flags(options, details), &rules);
    result_copy_bytes(result, stream_bytes(&module));
    return true;
}
