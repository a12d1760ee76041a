// Cooperative matrices and vectors, and the tensor layouts that address them.
#include "validate/rules.h"

enum { MATRIX_SCOPE = 1, MATRIX_ROWS, MATRIX_COLUMNS, MATRIX_USE };
enum { TENSOR_DIMENSIONS }; // of the types of layouts and views

void check_cooperative_matrix_type(Validator *v, const Type *component) {
    REQUIRE(v, is(component, NumberScalar), "the component, %s, must be a number", type_name(v, component));
    if (component->contents & HoldsBfloat16) {
        require_capability(v, CapabilityBFloat16CooperativeMatrixKHR, "a cooperative matrix of bfloat16");
    }
    if (component->contents & HoldsFloat8) {
        require_capability(v, CapabilityFloat8CooperativeMatrixEXT, "a cooperative matrix of 8-bit floats");
    }
    static const char *const roles[] = {"the scope", "the row count", "the column count", "the use"};
    for (uint32_t i = MATRIX_SCOPE; i < v->inst->count; i++) expect(v, i, ConstantInt, roles[i - MATRIX_SCOPE]);
    uint64_t scope = ScopeSubgroup;
    known_integer(v, operand(v, MATRIX_SCOPE), &scope);
    REQUIRE_RULE(v, "Scope-12243", scope == ScopeSubgroup || scope == ScopeWorkgroup,
                 "the scope of a cooperative matrix must be Workgroup or Subgroup");
    if (scope == ScopeWorkgroup) v->has_workgroup_matrix = true;
    if (scope != ScopeWorkgroup || !v->is_thorough) return;
    FOR_EACH_INST(mode, v->module, v->module->sections[SectionExecutionModes]) {
        for (uint32_t i = MODE_VALUES; mode->operands[MODE_MODE] == ExecutionModeLocalSizeId && i < mode->count; i++) {
            REQUIRE(v, mode->operands[i] < v->inst->id,
                    "a matrix of Workgroup scope must come after the constants of LocalSizeId");
        }
    }
}

// Specialization constants may be anything.
static bool may_be_equal(const Validator *v, Id first, Id second) {
    uint64_t one = 0, other = 0;
    return !known_integer(v, first, &one) || !known_integer(v, second, &other) || one == other;
}

static bool has_use(const Validator *v, const Type *matrix, CooperativeMatrixUse use) {
    uint64_t value = 0;
    return matrix->op != OpTypeCooperativeMatrixKHR || !known_integer(v, matrix->operands[MATRIX_USE], &value) ||
           value == use;
}

static void require_same(Validator *v, const Type *first, uint32_t one, const Type *second, uint32_t other) {
    static const char *const names[] = {"", "scope", "row count", "column count", "use"};
    REQUIRE(v, may_be_equal(v, first->operands[one], second->operands[other]), "the %s of %s must be the %s of %s",
            names[one], type_name(v, first), names[other], type_name(v, second));
}

void require_same_cooperative_shape(Validator *v, const Type *first, const Type *second, bool use) {
    bool is_transposed = is_decorated(v, v->inst->id, DecorationCooperativeMatrixTransposeEXT) ||
                         v->inst->op == OpCooperativeMatrixTransposeNV;
    require_same(v, first, MATRIX_SCOPE, second, MATRIX_SCOPE);
    require_same(v, first, MATRIX_ROWS, second, is_transposed ? MATRIX_COLUMNS : MATRIX_ROWS);
    require_same(v, first, MATRIX_COLUMNS, second, is_transposed ? MATRIX_ROWS : MATRIX_COLUMNS);
    if (!use || first->op != OpTypeCooperativeMatrixKHR) return;
    bool may_change_use = grammar_op(v->inst->op)->op_class == ClassConversion && v->inst->op != OpBitcast &&
                          (has(v, CapabilityCooperativeMatrixConversionsEXT) ||
                           (has(v, CapabilityCooperativeMatrixConversionsNV) &&
                            has_use(v, first, CooperativeMatrixUseMatrixAccumulatorKHR)));
    if (!may_change_use) require_same(v, first, MATRIX_USE, second, MATRIX_USE);
}

