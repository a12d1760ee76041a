// Type declarations.
#include "validate/rules.h"

// A type that data may have.
static const Type *expect_part(Validator *v, uint32_t index, const char *role) {
    const Type *type = as_type(v, operand(v, index));
    REQUIRE(v, type->id, "%s, %s, is not a type", role, name_of(v, operand(v, index)));
    REQUIRE(v, !is(type, ShapeVoid), "%s cannot be void", role);
    return type;
}

static void check_unique(Validator *v) {
    const Inst *inst = v->inst;
    if (!v->is_thorough || IS_ONE_OF(inst->op, OpTypeArray, OpTypeRuntimeArray, OpTypeStruct, OpTypePointer,
                                     OpTypeUntypedPointerKHR, OpTypeNodePayloadArrayAMDX)) {
        return;
    }
    size_t size = inst->count * sizeof *inst->operands;
    uint32_t hash = hash_word(hash_bytes(inst->operands, size), inst->op);
    Probe probe = table_probe(&v->unique_types, hash);
    for (Id id; (id = probe_next(&probe));) {
        const Inst *other = inst_of(v, id);
        REQUIRE(v,
                other->op != inst->op || other->count != inst->count ||
                    memcmp(other->operands, inst->operands, size) != 0,
                "this type was already declared, as %s",
                name_of(v, inst->op == OpTypeForwardPointer ? operand(v, FORWARD_POINTER) : id));
    }
    table_insert(v->arena, &v->unique_types, hash, inst->id);
}

static bool has_16_bit_storage(const Validator *v) {
    return has(v, CapabilityStorageBuffer16BitAccess) || has(v, CapabilityStoragePushConstant16) ||
           has(v, CapabilityStorageInputOutput16) || has(v, CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static void check_int(Validator *v) {
    uint32_t width = operand(v, NUMBER_WIDTH), signedness = operand(v, INT_SIGNEDNESS);
    bool has_8_bit_storage = has(v, CapabilityStorageBuffer8BitAccess) || has(v, CapabilityStoragePushConstant8) ||
                             has(v, CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR);
    if (width == 8 && !has_8_bit_storage) require_capability(v, CapabilityInt8, "an 8-bit integer");
    if (width == 16 && !has_16_bit_storage(v) && !ir_has_extension(v->module, "SPV_AMD_gpu_shader_int16")) {
        require_capability(v, CapabilityInt16, "a 16-bit integer");
    }
    if (width == 64) require_capability(v, CapabilityInt64, "a 64-bit integer");
    REQUIRE(v, IS_ONE_OF(width, 8, 16, 32, 64), "an integer cannot have %u bits", width);
    if (width != 32) return; // spirv-val looks no further, and some producers lean on that
    REQUIRE(v, signedness <= 1, "the signedness must be 0 or 1, not %u", signedness);
    REQUIRE_THOROUGH(v, !signedness || !has(v, CapabilityKernel), "integers have no signedness in a kernel");
}

static uint32_t width_of_encoding(FPEncoding encoding) {
    if (encoding == FPEncodingBFloat16KHR) return 16;
    if (encoding == FPEncodingFloat6E2M3EXT || encoding == FPEncodingFloat6E3M2EXT) return 6;
    return encoding == FPEncodingFloat4E2M1EXT ? 4 : 8;
}

static void check_float(Validator *v) {
    uint32_t width = operand(v, NUMBER_WIDTH);
    if (v->inst->count > FLOAT_ENCODING) {
        uint32_t needed = width_of_encoding(operand(v, FLOAT_ENCODING));
        REQUIRE(v, width == needed, "this encoding has %u bits, not %u", needed, width);
        return;
    }
    REQUIRE(v, IS_ONE_OF(width, 16, 32, 64), "a float cannot have %u bits", width);
    bool may_declare_half = has(v, CapabilityFloat16Buffer) || has_16_bit_storage(v) ||
                            ir_has_extension(v->module, "SPV_AMD_gpu_shader_half_float") ||
                            v->extensions[SPV_AMD_gpu_shader_half_float_fetch];
    if (width == 16 && !may_declare_half) require_capability(v, CapabilityFloat16, "a 16-bit float");
    if (width == 64) require_capability(v, CapabilityFloat64, "a 64-bit float");
}

static void check_vector(Validator *v) {
    const Type *component = expect_part(v, TYPE_ELEMENT, "the component");
    bool may_point = has(v, CapabilityMaskedGatherScatterINTEL) && is(component, ShapePointer);
    REQUIRE(v, is(component, AnyScalar) || may_point, "the component, %s, must be a scalar", type_name(v, component));
    uint32_t count = operand(v, TYPE_LENGTH);
    if (count && (has(v, CapabilityLongVectorEXT) || has(v, CapabilityVectorAnyINTEL))) return;
    REQUIRE_RULE(v, "None-12295", IS_ONE_OF(count, 2, 3, 4, 8, 16), "a vector cannot have %u components", count);
    if (count > 4) require_capability(v, CapabilityVector16, "a vector of 8 or 16 components");
}

static void check_matrix(Validator *v) {
    const Type *column = expect_part(v, TYPE_ELEMENT, "the column");
    REQUIRE(v, column->op == OpTypeVector && is(column, ShapeVector | ShapeFloat | ShapeEncoded),
            "the column, %s, must be a vector of floats", type_name(v, column));
    uint32_t count = operand(v, TYPE_LENGTH);
    REQUIRE(v, count >= 2 && count <= 4, "a matrix cannot have %u columns", count);
}

static void check_length(Validator *v) {
    const Type *type = expect(v, TYPE_LENGTH, ConstantInt, "the length");
    uint64_t length = 0;
    if (!known_integer(v, operand(v, TYPE_LENGTH), &length)) return;
    bool is_negative = is(type, ShapeSigned | ShapeScalar) && sign_extend(length, type->width) < 0;
    REQUIRE(v, length && !is_negative, "the length, %s, must be at least 1", name_of(v, operand(v, TYPE_LENGTH)));
}

static void check_array(Validator *v) {
    const Type *element = expect_part(v, TYPE_ELEMENT, "the element");
    REQUIRE_THOROUGH(
        v, !v->is_shader || !(element->marks & MarkAnyBlock) || !is_decorated(v, v->inst->id, DecorationArrayStride),
        "an array of blocks cannot have an ArrayStride");
    REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680", element->op != OpTypeRuntimeArray,
                   "the element of an array cannot be a runtime array");
    if (v->inst->op == OpTypeArray) check_length(v);
}

static uint32_t count_built_in_members(const Validator *v, Id type) {
    uint32_t count = 0;
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, type)) {
        count += annotation_is(note, DecorationBuiltIn) && annotation_member(note) != NO_MEMBER;
    }
    return count;
}

