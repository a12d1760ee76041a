// Loads, stores and copies, and comparing pointers.
#include "validate/rules.h"

uint32_t check_memory_operands(Validator *v, uint32_t index, const Type *pointer, Access access) {
    uint32_t mask = index < v->inst->count ? operand(v, index++) : 0;
    if (mask & MemoryAccessAligned) {
        uint32_t alignment = operand(v, index++);
        REQUIRE(v, alignment && !(alignment & (alignment - 1)), "the alignment, %u, is not a power of two", alignment);
        bool is_plain = v->inst->op == OpLoad || v->inst->op == OpStore;
        REQUIRE_VULKAN(v, "PhysicalStorageBuffer64-06314",
                       pointer->storage != StorageClassPhysicalStorageBuffer || !is_plain ||
                           alignment >= pointer->element->widest / 8,
                       "the alignment, %u, is less than the size of the largest scalar", alignment);
    } else if (v->is_thorough) {
        REQUIRE_RULE(v, "PhysicalStorageBuffer64-04708", pointer->storage != StorageClassPhysicalStorageBuffer,
                     "an access to PhysicalStorageBuffer must be Aligned");
    }
    if (mask & MemoryAccessMakePointerAvailable) {
        REQUIRE(v, access & AccessWrite, "MakePointerAvailable is only for writes");
        check_memory_scope(v, operand(v, index++));
    }
    if (mask & MemoryAccessMakePointerVisible) {
        REQUIRE(v, access & AccessRead, "MakePointerVisible is only for reads");
        check_memory_scope(v, operand(v, index++));
    }
    if (mask & MemoryAccessNonPrivatePointer) {
        REQUIRE(v,
                IS_ONE_OF(pointer->storage, StorageClassUniform, StorageClassWorkgroup, StorageClassCrossWorkgroup,
                          StorageClassGeneric, StorageClassImage, StorageClassStorageBuffer,
                          StorageClassPhysicalStorageBuffer, StorageClassTaskPayloadWorkgroupEXT),
                "a pointer to %s cannot be NonPrivatePointer", storage_name(pointer->storage));
    } else {
        REQUIRE(v, !(mask & (MemoryAccessMakePointerAvailable | MemoryAccessMakePointerVisible)),
                "making a pointer available or visible needs NonPrivatePointer");
    }
    return index + !!(mask & MemoryAccessAliasScopeINTELMask) + !!(mask & MemoryAccessNoAliasINTELMask);
}

static void require_whole_narrow(Validator *v, const Type *type) {
    REQUIRE(v, !(type->contents & v->limited_contents) || is(type, AnyBasic | ShapeMatrix),
            "without the capability for its arithmetic, a narrow type moves only as a scalar, a vector or a matrix");
}

static void check_load(Validator *v) {
    const Type *pointer = expect(v, LOAD_POINTER, Pointer, "the pointer"), *result = result_type(v);
    REQUIRE(v, pointer->op != OpTypePointer || pointer->element == result,
            "the result must have the type that %s points to, %s", name_of(v, operand(v, LOAD_POINTER)),
            type_name(v, pointer->element));
    if ((result->contents & HoldsRuntimeArray) && !has_flag(v, SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION)) {
        refuse_by(v, NULL, "--before-hlsl-legalization", "a runtime array cannot be loaded");
    }
    if (pointer->storage == StorageClassOutput && v->is_vulkan)
        require_stages(v, StagesAll & ~StageMeshEXT, "StandaloneSpirv-MeshEXT-07107", "reading an output");
    if (has(v, CapabilityDescriptorHeapEXT)) check_descriptor_load(v);
    note_view(v, pointer, result);
    require_whole_narrow(v, result);
    check_memory_operands(v, LOAD_ACCESS, pointer, AccessRead);
}