static void check_multiply_add(Validator *v) {
    const Type *a = operand_type(v, 0), *b = operand_type(v, 1), *c = operand_type(v, 2), *result = result_type(v);
    Op form = v->inst->op == OpCooperativeMatrixMulAddNV ? OpTypeCooperativeMatrixNV : OpTypeCooperativeMatrixKHR;
    REQUIRE(v, a->op == form && b->op == form && c->op == form && result->op == form, "all four matrices must be of %s",
            grammar_op_name(form));
    REQUIRE(v,
            has_use(v, a, CooperativeMatrixUseMatrixAKHR) && has_use(v, b, CooperativeMatrixUseMatrixBKHR) &&
                has_use(v, c, CooperativeMatrixUseMatrixAccumulatorKHR) &&
                has_use(v, result, CooperativeMatrixUseMatrixAccumulatorKHR),
            "the operands must have the uses MatrixA, MatrixB and MatrixAccumulator, and the result the last");
    const Type *all[] = {a, b, c};
    for (uint32_t i = 0; form == OpTypeCooperativeMatrixKHR && i < COUNT_OF(all); i++) {
        REQUIRE_THOROUGH(v, !op_is_spec_constant(op_of(v, all[i]->operands[MATRIX_USE])),
                         "the use of %s cannot be left to specialization", type_name(v, all[i]));
    }
    require_same_cooperative_shape(v, c, result, false);
    require_same(v, a, MATRIX_SCOPE, c, MATRIX_SCOPE);
    require_same(v, b, MATRIX_SCOPE, c, MATRIX_SCOPE);
    require_same(v, a, MATRIX_ROWS, c, MATRIX_ROWS);
    require_same(v, a, MATRIX_COLUMNS, b, MATRIX_ROWS);
    require_same(v, b, MATRIX_COLUMNS, c, MATRIX_COLUMNS);
}

static const Type *expect_backing(Validator *v) {
    const Type *pointer = expect(v, 0, Pointer, "the pointer");
    REQUIRE_VULKAN(v, "Pointer-08973",
                   IS_ONE_OF(pointer->storage, StorageClassWorkgroup, StorageClassStorageBuffer,
                             StorageClassPhysicalStorageBuffer),
                   "the pointer must point to Workgroup, StorageBuffer or PhysicalStorageBuffer");
    return pointer;
}

static void check_matrix_access(Validator *v, Access access) {
    const Type *pointer = expect_backing(v);
    REQUIRE(v, pointer->op != OpTypePointer || is(pointer->element, BasicNumber),
            "the pointer must point to a scalar or a vector");
    // A store has its object after the pointer. NVIDIA's forms have a stride and then a layout.
    uint32_t first = access == AccessRead ? 1 : 2, second = first + 1, memory = first + 2;
    if (v->inst->op == OpCooperativeMatrixLoadKHR || v->inst->op == OpCooperativeMatrixStoreKHR) {
        uint64_t layout = 0;
        bool needs_stride =
            known_integer(v, operand(v, first), &layout) && layout <= CooperativeMatrixLayoutColumnMajorKHR;
        REQUIRE(v, !needs_stride || second < v->inst->count, "this layout needs a stride");
    } else {
        REQUIRE(v, is_constant(v, operand(v, second)), "whether it is column-major must be a constant");
    }
    if (memory < v->inst->count) check_memory_operands(v, memory, pointer, access);
}

