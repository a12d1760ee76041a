#include "ir/types.h"

#include "ir/annotations.h"

static uint32_t hash_shape(uint32_t op, Id type, const uint32_t *operands, uint32_t count) {
    uint32_t hash = hash_word(op << 20, type);
    for (uint32_t i = 0; i < count; i++) hash = hash_word(hash, operands[i]);
    return hash;
}

static inline Id find_interned(const Module *module, uint32_t hash, uint32_t op, Id type, const uint32_t *operands,
                               uint32_t count) {
    Probe probe = table_probe(&module->interned, hash);
    for (Id id; (id = probe_next(&probe));) {
        const Inst *inst = ir_get(module, id);
        if (inst->op == op && inst->type == type && inst->count == count &&
            same_bytes(inst->operands, operands, count * sizeof *operands)) {
            return id;
        }
    }
    return 0;
}

// A second declaration of a scalar, vector or the like is invalid, so those count even when decorated.
static bool can_be_shared(const Module *module, const Inst *inst) {
    switch (inst->op) {
    case OpTypeStruct:
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypePointer:
    case OpUndef:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpSpecConstantOp:
    case OpConstantNull: return !ir_is_decorated(module, inst);
    default: return op_is_type(inst->op);
    }
}

static void intern_globals(Module *module) {
    module->is_interned = true;
    uint32_t count = 0;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) count++;
    table_reserve(module->arena, &module->interned, count + 64);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!can_be_shared(module, inst)) continue;
        uint32_t hash = hash_shape(inst->op, inst->type, inst->operands, inst->count);
        if (!find_interned(module, hash, inst->op, inst->type, inst->operands, inst->count)) {
            table_insert(module->arena, &module->interned, hash, inst->id);
        }
    }
}

Id ir_intern(Module *module, Op op, Id type, const uint32_t *operands, uint32_t count) {
    if (!module->is_interned) intern_globals(module);
    uint32_t hash = hash_shape(op, type, operands, count);
    Id id = find_interned(module, hash, op, type, operands, count);
    if (id) return id;
    Inst *inst = ir_new(module, op, type, operands, count);
    ir_insert_global(module, SectionGlobals, 0, inst);
    table_insert(module->arena, &module->interned, hash, inst->id);
    return inst->id;
}

Id ir_declare(Module *module, Inst *inst, bool merges) {
    if (!module->is_interned) intern_globals(module);
    if (can_be_shared(module, inst)) {
        uint32_t hash = hash_shape(inst->op, inst->type, inst->operands, inst->count);
        Id same = find_interned(module, hash, inst->op, inst->type, inst->operands, inst->count);
        if (same && merges) return same;
        if (!same) table_insert(module->arena, &module->interned, hash, inst->id);
    }
    ir_insert_global(module, SectionGlobals, 0, inst);
    return inst->id;
}

void ir_forget_interned(Module *module) {
    if (!module->is_interned) return;
    memset(module->interned.slots, 0, module->interned.capacity * sizeof(TableSlot));
    module->interned.count = 0;
    module->is_interned = false;
}

uint32_t type_part_count(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    uint64_t length;
    switch (inst->op) {
    case OpTypeVector:
    case OpTypeMatrix: return inst->operands[TYPE_LENGTH];
    case OpTypeStruct: return inst->count;
    case OpTypeArray:
        return constant_value(module, inst->operands[TYPE_LENGTH], &length) ? (uint32_t)MIN(length, UINT32_MAX) : 0;
    default: return 0;
    }
}

Id type_part(const Module *module, Id type, uint32_t index) {
    const Inst *inst = ir_get(module, type);
    switch (inst->op) {
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeVectorIdEXT:
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
    case OpTypeNodePayloadArrayAMDX: return inst->operands[TYPE_ELEMENT];
    case OpTypeStruct: return index < inst->count ? inst->operands[index] : 0;
    default: return 0;
    }
}

Id constant_scalar(Module *module, Id type, uint64_t bits) {
    const Inst *inst = ir_get(module, type);
    if (inst->op == OpTypeBool) return ir_intern(module, bits ? OpConstantTrue : OpConstantFalse, type, NULL, 0);
    // SPIR-V 2.2.1: a narrow signed literal is sign-extended to a word, and any other zero-extended.
    uint32_t width = inst->operands[NUMBER_WIDTH];
    bool is_signed = inst->op == OpTypeInt && inst->operands[INT_SIGNEDNESS];
    bits = is_signed ? (uint64_t)sign_extend(bits, width) : truncate_bits(bits, width);
    uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ir_intern(module, OpConstant, type, words, width > 32 ? 2 : 1);
}

Id constant_splat(Module *module, Id type, uint64_t bits) {
    Id scalar = constant_scalar(module, type_scalar(module, type)->id, bits);
    if (ir_op(module, type) != OpTypeVector) return scalar;
    uint32_t count = type_components(module, type);
    Id *parts = NEW_UNSET(module->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) parts[i] = scalar;
    return ir_intern(module, OpConstantComposite, type, parts, count);
}

Id constant_real(Module *module, Id type, double number) {
    bool is_wide = type_width(module, type) == 64;
    return constant_splat(module, type, is_wide ? (DoubleBits){number}.bits : (SingleBits){(float)number}.bits);
}

bool constant_value(const Module *module, Id id, uint64_t *bits) {
    const Inst *inst = ir_get(module, id);
    switch (inst->op) {
    case OpConstant: {
        uint32_t width = ir_get(module, inst->type)->operands[NUMBER_WIDTH];
        *bits = truncate_bits(number_bits(inst->operands, inst->count * 32U), width);
        return inst->count <= 2;
    }
    case OpConstantTrue:
    case OpConstantFalse: *bits = inst->op == OpConstantTrue; return true;
    case OpConstantNull: {
        Op type = ir_op(module, inst->type);
        *bits = 0;
        return type == OpTypeInt || type == OpTypeFloat || type == OpTypeBool;
    }
    default: return false;
    }
}

Id constant_part(Module *module, Id id, uint32_t index) {
    const Inst *inst = ir_get(module, id);
    if (inst->op == OpConstantComposite) return index < inst->count ? inst->operands[index] : 0;
    if (inst->op == OpConstantCompositeReplicateEXT) return inst->operands[0];
    Id type = inst->op == OpConstantNull || inst->op == OpUndef ? type_part(module, inst->type, index) : 0;
    if (!type) return 0;
    if (inst->op == OpUndef) return constant_undef(module, type);
    Op op = ir_op(module, type);
    return op == OpTypeInt || op == OpTypeFloat || op == OpTypeBool ? constant_scalar(module, type, 0)
                                                                    : constant_null(module, type);
}
