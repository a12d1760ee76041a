#include "api/link.h"

#include "api/metal.h"
#include "api/recheck.h"
#include "binary/environment.h"
#include "ir/operands.h"
#include "link/embedded.h"
#include "msl/msl.h"
#include "opt/optimize.h"

static smelt_link_options read_link_options(Job *job, const smelt_link_options *options) {
    smelt_link_options ours;
    READ_STRUCT(job, ours, options);
    api_check_flags(job, ours.flags, SMELT_LINK_SKIP_VALIDATION);
    for (size_t i = 0; i < ours.native_count; i++) {
        const char *name = ours.native && ours.native[i] ? ours.native[i] : "";
        if (!grammar_find_ext_op(ExtSetOpencl, name, strlen(name))) {
            job_fail(job, SMELT_INVALID_ARGUMENT, "OpenCL.std has no instruction '%s' to leave native", name);
        }
    }
    return ours;
}

static bool has_flag(const Linking *linking, uint32_t flag) { return (linking->options.flags & flag) != 0; }

Linking linking_begin(Job *job, const smelt_link_options *options, bool is_whole_job) {
    return (Linking){.options = read_link_options(job, options), .is_whole_job = is_whole_job};
}

bool linking_skips_validation(const Linking *linking) {
    return linking->is_whole_job && has_flag(linking, SMELT_LINK_SKIP_VALIDATION) &&
           !has_flag(linking, SMELT_LINK_LIBCLC);
}

void linking_add(Linking *linking, Module *module) {
    Job *job = module->job;
    Linker *linker = &linking->linker;
    const char *name = job->input_name;
    if (!name) name = arena_format(job->kept, "input %u", linker->units.count + 1);
    strip_mentions_of_order(module);
    if (!linker->module) {
        *linker = link_begin(module, name);
        linker->allows_pointer_mismatch = has_flag(linking, SMELT_LINK_ALLOW_POINTER_MISMATCH);
        return;
    }
    job->input_name = NULL;
    uint32_t ours = linker->module->version, theirs = module->version;
    if (ours != theirs && linking->is_whole_job && !has_flag(linking, SMELT_LINK_USE_HIGHEST_VERSION)) {
        job_fail_at(job, SMELT_INVALID_INPUT, (smelt_diagnostic){.flag = "--use-highest-version"},
                    "the versions differ: %s is SPIR-V %u.%u, and %s is %u.%u", linker->units.data[0].name, ours >> 8,
                    ours & 0xff, name, theirs >> 8, theirs & 0xff);
    }
    link_absorb(linker, module, name);
}

static bool is_native(void *user, const Module *module, const Inst *inst) {
    (void)module;
    const smelt_link_options *options = user;
    const char *name = grammar_ext_op(ExtSetOpencl, inst->operands[EXT_NUMBER])->name;
    for (size_t i = 0; i < options->native_count; i++) {
        if (strcmp(options->native[i], name) == 0) return true;
    }
    return is_native_by_default(inst);
}

static bool is_in_metal(void *user, const Module *module, const Inst *inst) {
    (void)user;
    return msl_has_instruction(module, inst);
}

// The caller's choice of library, cache and native instructions. It points into `linking`.
static LibclcOptions libclc_options(Linking *linking, const smelt_compile_options *options) {
    return (LibclcOptions){.path = linking->options.libclc_path,
                           .cache = {.folder = linking->options.cache_dir, .limit = linking->options.cache_limit},
                           .for_size = options->optimization == SMELT_OPTIMIZE_SIZE,
                           .is_native = is_for_metal(options) ? is_in_metal : is_native,
                           .user = &linking->options};
}

// With validation, the rules for the environment say so.
static void check_version(const Module *module, const char *target_env) {
    const Environment *environment = environment_named(module->job, target_env);
    if (module->version <= environment->spirv_version) return;
    job_fail(module->job, SMELT_INVALID_INPUT, "SPIR-V %u.%u is too new for %s", module->version >> 8,
             module->version & 0xff, environment->name);
}

static void join_inputs(Linker *linker) {
    check_entry_points_differ(linker);
    merge_declarations(linker->module, 1);
    resolve_symbols(linker);
    complete_interfaces(linker->module);
}

Module *linking_finish(Linking *linking, const smelt_compile_options *options, const smelt_validate_options *rules) {
    Linker *linker = &linking->linker;
    Module *module = linker->module;
    bool is_metal_kernel = is_for_metal(options) && ir_has_capability(module, CapabilityKernel);
    bool joins = linker->units.count > 1 || linking->is_whole_job;
    bool binds = is_metal_kernel || has_flag(linking, SMELT_LINK_LIBCLC);
    if (joins) join_inputs(linker);
    if (binds || !linking->is_whole_job) supply_builtins(module);
    if (!joins && !binds) return module;

    // To compile what has no entry point can only mean to make a library.
    bool is_program = linking->is_whole_job || module->sections[SectionEntryPoints].first;
    if (is_program && !has_flag(linking, SMELT_LINK_CREATE_LIBRARY)) hide_exports(module, 1);
    if (binds) {
        if (options->entry_point) keep_entry_point(module, options->entry_point);
        if (is_metal_kernel) adapt_kernels_to_metal(module, options);
        LibclcOptions library = libclc_options(linking, options);
        library.is_pruned = is_metal_kernel;
        linking->has_library_code = bind_libclc(linker, &library);
    }
    if (!has_flag(linking, SMELT_LINK_ALLOW_PARTIAL_LINKAGE)) check_no_imports(linker);
    settle_linkage_capability(module);
    module->is_unchecked = linking_skips_validation(linking);
    if (module->is_unchecked) {
        check_version(module, rules->target_env);
    } else if (joins) {
        validate_again(module, rules, SMELT_INVALID_INPUT, "each input is valid, but not what they make together");
    } else if (linking->has_library_code && !is_metal_kernel && ir_has_capability(module, CapabilityShader)) {
        validate_again(module, rules, SMELT_UNSUPPORTED,
                       "the code for OpenCL's functions breaks a rule for modules with the capability Shader");
    }
    return module;
}

typedef struct Search {
    const smelt_link_options *options;
    uint32_t pointer_bits;
} Search;

static void search(smelt_result *result, const void *untyped) {
    const Search *arguments = untyped;
    Job *job = &result->job;
    smelt_link_options options = read_link_options(job, arguments->options);
    if (arguments->pointer_bits != 32 && arguments->pointer_bits != 64) {
        job_fail(job, SMELT_INVALID_ARGUMENT, "pointers have 32 or 64 bits, not %u", arguments->pointer_bits);
    }
    Text text = {.arena = job->kept};
    text_add(&text, find_libclc(job, options.libclc_path, arguments->pointer_bits));
    result_set_text(result, &text);
}

smelt_result *smelt_find_libclc(const smelt_context *context, const smelt_link_options *options,
                                uint32_t pointer_bits) {
    return api_call(context, search, &(Search){options, pointer_bits});
}

const char *smelt_libclc_notice(void) { return embedded_libclc_notice.data; }

uint32_t smelt_has_cache(void) { return cache_is_supported(); }