static const Inst *expect_callback(Validator *v, uint32_t index, uint32_t parameter_count) {
    const Inst *function = inst_of(v, operand(v, index));
    REQUIRE(v, function->op == OpFunction, "%s is not a function", name_of(v, function->id));
    const Inst *signature = inst_of(v, function->operands[FUNCTION_TYPE]);
    REQUIRE(v, signature->op == OpTypeFunction && signature->count == SIGNATURE_PARAMETERS + parameter_count,
            "%s must have %u parameters", name_of(v, function->id), parameter_count);
    return signature;
}

static const Type *parameter_type(const Validator *v, const Inst *signature, uint32_t index) {
    return as_type(v, signature->operands[SIGNATURE_PARAMETERS + index]);
}

static uint64_t dimensions_of(const Validator *v, const Type *tensor) {
    uint64_t count = 0;
    known_integer(v, tensor->operands[TENSOR_DIMENSIONS], &count);
    return count;
}

static void check_decoder(Validator *v, uint32_t index, const Type *matrix, const Type *layout) {
    const Inst *signature = expect_callback(v, index, 3);
    REQUIRE(v, as_type(v, signature->operands[SIGNATURE_RESULT])->scalar == matrix->scalar,
            "the decoder must return the matrix's component type");
    REQUIRE(v, parameter_type(v, signature, 0)->storage == StorageClassPhysicalStorageBuffer,
            "the decoder's first parameter must point to PhysicalStorageBuffer");
    for (uint32_t i = 1; i < 3; i++) {
        const Type *type = parameter_type(v, signature, i);
        REQUIRE(v,
                is(type, ShapeArray) && type_fits(type->element, Int32) &&
                    counts_agree(type->count, (uint32_t)dimensions_of(v, layout)),
                "the decoder's coordinates must be arrays of a 32-bit integer for each dimension");
    }
}

static void check_tensor_access(Validator *v, Access access) {
    enum { TENSOR_OBJECT = 1, TENSOR_LAYOUT, TENSOR_ACCESS };
    uint32_t next = check_memory_operands(v, TENSOR_ACCESS, expect_backing(v), access), mask = operand(v, next++);
    if (mask & TensorAddressingOperandsTensorView) expect(v, next++, TensorView, "the view");
    REQUIRE(v, next == v->inst->count || access == AccessRead, "only a load can have a decoder");
    for (; next < v->inst->count; next++)
        check_decoder(v, next, operand_type(v, TENSOR_OBJECT), operand_type(v, TENSOR_LAYOUT));
}

static void check_reduction(Validator *v) {
    enum { REDUCE_MATRIX, REDUCE_HOW, REDUCE_FUNCTION };
    const Type *result = result_type(v), *matrix = operand_type(v, REDUCE_MATRIX);
    uint32_t how = operand(v, REDUCE_HOW);
    REQUIRE(v, result->element == matrix->element, "the result must have the matrix's component type");
    REQUIRE(v,
            has_use(v, result, CooperativeMatrixUseMatrixAccumulatorKHR) &&
                has_use(v, matrix, CooperativeMatrixUseMatrixAccumulatorKHR),
            "both matrices must have the use MatrixAccumulator");
    require_same(v, result, MATRIX_SCOPE, matrix, MATRIX_SCOPE);
    REQUIRE(v, !(how & CooperativeMatrixReduce2x2) || how == CooperativeMatrixReduce2x2,
            "2x2 cannot go with Row or Column");
    if (how == CooperativeMatrixReduceRow) require_same(v, result, MATRIX_ROWS, matrix, MATRIX_ROWS);
    if (how == CooperativeMatrixReduceColumn) require_same(v, result, MATRIX_COLUMNS, matrix, MATRIX_COLUMNS);
    const Inst *signature = expect_callback(v, REDUCE_FUNCTION, 2);
    for (uint32_t i = 0; i < signature->count; i++) {
        REQUIRE(v, signature->operands[i] == matrix->element->id,
                "the function must take and return the matrix's component type");
    }
}

