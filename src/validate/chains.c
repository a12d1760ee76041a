// Access chains, and the variable that each pointer comes from.
#include "validate/rules.h"

static bool is_untyped_chain(Op op) {
    return IS_ONE_OF(op, OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR, OpUntypedPtrAccessChainKHR,
                     OpUntypedInBoundsPtrAccessChainKHR);
}

static bool steps_over_elements(Op op) {
    return IS_ONE_OF(op, OpPtrAccessChain, OpInBoundsPtrAccessChain, OpUntypedPtrAccessChainKHR,
                     OpUntypedInBoundsPtrAccessChainKHR);
}

// Each derived pointer keeps its origin in its scratch, so that long chains cost nothing.
void note_origin(const Validator *v, Id base) { ir_get(v->module, v->inst->id)->scratch = pointer_origin(v, base)->id; }

const Inst *pointer_origin(const Validator *v, Id pointer) {
    const Inst *inst = inst_of(v, pointer);
    return inst->scratch ? inst_of(v, inst->scratch) : inst;
}

static void check_element_step(Validator *v, const Type *base, uint32_t index) {
    // The specification gives the element no type, and spirv-val asks for one only in the plain forms. Passes need it.
    bool is_plain = v->inst->op == OpPtrAccessChain || v->inst->op == OpUntypedPtrAccessChainKHR;
    if (is_plain || !v->is_only) expect(v, index, Int, "the element");
    StorageClass storage = base->storage;
    if (v->addressing == AddressingModelLogical && v->inst->op == OpPtrAccessChain) {
        require_capability(v, CapabilityVariablePointersStorageBuffer, "OpPtrAccessChain on a logical pointer");
    }
    bool is_laid_out = IS_ONE_OF(storage, StorageClassUniform, StorageClassStorageBuffer, StorageClassPushConstant,
                                 StorageClassPhysicalStorageBuffer) ||
                       (storage == StorageClassWorkgroup && has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR));
    bool needs_stride = is_laid_out && (v->is_vulkan || (v->is_shader && is_plain));
    REQUIRE_THOROUGH(v, !needs_stride || is_decorated(v, base->id, DecorationArrayStride),
                     "the base's type, %s, needs an ArrayStride", type_name(v, base));
    bool is_untyped = base->op == OpTypeUntypedPointerKHR;
    if (storage == StorageClassWorkgroup) {
        REQUIRE_VULKAN(v, "Base-07651", is_untyped || has(v, CapabilityVariablePointers),
                       "stepping a pointer to Workgroup needs the capability VariablePointers");
    } else if (storage == StorageClassStorageBuffer) {
        REQUIRE_VULKAN(v, "Base-07652", is_untyped || has(v, CapabilityVariablePointersStorageBuffer),
                       "stepping a pointer to StorageBuffer needs the capability VariablePointersStorageBuffer");
    } else {
        REQUIRE_VULKAN(v, "Base-07650", is_untyped || storage == StorageClassPhysicalStorageBuffer,
                       "a pointer to %s cannot be stepped", storage_name(storage));
    }
}

static const Type *step_into(Validator *v, const Type *type, Id index) {
    const Type *index_type = expect_value(v, index, Int, "an index");
    uint64_t value = 0;
    if (is(type, ShapeStruct)) {
        REQUIRE(v, known_integer(v, index, &value), "the index into the struct %s must be an OpConstant",
                type_name(v, type));
        REQUIRE(v, value < type->count, "the index %s is past the end of %s, which has %u members", name_of(v, index),
                type_name(v, type), type->count);
        return member_type(v, type, (uint32_t)value);
    }
    REQUIRE(v, type->shape & (ShapeVector | ShapeMatrix | ShapeArrays | ShapeCooperative),
            "there are too many indexes: %s has no parts", type_name(v, type));
    bool is_negative = (index_type->shape & ShapeSigned) && known_integer(v, index, &value) &&
                       sign_extend(value, index_type->width) < 0;
    if (is_negative && is_logical_pointer(v, result_type(v)) && !has_flag(v, SMELT_VALIDATE_RELAX_LOGICAL_POINTER)) {
        refuse_by(v, NULL, "--relax-logical-pointer", "the index %s is negative", name_of(v, index));
    }
    return type->element;
}

void check_chain(Validator *v) {
    bool is_untyped = is_untyped_chain(v->inst->op);
    uint32_t base_index = CHAIN_BASE + is_untyped, index = base_index + 1;
    const Type *result = result_type(v), *base = expect(v, base_index, Pointer, "the base");
    note_origin(v, operand(v, base_index));
    REQUIRE(v, result->op == (is_untyped ? OpTypeUntypedPointerKHR : OpTypePointer), "the result must be %s pointer",
            is_untyped ? "an untyped" : "a typed");
    REQUIRE(v, is_untyped || base->op == OpTypePointer, "the base must be a typed pointer");
    REQUIRE(v, result->storage == base->storage, "the result points to %s, but the base to %s",
            storage_name(result->storage), storage_name(base->storage));
    const Type *type = is_untyped ? as_type(v, operand(v, UNTYPED_POINTEE)) : base->element;
    REQUIRE(v, type->id && !(is_untyped && is(type, ShapePointer)), "the base type must be a type, and not a pointer");
    note_view(v, result, type);
    if (steps_over_elements(v->inst->op)) check_element_step(v, base, index++);
    require_within(v, v->inst->count - index, v->options.max_access_chain_indexes, "--max-access-chain-indexes",
                   "indexes");
    bool is_in_matrix = v->matrix_parts.count && map_get(&v->matrix_parts, operand(v, base_index));
    for (; index < v->inst->count; index++) {
        is_in_matrix |= is(type, AnyMatrix);
        type = step_into(v, type, operand(v, index));
    }
    if (is_in_matrix && has(v, CapabilityVariablePointersStorageBuffer))
        *map_at(v->arena, &v->matrix_parts, v->inst->id) = true;
    REQUIRE(v, is_untyped || result->element == type, "the indexes lead to %s, but the result points to %s",
            type_name(v, type), type_name(v, result->element));
}

void check_raw_chain(Validator *v) {
    enum {
        RAW_STRIDE = 1,
        RAW_ROBUSTNESS = 4,
        BOTH = RawAccessChainOperandsRobustnessPerComponentNV | RawAccessChainOperandsRobustnessPerElementNV
    };
    const Type *result = result_type(v);
    REQUIRE(
        v,
        IS_ONE_OF(result->storage, StorageClassStorageBuffer, StorageClassPhysicalStorageBuffer, StorageClassUniform),
        "the result must point to StorageBuffer, PhysicalStorageBuffer or Uniform");
    REQUIRE(v, !is(result->element, ShapeArray | ShapeStruct | AnyMatrix),
            "the result cannot point to an array, a matrix or a struct");
    uint32_t robustness = v->inst->count > RAW_ROBUSTNESS ? operand(v, RAW_ROBUSTNESS) : 0;
    uint64_t stride = 0;
    REQUIRE(v, known_integer(v, operand(v, RAW_STRIDE), &stride), "the stride must be an OpConstant");
    REQUIRE(v, stride || !(robustness & RawAccessChainOperandsRobustnessPerElementNV),
            "robustness per element needs a stride");
    REQUIRE(v, robustness != BOTH, "robustness is either per component or per element");
    REQUIRE(v, !robustness || result->storage != StorageClassPhysicalStorageBuffer,
            "PhysicalStorageBuffer has no robustness");
}
