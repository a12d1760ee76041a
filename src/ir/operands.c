#include "ir/operands.h"

#include "binary/decode.h"

MemoryOperands memory_operands(const Inst *inst, uint32_t first) {
    MemoryOperands set = {.end = first};
    if (first < inst->count) set.mask = inst->operands[set.end++];
    if (set.mask & MemoryAccessAligned) set.alignment = inst->operands[set.end++];
    if (set.mask & MemoryAccessMakePointerAvailable) set.available = inst->operands[set.end++];
    if (set.mask & MemoryAccessMakePointerVisible) set.visible = inst->operands[set.end++];
    set.end += !!(set.mask & MemoryAccessAliasScopeINTELMask) + !!(set.mask & MemoryAccessNoAliasINTELMask);
    return set;
}

static uint32_t words_of_number(const Inst *type) {
    bool is_number = (type->op == OpTypeInt || type->op == OpTypeFloat) && type->count > NUMBER_WIDTH;
    return is_number ? (uint32_t)(((uint64_t)type->operands[NUMBER_WIDTH] + 31) / 32) : 0;
}

// While loading, a later instruction is not there yet.
static const Inst *existing(const Module *module, Id id) { return ir_get(module, id < module->id_count ? id : 0); }

const char *ir_decode(Module *module, Inst *inst, const OpInfo *info, Id first_operand) {
    DecodeContext context = {0};
    if (inst->op == OpConstant || inst->op == OpSpecConstant) {
        context.number_words = words_of_number(existing(module, inst->type));
    } else if (inst->op == OpSwitch) {
        context.number_words = words_of_number(existing(module, existing(module, first_operand)->type));
    } else if (op_is_extended(inst->op)) {
        const Inst *import = existing(module, first_operand);
        if (import->op == OpExtInstImport) context.ext_set = import->ext_set;
    }
    const char *fault = decode_operands(module->arena, info, inst->operands, inst->count, context, inst_kinds(inst));
    if (fault) return fault;
    ir_mask_ids(inst);
    inst->ext_set = (uint8_t)context.ext_set;
    if (inst->op == OpExtInstImport) {
        inst->ext_set = (uint8_t)grammar_find_ext_set(inst_string(inst, 0));
        if (!inst->ext_set) return arena_format(module->arena, "the set '%s' is unknown", inst_string(inst, 0));
    }
    return NULL;
}
