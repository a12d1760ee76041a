// Constants and specialization constants.
#include "validate/rules.h"

// SPIR-V 2.2.1: the bits of a literal past its type's width are zeros, or copies of a signed integer's sign.
static void check_literal(Validator *v) {
    const Type *type = result_type(v);
    if (type->width >= 32) return;
    uint32_t word = operand(v, 0);
    bool is_signed = type->shape & ShapeSigned;
    uint64_t extended = is_signed ? (uint64_t)sign_extend(word, type->width) : truncate_bits(word, type->width);
    REQUIRE(v, word == (uint32_t)extended, "the bits of the literal past the first %u must be %s", type->width,
            is_signed ? "copies of its sign" : "0");
}

static void require_constant_part(Validator *v, Id part) {
    Op op = op_of(v, part);
    REQUIRE(v, op_is_constant(op) || op == OpUndef || op == OpPoisonKHR || (op == OpVariable && !v->is_shader),
            "the constituent %s is not a constant", name_of(v, part));
    REQUIRE(v, op_is_spec_constant(v->inst->op) || !op_is_spec_constant(op),
            "%s is a specialization constant, so this must be one too", name_of(v, part));
}

static void check_constituents(Validator *v) {
    const Inst *inst = v->inst;
    const Type *type = result_type(v);
    bool is_replicated = inst->op == OpConstantCompositeReplicateEXT || inst->op == OpSpecConstantCompositeReplicateEXT;
    for (uint32_t i = 0; i < inst->count; i++) require_constant_part(v, operand(v, i));
    if (type->op == OpTypeTensorARM) {
        check_tensor_constant(v, is_replicated);
        return;
    }
    REQUIRE(v, type->shape & (ShapeVector | ShapeMatrix | ShapeArray | ShapeStruct | ShapeCooperative),
            "the result must be a composite, but its type is %s", type_name(v, type));
    uint32_t count = is(type, AnyCooperative) ? 1 : type->count;
    bool is_continued =
        IS_ONE_OF(inst->next->op, OpConstantCompositeContinuedINTEL, OpSpecConstantCompositeContinuedINTEL);
    bool is_open = is_replicated || (!count && !is(type, ShapeStruct)) || (is_continued && inst->count < count);
    REQUIRE(v, is_open || inst->count == count, "%s has %u parts, but %u are given", type_name(v, type), count,
            inst->count);
    for (uint32_t i = 0; i < (is_replicated && is(type, ShapeStruct) ? count : inst->count); i++) {
        Id part = operand(v, is_replicated ? 0 : i);
        expect_type(v, part, is(type, ShapeStruct) ? member_type(v, type, i) : type->element, "a constituent");
    }
}

static void check_data(Validator *v, const Type *type) {
    REQUIRE(v, is(type, ShapeArray) && is(type->element, IntScalar), "the result must be an array of integers");
    uint32_t words = type->bytes / 4 + !!(type->bytes % 4);
    REQUIRE(v, !type->count || v->inst->count == words, "%s takes %u words, but %u are given", type_name(v, type),
            words, v->inst->count);
}

static bool needs_kernel(Op op) {
    return IS_ONE_OF(op, OpConvertFToS, OpConvertSToF, OpConvertFToU, OpConvertUToF, OpConvertPtrToU, OpConvertUToPtr,
                     OpGenericCastToPtr, OpPtrCastToGeneric, OpBitcast, OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv,
                     OpFRem, OpFMod, OpAccessChain, OpInBoundsAccessChain, OpPtrAccessChain, OpInBoundsPtrAccessChain);
}

// The operation follows the rules of the instruction that it names.
static void check_operation(Validator *v) {
    const Inst *inst = v->inst;
    Op op = operand(v, SPEC_OPCODE);
    const char *name = grammar_op_name(op);
    if (op == OpQuantizeToF16) require_capability(v, CapabilityShader, "a specialized OpQuantizeToF16");
    if (needs_kernel(op) ||
        (op == OpUConvert && !is_since(v, SPIRV_1_4) && !ir_has_extension(v->module, "SPV_AMD_gpu_shader_int16"))) {
        REQUIRE_THOROUGH(v, has(v, CapabilityKernel), "a specialized %s needs %sthe capability Kernel", name,
                         op == OpUConvert ? "SPIR-V 1.4 or " : "");
    }
    FOR_EACH_USE(use, inst) {
        Op part = op_of(v, *use);
        REQUIRE(v,
                op_is_constant(part) || op_is_type(part) || part == OpUndef || part == OpPoisonKHR ||
                    is_variable(inst_of(v, *use)),
                "the operand %s is not a constant", name_of(v, *use));
    }
    if (grammar_op(op)->op_class == ClassMemory) return; // LLVM mistypes its access chains, and no pass looks into them
    Inst operation = *inst;
    operation.op = (uint16_t)op;
    operation.operands += SPEC_OPERANDS;
    operation.count -= SPEC_OPERANDS;
    operation.id_mask >>= SPEC_OPERANDS;
    v->inst = &operation;
    check_operation_rules(v);
    v->inst = inst;
}

void check_constant(Validator *v) {
    const Type *type = result_type(v);
    switch (v->inst->op) {
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: expect_result(v, Bool); break;
    case OpConstant:
    case OpSpecConstant: check_literal(v); break;
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantCompositeReplicateEXT: check_constituents(v); break;
    case OpConstantSampler: expect_result(v, Sampler); break;
    case OpConstantNull: REQUIRE(v, !(type->contents & HoldsNoNull), "%s has no null value", type_name(v, type)); break;
    case OpConstantSizeOfEXT:
        expect_result(v, Int32Or64);
        REQUIRE(v,
                as_type(v, operand(v, 0))->contents == (HoldsDescriptor | HoldsNoNull) ||
                    op_of(v, operand(v, 0)) == OpTypeTensorARM,
                "%s is not a descriptor type", name_of(v, operand(v, 0)));
        break;
    case OpConstantDataKHR:
    case OpSpecConstantDataKHR: check_data(v, type); break;
    case OpSpecConstantOp: check_operation(v); break;
    default: break;
    }
    const uint32_t *built_in = ir_decoration(v->module, v->inst->id, DecorationBuiltIn);
    if (built_in && *built_in == BuiltInWorkgroupSize) v->workgroup_size = v->inst->id;
    REQUIRE(v, !(type->contents & v->limited_contents),
            "%s may only be loaded, stored and converted without the capability for its arithmetic",
            type_name(v, type));
}