static void check_per_element(Validator *v) {
    enum { EACH_FUNCTION = 1, EXTRA_ARGUMENTS };
    enum { ROW, COLUMN, COMPONENT, FIXED_PARAMETERS };
    const Inst *signature = expect_callback(v, EACH_FUNCTION, FIXED_PARAMETERS + v->inst->count - EXTRA_ARGUMENTS);
    const Type *component = result_type(v)->element;
    REQUIRE(v,
            signature->operands[SIGNATURE_RESULT] == component->id &&
                parameter_type(v, signature, COMPONENT) == component &&
                type_fits(parameter_type(v, signature, ROW), Int32) &&
                type_fits(parameter_type(v, signature, COLUMN), Int32),
            "the function must take a row, a column and a component, and return a component");
}

static void check_tensor_setting(Validator *v, uint64_t count) {
    REQUIRE(v, !count || v->inst->count == count + 1, "%s needs %u values", op_name(v), (unsigned)count);
    for (uint32_t i = 1; i < v->inst->count; i++) expect(v, i, Int32, "a value");
}

static const Type *expect_array_pointer(Validator *v, uint32_t index) {
    const Type *pointer = operand_type(v, index);
    REQUIRE(v,
            pointer->op != OpTypePointer ||
                (is(pointer->element, ShapeArrays) && is(pointer->element->element, BasicNumber)),
            "%s must point to an array of scalars or vectors", name_of(v, operand(v, index)));
    return pointer;
}

static void check_vector_access(Validator *v, Access access) {
    expect_array_pointer(v, 0);
    check_memory_operands(v, access == AccessRead ? 2 : 3, expect_backing(v), access);
}

static void check_outer_product(Validator *v) {
    enum { OUTER_POINTER, OUTER_OFFSET, OUTER_LEFT, OUTER_RIGHT };
    REQUIRE(v, operand_type(v, OUTER_LEFT)->element == operand_type(v, OUTER_RIGHT)->element,
            "both vectors must have the same component type");
    expect_array_pointer(v, OUTER_POINTER);
}

static void check_vector_product(Validator *v) {
    enum { PRODUCT_INPUT, PRODUCT_INTERPRETATION, PRODUCT_MATRIX, PRODUCT_BIAS = 5, BIAS_OPERANDS = 3 };
    enum { SIZES_ROWS, SIZES_COLUMNS, SIZES_TRANSPOSE = 3 };
    bool has_bias = v->inst->op == OpCooperativeVectorMatrixMulAddNV;
    expect_array_pointer(v, PRODUCT_MATRIX);
    if (has_bias) expect_array_pointer(v, PRODUCT_BIAS);
    uint64_t rows = 0, columns = 0, interpretation = ComponentTypeSignedInt8PackedNV;
    uint32_t sizes = PRODUCT_BIAS + (has_bias ? BIAS_OPERANDS : 0);
    REQUIRE(v, is_constant(v, operand(v, sizes + SIZES_TRANSPOSE)), "whether to transpose must be a constant");
    known_integer(v, operand(v, sizes + SIZES_ROWS), &rows);
    known_integer(v, operand(v, sizes + SIZES_COLUMNS), &columns);
    known_integer(v, operand(v, PRODUCT_INTERPRETATION), &interpretation);
    bool is_packed =
        interpretation == ComponentTypeSignedInt8PackedNV || interpretation == ComponentTypeUnsignedInt8PackedNV;
    REQUIRE(v, counts_agree(result_type(v)->count, (uint32_t)rows), "the result must have M components, %u",
            (unsigned)rows);
    REQUIRE(v, is_packed || counts_agree(operand_type(v, PRODUCT_INPUT)->count, (uint32_t)columns),
            "the input must have K components, %u", (unsigned)columns);
}

