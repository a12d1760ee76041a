// The choices that a caller makes before optimizing: values for specialization constants, and an entry point.
#include "ir/report.h"
#include "opt/optimizer.h"
#include "text/number.h"

static const char *parse_bool(const char *text, uint64_t *bits) {
    *bits = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *bits || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ? NULL : "is neither true nor false";
}

static void set_value(Module *module, Inst *constant, smelt_specialization value) {
    const Inst *type = ir_get(module, constant->type);
    if (!value.value)
        job_fail(module->job, SMELT_INVALID_ARGUMENT, "specialization constant %u is given no value", value.id);
    uint64_t bits;
    const char *fault = type->op == OpTypeBool ? parse_bool(value.value, &bits)
                                               : number_parse(number_type(type->op, type->operands, type->count),
                                                              value.value, strlen(value.value), &bits);
    if (fault) {
        ir_fail(module, SMELT_INVALID_ARGUMENT, constant, "'%s', the value for specialization constant %u, %s",
                value.value, value.id, fault);
    }
    if (type->op == OpTypeBool) constant->op = bits ? OpSpecConstantTrue : OpSpecConstantFalse;
    for (uint32_t i = 0; i < MIN(constant->count, 2); i++) constant->operands[i] = (uint32_t)(bits >> 32 * i);
}

static void freeze(Module *module, Inst *constant) {
    constant->op = constant->op == OpSpecConstant       ? OpConstant
                   : constant->op == OpSpecConstantTrue ? OpConstantTrue
                                                        : OpConstantFalse;
    ir_remove_decoration(module, constant->id, DecorationSpecId);
}

void specialize(Module *module, const smelt_specialization *values, size_t count, bool freezes) {
    if (!count) return;
    if (!values) job_fail(module->job, SMELT_INVALID_ARGUMENT, "specializations are counted, but none is given");
    Arena *arena = arena_open(module->job);
    Map positions = {0}; // of the last value for each id, from 1
    bool *is_used = NEW_ARRAY(arena, bool, count + 1);
    for (size_t i = 0; i < count; i++) *map_at(arena, &positions, values[i].id) = (uint32_t)i + 1;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        const uint32_t *id = op_is_spec_scalar(inst->op) ? ir_decoration(module, inst->id, DecorationSpecId) : NULL;
        uint32_t position = id ? map_get(&positions, *id) : 0;
        if (!position) continue;
        is_used[position] = true;
        set_value(module, inst, values[position - 1]);
        if (freezes) freeze(module, inst);
    }
    // As in Vulkan, one list of values may serve several modules.
    for (size_t i = 0; freezes && i < count; i++) {
        if (is_used[map_get(&positions, values[i].id)]) continue;
        job_report(module->job, SMELT_OK, (smelt_diagnostic){.severity = SMELT_WARNING},
                   "the module has no specialization constant %u", values[i].id);
    }
    ir_forget_interned(module);
    arena_close(arena);
}

bool freeze_spec_constants(Optimizer *optimizer) {
    bool changed = false;
    FOR_EACH_INST(inst, optimizer->module, optimizer->module->sections[SectionGlobals]) {
        if (!op_is_spec_scalar(inst->op)) continue;
        freeze(optimizer->module, inst);
        changed = true;
    }
    ir_forget_interned(optimizer->module);
    return changed;
}

void keep_entry_point(Module *module, const char *name) {
    Text others = {.arena = module->arena};
    List *entries = &module->sections[SectionEntryPoints];
    FOR_EACH_FUNCTION(function, module) ir_get(module, function->id)->scratch = false;
    FOR_EACH_INST(entry, module, *entries) {
        if (entry->op != OpEntryPoint)
            job_fail(module->job, SMELT_UNSUPPORTED, "cannot choose among conditional entry points");
        if (strcmp(inst_string(entry, ENTRY_NAME), name) == 0) {
            ir_operand(module, entry, ENTRY_FUNCTION)->scratch = true;
            continue;
        }
        text_format(&others, "%s'%s'", others.length ? ", " : "; it has ", inst_string(entry, ENTRY_NAME));
        ir_remove(module, entry);
    }
    if (!entries->first)
        job_fail(module->job, SMELT_INVALID_INPUT, "the module has no entry point '%s'%s", name, text_string(&others));
    FOR_EACH_INST(mode, module, module->sections[SectionExecutionModes]) {
        if (!ir_operand(module, mode, MODE_FUNCTION)->scratch) ir_remove(module, mode);
    }
}
