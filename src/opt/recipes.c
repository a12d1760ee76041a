// The passes by name, and the orders in which they run.
#include "opt/edit.h"
#include "opt/effects.h"
#include "opt/inline.h"

// A function goes round again while its passes open ways for one another, but only so often. Inlining and
// unrolling may together add GROWTH_FACTOR times the module's size, and GROWTH_ALLOWANCE more.
enum { MOST_ROUNDS = 8, GROWTH_FACTOR = 2, GROWTH_ALLOWANCE = 20000, GROWTH_WHEN_ASKED = 2000000 };

typedef struct Pass {
    const char *name;
    bool (*on_function)(Optimizer *optimizer, Function *function);
    bool (*on_module)(Optimizer *optimizer);
    uint32_t flags; // in force while it runs
} Pass;

static bool inline_only(Optimizer *optimizer);
static bool inline_with_recipe(Optimizer *optimizer);
static bool whole_recipe(Optimizer *optimizer);

#define PASSES(ON_FUNCTION, ON_MODULE) \
    ON_FUNCTION(Branches, "branches", fold_branches) \
    ON_FUNCTION(Blocks, "blocks", merge_blocks) \
    ON_FUNCTION(Returns, "returns", merge_returns) \
    ON_FUNCTION(Pointers, "pointers", type_local_accesses) \
    ON_FUNCTION(AddressSpaces, "address-spaces", infer_address_spaces) \
    ON_FUNCTION(Structurize, "structurize", structurize) \
    ON_FUNCTION(Split, "split", split_variables) \
    ON_FUNCTION(Ssa, "ssa", build_ssa) \
    ON_FUNCTION(Simplify, "simplify", simplify) \
    ON_FUNCTION(DeadCode, "dead-code", remove_dead_code) \
    ON_FUNCTION(Copies, "copies", propagate_copies) \
    ON_FUNCTION(IfConvert, "if-convert", convert_ifs) \
    ON_FUNCTION(Hoist, "hoist", hoist_invariants) \
    ON_FUNCTION(Unroll, "unroll", unroll_loops) \
    ON_FUNCTION(UnrollMarked, "unroll-marked", unroll_marked_loops) \
    ON_FUNCTION(RepairPointers, "repair-pointers", repair_pointers) \
    ON_MODULE(Freeze, "freeze", freeze_spec_constants, 0) \
    ON_MODULE(Constants, "constants", fold_spec_constants, 0) \
    ON_MODULE(Inline, "inline", inline_with_recipe, 0) \
    ON_MODULE(InlineAll, "inline-all", inline_only, OptimizeInlineAll) \
    ON_MODULE(Variants, "space-variants", make_space_variants, 0) \
    ON_MODULE(TagGeneric, "tag-generic", tag_generic_pointers, 0) \
    ON_MODULE(Privates, "privates", localize_privates, 0) \
    ON_MODULE(DeadStores, "dead-stores", remove_unread_stores, 0) \
    ON_MODULE(DeadFunctions, "dead-functions", remove_dead_functions, 0) \
    ON_MODULE(DeadMembers, "dead-members", remove_dead_members, 0) \
    ON_MODULE(DeadGlobals, "dead-globals", remove_dead_globals, 0) \
    ON_MODULE(DeadVariables, "dead-variables", remove_dead_globals, OptimizeKeepInterface) \
    ON_MODULE(DeadConstants, "dead-constants", remove_dead_globals, OptimizeKeepBindings | OptimizeKeepInterface) \
    ON_MODULE(StripDebug, "strip-debug", strip_debug, 0) \
    ON_MODULE(StripNonSemantic, "strip-nonsemantic", strip_non_semantic, 0) \
    ON_MODULE(TrimCapabilities, "trim-capabilities", trim_capabilities, 0) \
    ON_MODULE(CheckLegalized, "check-legalized", check_legalized, 0) \
    ON_MODULE(Speed, "speed", whole_recipe, 0) \
    ON_MODULE(Size, "size", whole_recipe, OptimizeForSize) \
    ON_MODULE(Legalize, "legalize-hlsl", whole_recipe, OptimizeLegalize)

