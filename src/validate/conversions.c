// What the signatures of conversions leave unsaid.
#include "validate/rules.h"

static void check_address_conversion(Validator *v, const Type *pointer, const Type *integer) {
    REQUIRE(v, v->addressing != AddressingModelLogical, "a logical pointer has no address");
    if (v->addressing != AddressingModelPhysicalStorageBuffer64) return;
    REQUIRE(v, pointer->storage == StorageClassPhysicalStorageBuffer,
            "only a pointer to PhysicalStorageBuffer has an address");
    REQUIRE_VULKAN(v, "PhysicalStorageBuffer64-04710", integer->width == 64, "an address must have 64 bits");
}

static void check_generic_cast(Validator *v, const Type *generic, const Type *specific) {
    enum { CAST_STORAGE = 1 };
    REQUIRE(v, generic->storage == StorageClassGeneric, "%s must point to Generic", type_name(v, generic));
    REQUIRE(v, IS_ONE_OF(specific->storage, StorageClassWorkgroup, StorageClassCrossWorkgroup, StorageClassFunction),
            "%s must point to Workgroup, CrossWorkgroup or Function", type_name(v, specific));
    REQUIRE(v, generic->element == specific->element, "both pointers must point to the same type");
    REQUIRE(v, v->inst->op != OpGenericCastToPtrExplicit || specific->storage == operand(v, CAST_STORAGE),
            "the result must point to %s", storage_name(operand(v, CAST_STORAGE)));
}

static void check_pointer_bitcast(Validator *v, const Type *pointer, const Type *other) {
    if (is(other, ShapePointer)) {
        REQUIRE(v, pointer->storage == other->storage || !v->is_shader,
                "both pointers must have the same storage class");
        return;
    }
    bool takes_vectors = is_since(v, SPIRV_1_5) || v->extensions[SPV_KHR_physical_storage_buffer];
    REQUIRE(v, is(other, IntScalar) || (takes_vectors && type_fits(other, Int32s)),
            "a pointer cannot be cast to or from %s", type_name(v, other));
}

static void check_bitcast(Validator *v, const Type *to, const Type *from) {
    const Type *both[] = {to, from};
    for (uint32_t i = 0; i < COUNT_OF(both); i++) {
        REQUIRE(v, is(both[i], BasicNumber | ShapePointer | ShapeCooperative),
                "only numbers and pointers can be cast, and %s is neither", type_name(v, both[i]));
    }
    if ((to->shape | from->shape) & ShapeCooperative) {
        REQUIRE(v, to->op == from->op, "a cooperative matrix can only be cast to or from another");
        require_same_cooperative_shape(v, to, from, true);
    }
    if (is(to, ShapePointer)) check_pointer_bitcast(v, to, from);
    else if (is(from, ShapePointer)) check_pointer_bitcast(v, from, to);
    else if (is(to, AnyCooperative)) REQUIRE(v, to->width == from->width, "the components must have the same width");
    else {
        REQUIRE(v, counts_agree(to->width * to->count, from->width * from->count),
                "%s and %s must have the same number of bits", type_name(v, from), type_name(v, to));
    }
}

static bool is_microscaled(const Type *type) {
    return (type->shape & ShapeEncoded) && type->scalar->operands[FLOAT_ENCODING] >= FPEncodingFloat6E2M3EXT;
}

static void check_microscaling(Validator *v, const Type *to, const Type *from) {
    if (!v->is_vulkan || !(is_microscaled(to) || (is_microscaled(from) && v->inst->op != OpFConvert))) return;
    refuse_by(v, v->inst->op == OpFConvert ? "StandaloneSpirv-OpFConvert-12466" : "StandaloneSpirv-OpConvertFToU-12465",
              NULL, "a microscaling format can only be converted to another float");
}

void check_conversion(Validator *v) {
    const Type *to = result_type(v), *from = operand_type(v, 0);
    switch (v->inst->op) {
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF: check_microscaling(v, to, from); break;
    case OpUConvert:
    case OpSConvert: REQUIRE(v, to->width != from->width, "the result must have another width than the operand"); break;
    case OpFConvert:
        REQUIRE(v, to->scalar != from->scalar, "the result must have another component type than the operand");
        check_microscaling(v, to, from);
        break;
    case OpConvertPtrToU: check_address_conversion(v, from, to); break;
    case OpConvertUToPtr: check_address_conversion(v, to, from); break;
    case OpPtrCastToGeneric: check_generic_cast(v, to, from); break;
    case OpGenericCastToPtr:
    case OpGenericCastToPtrExplicit: check_generic_cast(v, from, to); break;
    case OpBitcast: check_bitcast(v, to, from); break;
    default: break;
    }
}