void check_tensor_addressing_type(Validator *v) {
    enum { MOST_DIMENSIONS = 5 };
    enum { LAYOUT_CLAMP = TENSOR_DIMENSIONS + 1, VIEW_HAS_DIMENSIONS = LAYOUT_CLAMP, VIEW_PERMUTATION };
    uint64_t count = 1, mode = 0;
    expect(v, TENSOR_DIMENSIONS, Int32, "the dimension count");
    bool is_counted = known_integer(v, operand(v, TENSOR_DIMENSIONS), &count);
    REQUIRE(v, count && count <= MOST_DIMENSIONS, "there must be 1 to 5 dimensions");
    if (v->inst->op == OpTypeTensorLayoutNV) {
        expect(v, LAYOUT_CLAMP, Int32, "the clamp mode");
        known_integer(v, operand(v, LAYOUT_CLAMP), &mode);
        REQUIRE(v, grammar_enumerant(KindTensorClampMode, (uint32_t)mode), "%u is not a clamp mode", (unsigned)mode);
        return;
    }
    expect(v, VIEW_HAS_DIMENSIONS, Bool, "whether it has dimensions");
    REQUIRE(v, !is_counted || v->inst->count == VIEW_PERMUTATION + count,
            "the permutation needs a value for each dimension");
    uint32_t seen = 0;
    for (uint32_t i = VIEW_PERMUTATION; i < v->inst->count; i++) {
        uint64_t place = 0;
        expect(v, i, Int32, "a value of the permutation");
        if (!is_counted || !known_integer(v, operand(v, i), &place)) continue;
        REQUIRE(v, place < count && !(seen >> place & 1), "the values are not a permutation of the dimensions");
        seen |= 1U << place;
    }
}

void check_cooperative(Validator *v) {
    switch (v->inst->op) {
    case OpCooperativeMatrixMulAddKHR:
    case OpCooperativeMatrixMulAddNV: check_multiply_add(v); break;
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixLoadNV: check_matrix_access(v, AccessRead); break;
    case OpCooperativeMatrixStoreKHR:
    case OpCooperativeMatrixStoreNV: check_matrix_access(v, AccessWrite); break;
    case OpCooperativeMatrixLoadTensorNV: check_tensor_access(v, AccessRead); break;
    case OpCooperativeMatrixStoreTensorNV: check_tensor_access(v, AccessWrite); break;
    case OpCooperativeMatrixLengthKHR:
    case OpCooperativeMatrixLengthNV:
        REQUIRE(v, is(as_type(v, operand(v, 0)), AnyCooperative), "%s is not a cooperative matrix type",
                name_of(v, operand(v, 0)));
        break;
    case OpCooperativeMatrixReduceEXT: check_reduction(v); break;
    case OpCooperativeMatrixPerElementOpEXT: check_per_element(v); break;
    case OpCooperativeMatrixConvertUseEXT:
    case OpCooperativeMatrixTransposeNV:
        REQUIRE(v, result_type(v)->element == operand_type(v, 0)->element,
                "the result must have the matrix's component type");
        require_same_cooperative_shape(v, operand_type(v, 0), result_type(v), false);
        break;
    case OpTensorLayoutSetDimensionNV:
    case OpTensorLayoutSetStrideNV:
    case OpTensorLayoutSetBlockSizeNV:
    case OpTensorViewSetDimensionNV:
    case OpTensorViewSetStrideNV: check_tensor_setting(v, dimensions_of(v, result_type(v))); break;
    case OpTensorLayoutSliceNV: check_tensor_setting(v, 2 * dimensions_of(v, result_type(v))); break;
    case OpCooperativeVectorLoadNV: check_vector_access(v, AccessRead); break;
    case OpCooperativeVectorStoreNV: check_vector_access(v, AccessWrite); break;
    case OpCooperativeVectorMatrixMulNV:
    case OpCooperativeVectorMatrixMulAddNV: check_vector_product(v); break;
    case OpCooperativeVectorOuterProductAccumulateNV: check_outer_product(v); break;
    case OpCooperativeVectorReduceSumAccumulateNV: expect_array_pointer(v, 0); break;
    default: break;
    }
}