static void require_writable(Validator *v, Id id, const Type *pointer) {
    StorageClass storage = pointer->storage;
    if (storage == StorageClassFunction || !v->is_thorough) return;
    REQUIRE(v,
            !IS_ONE_OF(storage, StorageClassUniformConstant, StorageClassInput, StorageClassPushConstant,
                       StorageClassShaderRecordBufferKHR),
            "%s is read-only", storage_name(storage));
    if (storage == StorageClassHitAttributeKHR) {
        require_stages(v, StagesAll & ~(StageAnyHit | StageClosestHit), "StandaloneSpirv-HitAttributeKHR-04703",
                       "writing to HitAttributeKHR");
    }
    if (storage != StorageClassUniform) return;
    const Inst *origin = pointer_origin(v, id);
    REQUIRE_VULKAN(v, "Uniform-06925",
                   !is_variable(origin) || !(without_array(variable_data(v, origin))->marks & MarkBlock),
                   "a uniform block is read-only");
}

static void check_stored_type(Validator *v, const Type *wanted, const Type *given) {
    if (wanted == given) return;
    bool are_alike = is(wanted, ShapeStruct) && types_match_logically(v, wanted, given, true);
    if (are_alike && has_flag(v, SMELT_VALIDATE_RELAX_STRUCT_STORE)) return;
    refuse_by(v, NULL, are_alike ? "--relax-struct-store" : NULL, "%s points to %s, but the value, %s, has the type %s",
              name_of(v, operand(v, STORE_POINTER)), type_name(v, wanted), name_of(v, operand(v, STORE_VALUE)),
              type_name(v, given));
}

static void check_store(Validator *v) {
    const Type *pointer = expect(v, STORE_POINTER, Pointer, "the pointer"), *value = operand_type(v, STORE_VALUE);
    REQUIRE(v, !is(value, ShapeVoid), "there is no value of type void to store");
    if (pointer->op == OpTypePointer) check_stored_type(v, pointer->element, value);
    require_writable(v, operand(v, STORE_POINTER), pointer);
    note_view(v, pointer, value);
    require_whole_narrow(v, value);
    if (v->is_vulkan && (value->contents & HoldsDescriptor) && is(without_arrays(value), ShapeOther) &&
        !has_flag(v, SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION) && !has(v, CapabilityBindlessTextureNV)) {
        refuse_by(v, "StandaloneSpirv-OpTypeImage-06924", "--before-hlsl-legalization",
                  "a descriptor cannot be stored");
    }
    check_memory_operands(v, STORE_ACCESS, pointer, AccessWrite);
}

static void check_copy_size(Validator *v) {
    const Type *type = expect(v, COPY_SIZE, Int, "the size");
    uint64_t size = 0;
    if (!known_integer(v, operand(v, COPY_SIZE), &size)) return;
    REQUIRE(v, size && !((type->shape & ShapeSigned) && sign_extend(size, type->width) < 0),
            "the size must be positive");
    if (!v->is_shader || size % 4 == 0) return;
    bool has_bytes =
        has(v, CapabilityInt8) || has(v, CapabilityStorageBuffer8BitAccess) || has(v, CapabilityStoragePushConstant8);
    bool has_shorts = has(v, CapabilityInt16) || has(v, CapabilityStorageBuffer16BitAccess) ||
                      has(v, CapabilityStoragePushConstant16);
    REQUIRE_THOROUGH(v, has_bytes || (has_shorts && size % 2 == 0),
                     "without a capability for narrow types, the size must be a multiple of 4");
}