static void check_member(Validator *v, const Type *whole, uint32_t index) {
    const Type *member = expect_part(v, index, "a member");
    if (!v->is_thorough) return;
    REQUIRE(v, !(member->marks & MarkBuiltIn), "%s has built-in members, so it cannot be part of another struct",
            type_name(v, member));
    if (member->op == OpTypeRuntimeArray) {
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680", index + 1 == v->inst->count,
                       "only the last member may be a runtime array");
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680", whole->marks & MarkAnyBlock,
                       "a struct that ends in a runtime array must be a Block or a BufferBlock");
    }
    if (member->contents & HoldsBlock) {
        REQUIRE(v, !(whole->marks & MarkAnyBlock), "a block cannot hold another, and %s is or holds one",
                type_name(v, member));
    }
    bool takes_descriptors = has(v, CapabilityDescriptorHeapEXT) || has(v, CapabilityBindlessTextureNV);
    if (v->is_vulkan && (member->contents & (HoldsOpaque | (takes_descriptors ? 0 : HoldsDescriptor))) &&
        !has_flag(v, SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION)) {
        refuse_by(v, takes_descriptors ? "StandaloneSpirv-DescriptorHeapEXT-11482" : "StandaloneSpirv-None-04667",
                  "--before-hlsl-legalization", "a struct cannot hold an opaque type, and %s is or holds one",
                  type_name(v, member));
    }
}

static void check_struct(Validator *v) {
    const Inst *inst = v->inst;
    require_within(v, inst->count, v->options.max_struct_members, "--max-struct-members", "members");
    for (uint32_t i = 0; i < inst->count; i++) check_member(v, as_type(v, inst->id), i);
    uint32_t built_ins = as_type(v, inst->id)->marks & MarkBuiltIn ? count_built_in_members(v, inst->id) : 0;
    REQUIRE_THOROUGH(v, !built_ins || built_ins >= inst->count, "if one member is a built-in, all must be");
}

static void check_pointer_storage(Validator *v, StorageClass storage) {
    REQUIRE_VULKAN(v, "None-04643",
                   !IS_ONE_OF(storage, StorageClassCrossWorkgroup, StorageClassGeneric, StorageClassAtomicCounter) &&
                       storage < StorageClassCodeSectionINTEL,
                   "Vulkan has no storage class %s", storage_name(storage));
}

static void check_pointer(Validator *v) {
    REQUIRE(v, as_type(v, operand(v, POINTER_POINTEE))->id, "the pointee, %s, is not a type",
            name_of(v, operand(v, POINTER_POINTEE)));
    check_pointer_storage(v, operand(v, POINTER_STORAGE));
}

