// The steps that take a kernel's SPIR-V to what the check and the lowerings expect. They run at every level.
#include "msl/kernel/kernel.h"
#include "msl/msl.h"
#include "opt/optimize.h"

static void run_passes(Msl *msl, const char *const *passes, size_t count) {
    uint32_t flags = OptimizeKeepNames | OptimizeKeepSpecConstants | OptimizeKeepLayouts | OptimizeNeverStored;
    job_stop_on_error(msl->module->job);
    optimize(msl->module, &(OptimizeOptions){.flags = flags, .passes = passes, .pass_count = count});
    msl->built_ins = (Map){0}; // some may be gone
}

#define RUN_PASSES(msl, ...) \
    run_passes(msl, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static bool has_type(const Module *module, Op op) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op == op) return true;
    }
    return false;
}

static uint32_t *control_of(const Module *module, const Function *function) {
    return &ir_get(module, function->id)->operands[FUNCTION_CONTROL];
}

// ---- Before libclc is bound and the module optimized ----

// clang -O0 marks every function so, which would leave all its generic pointers to be told apart at run time.
static void allow_optimizing(Module *module) {
    FOR_EACH_FUNCTION(function, module)
        *control_of(module, function) &= ~(uint32_t)(FunctionControlOptNoneEXT | FunctionControlDontInline);
}

static void settle_doubles(Msl *msl) {
    RUN_PASSES(msl, "ssa");
    undo_printf_promotions(msl->module);
    RUN_PASSES(msl, "dead-code", "dead-functions");
    (has_option(msl, SMELT_MSL_DEMOTE_DOUBLE) ? demote_doubles : refuse_doubles)(msl);
}

void msl_adapt_kernels(Module *module, const smelt_msl_options *options) {
    Msl msl = {.module = module, .arena = arena_open(module->job), .options = *options};
    allow_optimizing(module);
    CallGraph calls = call_graph_build(msl.arena, module);
    remove_unreached_functions(module, &calls);
    refuse_kernel_features(&msl, &calls);
    if (has_doubles(module)) settle_doubles(&msl);
    job_stop_on_error(module->job);
    arena_close(msl.arena);
}

// ---- After ----

// So that each use of an image or a sampler names the kernel's own argument, or a constant.
static void inline_image_functions(Msl *msl) {
    Module *module = msl->module;
    bool has_any = false;
    FOR_EACH_FUNCTION(function, module) {
        bool passes_handle = is_handle(module, ir_type_id(module, function->id));
        FOR_EACH_INST(parameter, module, function->parameters) passes_handle |= is_handle(module, parameter->type);
        if (!passes_handle) *control_of(module, function) |= FunctionControlDontInline;
        has_any |= passes_handle && !kernel_of(msl, function->id);
    }
    if (has_any) RUN_PASSES(msl, "inline-all", "dead-functions");
}

static bool has_generic_pointers(const Module *module) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op == OpTypePointer && type->operands[POINTER_STORAGE] == StorageClassGeneric) return true;
    }
    return false;
}

static void resolve_generic_pointers(Msl *msl) {
    if (!has_generic_pointers(msl->module)) return;
    RUN_PASSES(msl, "address-spaces", "space-variants", "dead-functions", "address-spaces", "pointers", "ssa",
               "address-spaces", "dead-code", "dead-globals");
    if (!has_generic_pointers(msl->module)) return;
    tag_addresses(msl);
    RUN_PASSES(msl, "tag-generic");
}

// Library code asks for exact arithmetic in this way, and Metal has one mode for the whole file.
static bool is_exact(const Module *module, const Inst *inst) {
    const uint32_t *liberties = ir_decoration(module, inst->id, DecorationFPFastMathMode);
    return liberties && !*liberties;
}

static void expand_instructions(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_INST_IN_MODULE(inst, module) {
        uint32_t op_class = grammar_op(inst->op)->op_class;
        if (op_class == ClassConversion) expand_conversion(module, inst);
        else if (op_class == ClassAtomic) expand_atomic(module, inst);
        else if (inst_is_ext(inst, ExtSetOpencl, OpenclPrintf)) expand_printf(msl, inst);
        else if (msl->fast_math && is_exact(module, inst)) msl->fast_math = false;
    }
}

void prepare_kernels(Msl *msl) {
    Module *module = msl->module;
    require(msl, NULL, FeatureKernel);
    place_arguments(msl);
    expand_async_copies(msl);
    normalize_kernels(msl);
    inline_image_functions(msl);
    RUN_PASSES(msl, "pointers", "ssa", "dead-globals");
    resolve_generic_pointers(msl);
    move_tables_to_constant_memory(msl);
    if (has_type(module, OpTypeImage)) adapt_images(msl);
    expand_instructions(msl);
    if (msl->formats.count) RUN_PASSES(msl, "dead-code", "dead-globals");
    job_stop_on_error(module->job);
    flatten_memory(msl);
    job_stop_on_error(module->job);
    if (msl->has_tagged_addresses) untag_addresses(msl);
    split_wide_vectors(msl);
    RUN_PASSES(msl, "structurize", "ssa", "simplify", "dead-code", "blocks");
    if (has_doubles(module)) keep_doubles_as_bits(msl);
    choose_address_spaces(msl);
    name_work_items(msl);
}