static void check_copy(Validator *v) {
    const Type *target = expect(v, COPY_TARGET, Pointer, "the target"),
               *source = expect(v, COPY_SOURCE, Pointer, "the source");
    uint32_t first = COPY_ACCESS + (v->inst->op == OpCopyMemorySized);
    if (v->inst->op == OpCopyMemorySized) {
        check_copy_size(v);
    } else {
        const Type *copied = target->element->id ? target->element : source->element;
        REQUIRE(v, copied->id && !is(copied, ShapeVoid), "a pointer must say what type is copied");
        REQUIRE(v, !source->element->id || source->element == copied,
                "the target and the source must point to the same type");
        REQUIRE(v, !(copied->contents & v->limited_contents),
                "without the capability for its arithmetic, a narrow type cannot be copied");
    }
    if (!v->is_only) require_writable(v, operand(v, COPY_TARGET), target); // a copy may become a store
    uint32_t second = check_memory_operands(v, first, target, AccessRead | AccessWrite);
    if (second == v->inst->count) {
        check_memory_operands(v, first, source, AccessRead | AccessWrite);
        return;
    }
    REQUIRE_THOROUGH(v, is_since(v, SPIRV_1_4), "a second set of memory operands needs SPIR-V 1.4");
    check_memory_operands(v, first, target, AccessWrite);
    check_memory_operands(v, second, source, AccessRead);
}

static void check_array_length(Validator *v) {
    enum { LENGTH_POINTER, LENGTH_MEMBER };
    bool is_untyped = v->inst->op == OpUntypedArrayLengthKHR;
    const Type *result = expect_result(v, Uint),
               *pointer = expect(v, LENGTH_POINTER + is_untyped, Pointer, "the pointer");
    REQUIRE(v, result->width == 32 || result->width == 64, "the result must have 32 or 64 bits");
    const Type *block = is_untyped ? as_type(v, operand(v, UNTYPED_POINTEE)) : pointer->element;
    REQUIRE(v, is(block, ShapeStruct), "the pointer must point to a struct");
    note_view(v, pointer, block);
    uint32_t member = operand(v, LENGTH_MEMBER + is_untyped);
    REQUIRE(v, block->count && member == block->count - 1 && member_type(v, block, member)->op == OpTypeRuntimeArray,
            "member %u of %s must be its last, and a runtime array", member, type_name(v, block));
    REQUIRE_VULKAN(v, "OpArrayLength-11805", pointer->storage != StorageClassUniform || !(block->marks & MarkBlock),
                   "an array in a uniform block has no length to ask for");
}

static void check_comparison(Validator *v) {
    const Type *first = operand_type(v, 0), *second = operand_type(v, 1);
    bool has_untyped = first->op == OpTypeUntypedPointerKHR || second->op == OpTypeUntypedPointerKHR;
    REQUIRE(v, first == second || (has_untyped && first->storage == second->storage),
            "the pointers must have the same type");
    if (!v->is_thorough) return;
    REQUIRE(v, first->storage != StorageClassPhysicalStorageBuffer,
            "pointers to PhysicalStorageBuffer cannot be compared");
    if (v->addressing != AddressingModelLogical) return;
    REQUIRE(v, first->storage == StorageClassWorkgroup || first->storage == StorageClassStorageBuffer,
            "logical pointers to %s cannot be compared", storage_name(first->storage));
    require_capability(v,
                       first->storage == StorageClassWorkgroup ? CapabilityVariablePointers
                                                               : CapabilityVariablePointersStorageBuffer,
                       "comparing these pointers");
}

void check_memory(Validator *v) {
    switch (v->inst->op) {
    case OpLoad: check_load(v); break;
    case OpStore: check_store(v); break;
    case OpVariable:
    case OpUntypedVariableKHR: check_variable(v); break;
    case OpCopyMemory:
    case OpCopyMemorySized: check_copy(v); break;
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR: check_chain(v); break;
    case OpImageTexelPointer:
    case OpUntypedImageTexelPointerEXT: check_texel_pointer(v); break;
    case OpBufferPointerEXT: check_buffer_pointer(v); break;
    case OpRawAccessChainNV: check_raw_chain(v); break;
    case OpArrayLength:
    case OpUntypedArrayLengthKHR: check_array_length(v); break;
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: check_comparison(v); break;
    default: break;
    }
}