static void check_untyped_pointer(Validator *v) {
    StorageClass storage = operand(v, POINTER_STORAGE);
    if (v->is_vulkan && storage == StorageClassWorkgroup) {
        require_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR, "an untyped pointer to Workgroup");
    }
    bool is_to_descriptor = storage == StorageClassImage || storage == StorageClassUniformConstant;
    REQUIRE_VULKAN(v, "OpTypeUntypedPointerKHR-11417",
                   is_to_descriptor ||
                       IS_ONE_OF(storage, StorageClassWorkgroup, StorageClassStorageBuffer, StorageClassUniform,
                                 StorageClassPushConstant, StorageClassPhysicalStorageBuffer),
                   "an untyped pointer cannot point to %s", storage_name(storage));
    if (v->is_vulkan && is_to_descriptor) {
        require_capability(v, CapabilityDescriptorHeapEXT, "an untyped pointer to a descriptor");
    }
}

static void check_forward_pointer(Validator *v) {
    const Inst *pointer = inst_of(v, operand(v, FORWARD_POINTER));
    REQUIRE(v, pointer->op == OpTypePointer, "%s is not a pointer type", name_of(v, pointer->id));
    REQUIRE(v, pointer->id > v->inst->id, "%s is already defined", name_of(v, pointer->id));
    REQUIRE(v, pointer->operands[POINTER_STORAGE] == operand(v, FORWARD_STORAGE), "%s has another storage class",
            name_of(v, pointer->id));
    REQUIRE(v, op_of(v, pointer->operands[POINTER_POINTEE]) == OpTypeStruct, "%s must point to a struct",
            name_of(v, pointer->id));
    REQUIRE_VULKAN(v, "OpTypeForwardPointer-04711", operand(v, FORWARD_STORAGE) == StorageClassPhysicalStorageBuffer,
                   "a forward pointer must point to PhysicalStorageBuffer");
}

static void check_function_type(Validator *v) {
    REQUIRE(v, as_type(v, operand(v, SIGNATURE_RESULT))->id, "the return type, %s, is not a type",
            name_of(v, operand(v, SIGNATURE_RESULT)));
    for (uint32_t i = SIGNATURE_PARAMETERS; i < v->inst->count; i++) expect_part(v, i, "a parameter");
    require_within(v, v->inst->count - 1U, v->options.max_function_args, "--max-function-args", "parameters");
}

static void check_operands(Validator *v) {
    switch (v->inst->op) {
    case OpTypeInt: check_int(v); break;
    case OpTypeFloat: check_float(v); break;
    case OpTypeVector: check_vector(v); break;
    case OpTypeVectorIdEXT:
        REQUIRE(v, is(expect_part(v, TYPE_ELEMENT, "the component"), AnyScalar), "the component must be a scalar");
        check_length(v);
        break;
    case OpTypeMatrix: check_matrix(v); break;
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeNodePayloadArrayAMDX: check_array(v); break;
    case OpTypeStruct: check_struct(v); break;
    case OpTypePointer: check_pointer(v); break;
    case OpTypeUntypedPointerKHR: check_untyped_pointer(v); break;
    case OpTypeTensorARM:
        REQUIRE(v, is(expect_part(v, TYPE_ELEMENT, "the element"), AnyScalar), "the element must be a scalar");
        if (v->inst->count > TYPE_LENGTH) check_length(v);
        check_tensor_shape(v);
        break;
    case OpTypeGraphARM: check_graph_type(v); break;
    case OpTypeBufferEXT:
        REQUIRE(v, IS_ONE_OF(operand(v, 0), StorageClassUniform, StorageClassStorageBuffer),
                "a buffer must be in Uniform or StorageBuffer");
        break;
    case OpTypeTensorLayoutNV:
    case OpTypeTensorViewNV: check_tensor_addressing_type(v); break;
    case OpTypeImage:
    case OpTypeSampledImage: check_image_type(v); break;
    case OpTypeFunction: check_function_type(v); break;
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
        check_cooperative_matrix_type(v, expect_part(v, TYPE_ELEMENT, "the component"));
        break;
    default: break;
    }
}

// Smelt's own limit, and not a rule of SPIR-V.
static void limit_levels(Validator *v) {
    Type *type = (Type *)as_type(v, v->inst->id);
    Job *job = v->module->job;
    FOR_EACH_USE(use, v->inst) {
        if (as_type(v, *use)->id) type->levels = MAX(type->levels, as_type(v, *use)->levels + 1);
    }
    if (type->levels <= job->settings.max_type_depth) return;
    smelt_diagnostic where = ir_where(v->module, v->inst);
    where.flag = "--max-type-depth";
    job_fail_at(job, SMELT_LIMIT_EXCEEDED, where, "types nest deeper than the limit of %u",
                job->settings.max_type_depth);
}

void check_type(Validator *v) {
    if (v->inst->op == OpTypeForwardPointer) {
        check_forward_pointer(v);
        check_unique(v);
    }
    if (!op_is_type(v->inst->op)) return;
    check_unique(v);
    digest_type(v);
    check_operands(v);
    limit_levels(v);
    require_within(v, as_type(v, v->inst->id)->depth, v->options.max_struct_depth, "--max-struct-depth",
                   "levels of structs");
}
