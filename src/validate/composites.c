// Making composites, taking them apart, copying and selecting.
#include "validate/rules.h"

enum { MOST_INDEXES = 255 };

static void check_vector_construction(Validator *v, const Type *result) {
    REQUIRE(v, v->inst->count >= 2 || result->op != OpTypeVector || result->count == 1,
            "a vector needs at least two constituents");
    uint32_t given = 0;
    bool is_counted = result->count;
    for (uint32_t i = 0; i < v->inst->count; i++) {
        const Type *part = operand_type(v, i);
        REQUIRE(v, part == result->element || (is(part, AnyVector) && part->element == result->element),
                "the constituent %s must be a scalar or vector of %s", name_of(v, operand(v, i)),
                type_name(v, result->element));
        given += is(part, AnyVector) ? part->count : 1;
        is_counted &= part->count || !is(part, AnyVector);
    }
    REQUIRE(v, !is_counted || given == result->count, "%s has %u components, but %u are given", type_name(v, result),
            result->count, given);
}

static void check_construction(Validator *v) {
    const Type *result = result_type(v);
    bool is_replicated = v->inst->op == OpCompositeConstructReplicateEXT, is_struct = is(result, ShapeStruct);
    if (is(result, AnyVector) && !is_replicated) {
        check_vector_construction(v, result);
        return;
    }
    REQUIRE(v, result->shape & (ShapeVector | ShapeMatrix | ShapeArray | ShapeStruct | ShapeCooperative),
            "the result must be a composite, but its type is %s", type_name(v, result));
    uint32_t count = is(result, AnyCooperative) ? 1 : result->count;
    REQUIRE(v, is_replicated || (!count && !is_struct) || v->inst->count == count, "%s has %u parts, but %u are given",
            type_name(v, result), count, v->inst->count);
    for (uint32_t i = 0; i < (is_struct ? count : v->inst->count); i++) {
        expect_type(v, operand(v, is_replicated ? 0 : i), is_struct ? member_type(v, result, i) : result->element,
                    "a constituent");
    }
}

// The part of `type` that the literals from `first` name.
static const Type *indexed_part(Validator *v, const Type *type, uint32_t first) {
    REQUIRE(v, v->inst->count > first, "%s needs at least one index", op_name(v));
    require_within(v, v->inst->count - first, MOST_INDEXES, NULL, "indexes");
    for (uint32_t i = first; i < v->inst->count; i++) {
        uint32_t index = operand(v, i);
        REQUIRE(v, type->shape & (ShapeVector | ShapeMatrix | ShapeArrays | ShapeStruct | ShapeCooperative),
                "there are too many indexes: %s has no parts", type_name(v, type));
        REQUIRE(v, index < type->count || (!type->count && !is(type, ShapeStruct)),
                "the index %u is past the end of %s, which has %u parts", index, type_name(v, type), type->count);
        type = is(type, ShapeStruct) ? member_type(v, type, index) : type->element;
    }
    return type;
}

static void require_result(Validator *v, const Type *wanted) {
    REQUIRE(v, result_type(v) == wanted, "the result must have the type %s, but has %s", type_name(v, wanted),
            type_name(v, result_type(v)));
}

static void check_shuffle(Validator *v) {
    const Type *result = result_type(v), *first = operand_type(v, SHUFFLE_FIRST),
               *second = operand_type(v, SHUFFLE_SECOND);
    uint32_t count = v->inst->count - (uint32_t)SHUFFLE_COMPONENTS, choices = first->count + second->count;
    REQUIRE(v, counts_agree(result->count, count) && count, "%s has %u components, but %u are given",
            type_name(v, result), result->count, count);
    REQUIRE(v, first->element == result->element && second->element == result->element,
            "both vectors must have the result's component type");
    for (uint32_t i = SHUFFLE_COMPONENTS; i < v->inst->count; i++) {
        REQUIRE(v, operand(v, i) < choices || operand(v, i) == SHUFFLE_UNDEFINED,
                "there is no component %u: the vectors have %u between them", operand(v, i), choices);
    }
}

static void check_transpose(Validator *v) {
    const Type *result = result_type(v), *matrix = operand_type(v, 0);
    REQUIRE(v,
            result->scalar == matrix->scalar && result->count == matrix->element->count &&
                result->element->count == matrix->count,
            "%s is not the transpose of %s", type_name(v, result), type_name(v, matrix));
}

void check_composite(Validator *v) {
    const Type *result = result_type(v);
    switch (v->inst->op) {
    case OpVectorExtractDynamic: require_result(v, operand_type(v, 0)->element); break;
    case OpVectorShuffle: check_shuffle(v); break;
    case OpCompositeConstruct:
    case OpCompositeConstructReplicateEXT: check_construction(v); break;
    case OpCompositeExtract:
        require_result(v, indexed_part(v, operand_type(v, EXTRACT_COMPOSITE), EXTRACT_INDEXES));
        break;
    case OpCompositeInsert:
        expect_type(v, operand(v, INSERT_OBJECT), indexed_part(v, result, INSERT_INDEXES), "the object");
        break;
    case OpCopyObject:
        REQUIRE(v, !is(result, ShapeVoid), "there is no value of type void to copy");
        if (is(result, ShapePointer)) note_origin(v, operand(v, 0));
        break;
    case OpTranspose: check_transpose(v); break;
    case OpCopyLogical:
        REQUIRE(v, result != operand_type(v, 0), "the result must have another type than the operand");
        REQUIRE(v, types_match_logically(v, result, operand_type(v, 0), false), "%s does not logically match %s",
                type_name(v, result), type_name(v, operand_type(v, 0)));
        break;
    default: break;
    }
}

void check_select(Validator *v) {
    if (v->inst->op != OpSelect) return;
    const Type *result = result_type(v), *condition = operand_type(v, SELECT_CONDITION);
    bool takes_composites = is_since(v, SPIRV_1_4);
    if (result->contents & HoldsDescriptor && is(result, ShapeOther)) {
        REQUIRE(v, has(v, CapabilityBindlessTextureNV),
                "selecting a descriptor needs the capability BindlessTextureNV");
    } else if (is(result, ShapePointer)) {
        REQUIRE_THOROUGH(v, v->addressing != AddressingModelLogical || has(v, CapabilityVariablePointersStorageBuffer),
                         "selecting a pointer needs the capability VariablePointers or VariablePointersStorageBuffer");
    } else if (!is(result, AnyBasic)) {
        REQUIRE(v, is(result, AnyMatrix | ShapeArray | ShapeStruct), "%s cannot be selected", type_name(v, result));
        REQUIRE_THOROUGH(v, takes_composites, "selecting a matrix, an array or a struct needs SPIR-V 1.4");
    }
    uint32_t count = is(result, AnyVector) ? result->count : 1;
    REQUIRE(v,
            counts_agree(condition->count, count) ||
                (is(condition, BoolScalar) && (takes_composites || !v->is_thorough)),
            "the condition must have as many components as the result");
}
