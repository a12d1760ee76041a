// libclc is shipped unoptimized and marked DontInline, and does not ask for the exact arithmetic that it relies on.
#include "base/text.h"
#include "kernel/libclc_source.h"
#include "kernel/supply.h"
#include "opt/optimize.h"

// libclc asks these of its driver, and answers no for itself. The code for yes is also right where subnormals are
// flushed; the code for no loses them where they are not.
static bool asks_for_subnormals(const char *name) {
    return name && (strcmp(name, "__clc_fp32_subnormals_supported") == 0 ||
                    strcmp(name, "__clc_fp64_subnormals_supported") == 0);
}

// libclc counts on conversions that saturate, as a GPU's do: cosh indexes a table by min((int)x, 36).
static void saturate(Module *module, const Inst *inst) {
    if (!IS_ONE_OF(inst->op, OpConvertFToS, OpConvertFToU)) return;
    ir_remove_decoration(module, inst->id, DecorationSaturatedConversion);
    ir_decorate(module, inst->id, NO_MEMBER, WORDS(DecorationSaturatedConversion));
}

static void prepare_function(Module *module, Function *function) {
    Inst *definition = ir_get(module, function->id);
    definition->operands[FUNCTION_CONTROL] &= ~(uint32_t)(FunctionControlDontInline | FunctionControlOptNoneEXT);
    bool says_yes =
        ir_op(module, definition->type) == OpTypeBool && asks_for_subnormals(symbol_name(module, function->id));
    FOR_EACH_INST_IN(inst, module, function) {
        mark_exact(module, inst);
        saturate(module, inst);
        if (says_yes && inst->op == OpReturnValue) inst->operands[0] = constant_bool(module, true);
    }
}

static void run_passes(Module *module, const char *first, const char *second) {
    optimize(module, &(OptimizeOptions){.passes = (const char *const[]){first, second}, .pass_count = second ? 2 : 1});
}

void libclc_prepare(Module *module, const char *name, bool for_size) {
    FOR_EACH_FUNCTION(function, module) prepare_function(module, function);

    // While they are exported, the helpers that are too large to copy stay whole, for other functions to share.
    run_passes(module, for_size ? "size" : "speed", NULL);
    Ids symbols = find_symbols(module->arena, module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id id = symbols.data[i];
        if (symbol_linkage(module, id) == LinkageTypeImport) continue;
        ir_set_name(module, id, NO_MEMBER, symbol_name(module, id));
        if (strcmp(ir_name(module, id), name) != 0) ir_remove_decoration(module, id, DecorationLinkageAttributes);
    }
    run_passes(module, "dead-functions", "dead-globals");
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id id = symbols.data[i];
        if (!inst_is_in_module(ir_get(module, id)) || !ir_name(module, id)) continue;
        set_symbol(module, id, arena_format(module->arena, LIBCLC_PREFIX "%s", ir_name(module, id)),
                   LinkageTypeLinkOnceODR);
    }

    // The library declares what any of its functions needs.
    FOR_EACH_INST(inst, module, module->sections[SectionCapabilities]) {
        if (is_capability_for_types(inst->operands[0])) ir_remove(module, inst);
    }
}
