// Does away with copies and conversions that change nothing.
#include "opt/effects.h"
#include "opt/simplify.h"

// These take an integer of either signedness, and read it as the opcode says.
static bool ignores_signedness(uint32_t op) {
    return op == OpIAdd || op == OpISub || op == OpIMul || op == OpSNegate || op == OpConvertSToF ||
           op == OpConvertUToF || (op >= OpIEqual && op <= OpSLessThanEqual) ||
           (op >= OpShiftRightLogical && op <= OpNot);
}

static Id skip_sign_casts(const Module *module, Inst *inst) {
    Id result = 0;
    FOR_EACH_USE(use, inst) {
        const Inst *cast = ir_get(module, *use);
        if (cast->op != OpBitcast || cast->annotations || !type_is_integer(module, cast->type)) continue;
        Id source = ir_type_id(module, cast->operands[0]);
        if (!type_is_integer(module, source) || type_width(module, source) != type_width(module, cast->type)) continue;
        *use = cast->operands[0];
        result = inst->id;
    }
    return result;
}

static Id simplify_bitcast(const Module *module, Inst *inst) {
    const Inst *source = ir_operand(module, inst, 0);
    if (source->type == inst->type) return source->id;
    if (source->op != OpBitcast || ir_is_decorated(module, source)) return 0;
    Id original = source->operands[0], type = ir_type_id(module, original);
    if (type == inst->type) return original;
    // Vectors that a third can be cast to and from need not have lengths that divide one another.
    uint32_t width = type_width(module, type);
    if (!width || !type_width(module, inst->type) ||
        (width != type_width(module, source->type) &&
         type_width(module, source->type) != type_width(module, inst->type)))
        return 0;
    inst->operands[0] = original;
    return inst->id;
}

// Narrowing what was widened gives the original back.
static Id simplify_resize(const Optimizer *optimizer, const Inst *inst) {
    const Module *module = optimizer->module;
    const Inst *source = ir_operand(module, inst, 0);
    bool is_float = inst->op == OpFConvert;
    if (is_float ? source->op != OpFConvert || optimizer->has_float_modes
                 : source->op != OpUConvert && source->op != OpSConvert)
        return 0;
    if (ir_type_id(module, source->operands[0]) != inst->type || is_modified(module, source)) return 0;
    return type_width(module, source->type) >= 2 * type_width(module, inst->type) &&
                   type_width(module, inst->type) >= (is_float ? 16U : 1U)
               ? source->operands[0]
               : 0;
}

Id simplify_casts(Optimizer *optimizer, Inst *inst) {
    const Module *module = optimizer->module;
    if (inst->annotations && is_modified(module, inst)) return 0;
    switch (inst->op) {
    case OpCopyObject: return inst->operands[0];
    case OpUndef: return ir_op(module, inst->type) == OpTypeVoid ? 0 : constant_undef(optimizer->module, inst->type);
    case OpBitcast: return simplify_bitcast(module, inst);
    case OpUConvert:
    case OpSConvert:
    case OpFConvert: return simplify_resize(optimizer, inst);
    default: return ignores_signedness(inst->op) ? skip_sign_casts(module, inst) : 0;
    }
}
