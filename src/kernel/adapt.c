// Brings an OpenCL.std instruction to the types for which there is code, in libclc or here.
#include "ir/report.h"
#include "kernel/supply.h"

static Id float_for_half(Module *module, Id type) {
    bool is_half = type_is_float(module, type) && type_width(module, type) == 16;
    return is_half ? type_like(module, type, type_float(module, 32)) : type;
}

Id coerce(Builder *builder, Op conversion, Id value, Id type) {
    return ir_type_id(builder->module, value) == type ? value : BUILD(builder, conversion, type, value);
}

// The type of the second result that the instruction writes through its last operand, or 0.
static Id second_result_type(Module *module, const Inst *inst) {
    switch (inst->operands[EXT_NUMBER]) {
    case OpenclModf:
    case OpenclSincos: return inst->type;
    case OpenclFrexp:
    case OpenclLgammaR:
    case OpenclRemquo: return type_int_like(module, inst->type, 32);
    default: return 0;
    }
}

bool adapt_to_libclc(Module *module, Inst *inst) {
    Id second = second_result_type(module, inst), last = inst->operands[inst->count - 1];
    Id first_type = ir_type_id(module, inst->operands[EXT_ARGUMENTS]);
    const Inst *pointer = ir_type_of(module, last);
    bool is_private = pointer->op == OpTypePointer && pointer->operands[POINTER_STORAGE] == StorageClassFunction;
    if (float_for_half(module, first_type) == first_type && (!second || is_private)) return false;

    Builder builder = builder_before(module, inst);
    Id *operands = arena_copy(module->arena, inst->operands, inst->count * sizeof(Id)), variable = 0;
    for (uint32_t i = EXT_ARGUMENTS; i < inst->count; i++) {
        operands[i] =
            coerce(&builder, OpFConvert, operands[i], float_for_half(module, ir_type_id(module, operands[i])));
    }
    if (second) {
        variable = ir_add_local(module, builder.block->function, float_for_half(module, second));
        operands[inst->count - 1] = variable;
    }
    Id result = build(&builder, OpExtInst, float_for_half(module, inst->type), operands, inst->count);
    if (second) BUILD(&builder, OpStore, 0, last, coerce(&builder, OpFConvert, build_load(&builder, variable), second));
    ir_replace(module, inst, coerce(&builder, OpFConvert, result, inst->type));
    return true;
}

// The same type, or a pointer to it, with unsigned integers for signed ones.
static Id without_sign(Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    bool is_pointer = inst->op == OpTypePointer;
    Id value = is_pointer ? inst->operands[POINTER_POINTEE] : type;
    if (!type_is_integer(module, value) || !type_scalar(module, value)->operands[INT_SIGNEDNESS]) return type;
    value = type_int_like(module, value, type_width(module, value));
    return is_pointer ? type_pointer(module, inst->operands[POINTER_STORAGE], value) : value;
}

bool drop_signs(Module *module, Inst *inst) {
    Builder builder = builder_before(module, inst);
    FOR_EACH_USE(use, inst) *use = coerce(&builder, OpBitcast, *use, without_sign(module, ir_type_id(module, *use)));
    Id type = without_sign(module, inst->type);
    if (type == inst->type) return false;
    Id result = build(&builder, OpExtInst, type, inst->operands, inst->count);
    ir_replace(module, inst, BUILD(&builder, OpBitcast, inst->type, result));
    return true;
}

static void check_length(const Module *module, const Inst *inst, Id type) {
    uint32_t count = type_components(module, type);
    if (ir_op(module, type) != OpTypeVector || IS_ONE_OF(count, 2, 3, 4, 8, 16)) return;
    ir_fail(module, SMELT_UNSUPPORTED, inst, "OpenCL's functions take vectors of 2, 3, 4, 8 or 16, and %s has %u",
            ir_describe_id(module, type), count);
}

void check_vector_lengths(const Module *module, Inst *inst) {
    check_length(module, inst, inst->type);
    FOR_EACH_USE(use, inst) check_length(module, inst, ir_type_id(module, *use));
}