#define PASS_NUMBER(number, ...) Pass##number,
#define FUNCTION_PASS(number, name, run) {name, run, NULL, 0},
#define MODULE_PASS(number, name, run, flags) {name, NULL, run, flags},
typedef enum PassNumber { PASSES(PASS_NUMBER, PASS_NUMBER) PASS_COUNT } PassNumber;
static const Pass passes[] = {PASSES(FUNCTION_PASS, MODULE_PASS)};

static void finish_resolving(Optimizer *optimizer, Function *function) {
    if (optimizer->is_unresolved) ir_resolve_function(optimizer->module, function);
    optimizer->is_unresolved = false;
}

// `function` is NULL for a pass on the module.
static bool run(Optimizer *optimizer, PassNumber number, Function *function) {
    const Pass *pass = &passes[number];
    const Observer *observer = optimizer->is_mid_edit ? NULL : optimizer->observer;
    Arena *outer_arena = optimizer->arena;
    uint32_t outer_flags = optimizer->flags;
    optimizer->arena = arena_open(optimizer->module->job);
    optimizer->flags |= pass->flags;
    if (number == PassSimplify) optimizer->is_unresolved = false;
    finish_resolving(optimizer, function);
    if (observer) observer->before(observer->user, pass->name);
    bool changed = function ? pass->on_function(optimizer, function) : pass->on_module(optimizer);
    if (observer && function) {
        finish_resolving(optimizer, function);
        place_sampled_images(optimizer, function);
        mend_folded_operands_in(optimizer->module, function);
    }
    if (observer) observer->after(observer->user, pass->name, function, changed);
    arena_close(optimizer->arena);
    optimizer->arena = outer_arena;
    optimizer->flags = outer_flags;
    return changed;
}

static bool promote_variables(Optimizer *optimizer, Function *function) {
    bool changed = false;
    if (has_locals(optimizer->module, function)) {
        changed |= !optimizer->is_structured && run(optimizer, PassPointers, function);
        changed |= run(optimizer, PassSplit, function);
        changed |= run(optimizer, PassSsa, function);
    }
    if (optimizer->has_generic_pointers) changed |= run(optimizer, PassAddressSpaces, function);
    if (optimizer_has(optimizer, OptimizeLegalize)) changed |= run(optimizer, PassRepairPointers, function);
    return changed;
}

// Returns whether there is more to gain from another round.
static bool clean_up(Optimizer *optimizer, Function *function) {
    optimizer->wants_another_round = false;
    run(optimizer, PassSimplify, function);
    run(optimizer, PassDeadCode, function);
    run(optimizer, PassBlocks, function);
    bool again = run(optimizer, PassCopies, function);
    if (run(optimizer, PassIfConvert, function)) {
        run(optimizer, PassBlocks, function);
        again = true;
    }
    if (run(optimizer, PassUnroll, function)) {
        run(optimizer, PassBlocks, function);
        again = true;
    }
    return again || optimizer->wants_another_round;
}

static void optimize_function(Optimizer *optimizer, Function *function) {
    if (!(ir_get(optimizer->module, function->id)->operands[FUNCTION_CONTROL] & FunctionControlOptNoneEXT)) {
        if (optimizer_has(optimizer, OptimizeLegalize)) run(optimizer, PassRepairPointers, function);
        run(optimizer, PassBlocks, function);
        // Most of an unoptimized kernel's locals are plain, and without them the passes on the rest have less to read.
        if (!optimizer->is_structured) run(optimizer, PassSsa, function);
        promote_variables(optimizer, function);
        for (int round = 1; round < MOST_ROUNDS; round++) {
            bool again = clean_up(optimizer, function) && !is_metal_kernel(optimizer);
            if (!promote_variables(optimizer, function) && !again) break;
        }
        run(optimizer, PassHoist, function);
    }
    place_sampled_images(optimizer, function);
}

static void leave_as_it_is(Optimizer *optimizer, Function *function) {
    flow_of(optimizer, function);
    place_sampled_images(optimizer, function);
}

// The function of the module's entry point, if it has just one; else 0.
static Id only_entry_point(const Module *module) {
    const Inst *entry = ir_get(module, module->sections[SectionEntryPoints].first);
    return entry->op == OpEntryPoint && !entry->next->id ? entry->operands[ENTRY_FUNCTION] : 0;
}

// Once all is inlined into the only entry point, it can have the Private variables before it is optimized.
static void optimize_inlined(Optimizer *optimizer, Function *function) {
    if (optimizer->has_privates && function->id == only_entry_point(optimizer->module) && !optimizer->is_mid_edit) {
        run(optimizer, PassDeadFunctions, NULL);
        run(optimizer, PassPrivates, NULL);
    }
    optimize_function(optimizer, function);
}

static void optimize_all_functions(Optimizer *optimizer) {
    FOR_EACH_FUNCTION(function, optimizer->module) {
        if (function->first) optimize_function(optimizer, function);
    }
    run(optimizer, PassDeadFunctions, NULL);
}

static bool inline_only(Optimizer *optimizer) { return inline_and_optimize(optimizer, leave_as_it_is); }
static bool inline_with_recipe(Optimizer *optimizer) { return inline_and_optimize(optimizer, optimize_inlined); }

static bool whole_recipe(Optimizer *optimizer) {
    run(optimizer, PassConstants, NULL);
    run(optimizer, PassInline, NULL);
    if (optimizer->has_generic_pointers && run(optimizer, PassVariants, NULL)) {
        run(optimizer, PassDeadFunctions, NULL);
        optimize_all_functions(optimizer);
    }
    if (run(optimizer, PassPrivates, NULL)) optimize_all_functions(optimizer);
    if (run(optimizer, PassDeadStores, NULL)) optimize_all_functions(optimizer);
    if (optimizer_has(optimizer, OptimizeForSize)) run(optimizer, PassDeadMembers, NULL);
    if (!is_metal_kernel(optimizer)) run(optimizer, PassDeadGlobals, NULL);
    if (optimizer_has(optimizer, OptimizeLegalize)) run(optimizer, PassCheckLegalized, NULL);
    return true;
}

static PassNumber find_pass(const char *name) {
    PassNumber number = 0;
    while (number < PASS_COUNT && strcmp(passes[number].name, name) != 0) number++;
    return number;
}

const char *optimizer_pass_name(size_t index) { return index < PASS_COUNT ? passes[index].name : NULL; }

// Runs the first of the passes. If that is one on functions, so too those that follow it, a function at a time, while
// that is in the cache and its control flow known. Returns how many it ran.
static size_t run_everywhere(Optimizer *optimizer, const PassNumber *numbers, size_t count) {
    PassNumber number = numbers[0];
    uint64_t growth = (uint64_t)optimizer->module->loaded_count * GROWTH_FACTOR + GROWTH_ALLOWANCE;
    if ((optimizer->flags | passes[number].flags) & (OptimizeInlineAll | OptimizeLegalize))
        growth = MAX(growth, GROWTH_WHEN_ASKED);
    uint32_t limit = optimizer->module->job->settings.max_growth;
    optimizer->growth_left = limit ? limit : (uint32_t)MIN(growth, UINT32_MAX);
    if (passes[number].on_module) {
        run(optimizer, number, NULL);
        return 1;
    }
    size_t length = 1;
    while (length < count && passes[numbers[length]].on_function) length++;
    FOR_EACH_FUNCTION(function, optimizer->module) {
        bool changed = false;
        for (size_t i = 0; i < length && function->first; i++) {
            if (!run(optimizer, numbers[i], function)) continue;
            flow_of(optimizer, function);
            changed = true;
        }
        finish_resolving(optimizer, function);
        if (changed) place_sampled_images(optimizer, function);
    }
    return length;
}

void optimize(Module *module, const OptimizeOptions *options) {
    if (!options->pass_count) return;
    Optimizer optimizer = {.module = module, .flags = options->flags, .observer = options->observer};
    optimizer.arena = optimizer.lasting_arena = arena_open(module->job);
    strip_mentions_of_code(module);
    find_traits(&optimizer);
    FOR_EACH_FUNCTION(function, module) {
        if (!optimizer.is_structured) drop_structure(&optimizer, function);
    }
    PassNumber *numbers = NEW_UNSET(optimizer.lasting_arena, PassNumber, options->pass_count);
    for (size_t i = 0; i < options->pass_count; i++) {
        numbers[i] = find_pass(options->passes[i]);
        JOB_ASSERT(module->job, numbers[i] < PASS_COUNT);
    }
    for (size_t i = 0; i < options->pass_count;) i += run_everywhere(&optimizer, numbers + i, options->pass_count - i);
    place_handles(&optimizer);
    mend_folded_operands(&optimizer);
    flow_changed(&optimizer);
    arena_close(optimizer.lasting_arena);
}
