// Variables: their types, storage classes and initializers.
#include "validate/rules.h"

const Type *variable_data(const Validator *v, const Inst *variable) {
    if (variable->op == OpVariable) return as_type(v, variable->type)->element;
    return variable->count > UNTYPED_VARIABLE_DATA ? as_type(v, variable->operands[UNTYPED_VARIABLE_DATA]) : &no_type;
}

static void check_place(Validator *v, StorageClass storage) {
    const Inst *inst = v->inst;
    if (!v->function) {
        REQUIRE(v, storage != StorageClassFunction, "a variable outside a function cannot be in Function");
        VEC_PUSH(v->arena, &v->variables, inst->id);
        require_within(v, v->variables.count, v->options.max_global_variables, "--max-global-variables",
                       "global variables");
        return;
    }
    REQUIRE(v, storage == StorageClassFunction, "a variable in a function must be in Function");
    const Inst *previous = inst_of(v, inst->previous);
    Op before = op_before(v);
    while (ext_set_is_debug_info(previous->ext_set)) {
        previous = inst_of(v, previous->previous);
    }
    REQUIRE(v,
            inst->parent == ir_function(v->module, v->function->id)->first->id &&
                (!previous->id || is_variable(previous)) && (!v->is_thorough || before != OpExtInst),
            "variables must come first in the first block of their function");
    require_within(v, ++v->function->variable_count, v->options.max_local_variables, "--max-local-variables",
                   "local variables");
}

static void check_initializer(Validator *v, StorageClass storage, const Type *data) {
    uint32_t index = v->inst->op == OpVariable ? VARIABLE_INITIALIZER : UNTYPED_VARIABLE_INITIALIZER;
    if (index >= v->inst->count) return;
    const Inst *value = inst_of(v, operand(v, index));
    REQUIRE(v, op_is_constant(value->op) || (is_variable(value) && inst_is_global(value)),
            "the initializer, %s, must be a constant or a global variable", name_of(v, value->id));
    expect_type(v, value->id, data, "the initializer");
    REQUIRE_THOROUGH(v,
                     !IS_ONE_OF(storage, StorageClassInput, StorageClassTaskPayloadWorkgroupEXT,
                                StorageClassPushConstant, StorageClassHitObjectAttributeEXT),
                     "a variable in %s cannot have an initializer", storage_name(storage));
    REQUIRE_VULKAN(
        v, "OpVariable-04651",
        IS_ONE_OF(storage, StorageClassOutput, StorageClassPrivate, StorageClassFunction, StorageClassWorkgroup),
        "a variable in %s cannot have an initializer", storage_name(storage));
    REQUIRE_VULKAN(v, "OpVariable-04734", storage != StorageClassWorkgroup || value->op == OpConstantNull,
                   "the initializer of a variable in Workgroup must be OpConstantNull");
}

// A boolean has no bit pattern, so it cannot be where the world outside may look.
static void check_booleans(Validator *v, StorageClass storage, const Type *data) {
    if (storage == StorageClassInput || storage == StorageClassOutput) {
        REQUIRE_RULE(v, "Input-07290",
                     is_decorated(v, v->inst->id, DecorationBuiltIn) || (without_arrays(data)->marks & MarkBuiltIn),
                     "only a built-in in %s may hold a boolean", storage_name(storage));
        return;
    }
    REQUIRE(v,
            IS_ONE_OF(storage, StorageClassWorkgroup, StorageClassCrossWorkgroup, StorageClassPrivate,
                      StorageClassFunction, StorageClassUniformConstant, StorageClassRayPayloadKHR,
                      StorageClassIncomingRayPayloadKHR, StorageClassHitAttributeKHR, StorageClassCallableDataKHR,
                      StorageClassIncomingCallableDataKHR, StorageClassTaskPayloadWorkgroupEXT,
                      StorageClassHitObjectAttributeNV, StorageClassHitObjectAttributeEXT, StorageClassNodePayloadAMDX),
            "a variable in %s cannot hold a boolean", storage_name(storage));
}

// Without the capability for arithmetic on a narrow type, each storage class has one for holding it.
static void check_narrow_storage(Validator *v, StorageClass storage, const Type *data, bool is_byte) {
    static const struct {
        StorageClass storage;
        Capability for_16_bits, for_8_bits;
    } rows[] = {
        {StorageClassStorageBuffer, CapabilityStorageBuffer16BitAccess, CapabilityStorageBuffer8BitAccess},
        {StorageClassPhysicalStorageBuffer, CapabilityStorageBuffer16BitAccess, CapabilityStorageBuffer8BitAccess},
        {StorageClassUniform, CapabilityUniformAndStorageBuffer16BitAccess,
         CapabilityUniformAndStorageBuffer8BitAccess},
        {StorageClassPushConstant, CapabilityStoragePushConstant16, CapabilityStoragePushConstant8},
        {StorageClassInput, CapabilityStorageInputOutput16, CapabilityInt8},
        {StorageClassOutput, CapabilityStorageInputOutput16, CapabilityInt8},
        {StorageClassWorkgroup, CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
         CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR},
    };
    if (storage == StorageClassUniform && (without_array(data)->marks & MarkBufferBlock)) {
        storage = StorageClassStorageBuffer;
    }
    Capability needed = is_byte ? CapabilityInt8 : data->contents & HoldsHalf ? CapabilityFloat16 : CapabilityInt16;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].storage == storage) needed = is_byte ? rows[i].for_8_bits : rows[i].for_16_bits;
    }
    require_capability(v, needed,
                       is_byte ? "an 8-bit type in this storage class" : "a 16-bit type in this storage class");
}

static void check_held_pointer(Validator *v, StorageClass storage, const Type *data) {
    bool is_logical =
        v->addressing == AddressingModelLogical || v->addressing == AddressingModelPhysicalStorageBuffer64;
    if (!is_logical || !(data->contents & HoldsLogicalPointer) || has_flag(v, SMELT_VALIDATE_RELAX_LOGICAL_POINTER))
        return;
    data = without_arrays(data);
    if (!has(v, CapabilityVariablePointersStorageBuffer)) {
        refuse_by(v, NULL, "--relax-logical-pointer", "a variable cannot hold a logical pointer");
    }
    REQUIRE(v, storage == StorageClassFunction || storage == StorageClassPrivate,
            "only a variable in Function or Private may hold a logical pointer");
    REQUIRE(v,
            is(data, ShapeStruct) || data->storage == StorageClassStorageBuffer ||
                (data->storage == StorageClassWorkgroup && has(v, CapabilityVariablePointers)),
            "a variable cannot hold a pointer to %s", storage_name(data->storage));
}

static void check_contents(Validator *v, StorageClass storage, const Type *data) {
    if (data->contents & HoldsBool) check_booleans(v, storage, data);
    check_held_pointer(v, storage, data);
    const Type *single = without_arrays(data);
    REQUIRE_RULE(v, "None-08724",
                 storage != StorageClassTileImageEXT ||
                     (single->op == OpTypeImage && single->operands[IMAGE_DIM] == DimTileImageDataEXT),
                 "only a tile image can be in TileImageEXT");
    bool is_own = storage == StorageClassFunction || storage == StorageClassPrivate;
    REQUIRE(v, is_own || !(data->contents & HoldsCooperative),
            "a cooperative matrix or vector can only be in Function or Private");
    const Type *held = data;
    for (StorageClass place = storage;; place = held->storage, held = held->element) {
        uint32_t limited = held->contents & v->limited_contents;
        if (limited & (HoldsInt16 | HoldsHalf)) check_narrow_storage(v, place, held, false);
        if (limited & HoldsInt8) check_narrow_storage(v, place, held, true);
        if (!is(held, ShapePointer)) break;
    }
}

static void check_vulkan_resource(Validator *v, StorageClass storage, const Type *data) {
    const Type *single = without_array(data);
    if (storage == StorageClassUniformConstant) {
        REQUIRE_VULKAN(
            v, "UniformConstant-04655", is(single, ShapeOther) && (single->contents & HoldsDescriptor),
            "a variable in UniformConstant must be an image, a sampler, an acceleration structure, a tensor or an array of them");
    } else if (storage == StorageClassUniform || storage == StorageClassStorageBuffer) {
        REQUIRE_VULKAN(v, "Uniform-06807", is(single, ShapeStruct),
                       "a variable in %s must be a struct or an array of structs", storage_name(storage));
    } else if (storage == StorageClassPushConstant) {
        REQUIRE_VULKAN(v, "PushConstant-06808", is(data, ShapeStruct), "a variable in PushConstant must be a struct");
    } else if (storage == StorageClassTileAttachmentQCOM && single->op == OpTypeImage) {
        REQUIRE_VULKAN(v, "OpTypeImage-10693", single->operands[IMAGE_DIM] == Dim2D, "a tile attachment must be 2D");
    }
}

static void check_vulkan_runtime_array(Validator *v, StorageClass storage, const Type *data) {
    if (data->op == OpTypeRuntimeArray) {
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680", has(v, CapabilityRuntimeDescriptorArray),
                       "a variable that is a runtime array needs the capability RuntimeDescriptorArray");
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680",
                       IS_ONE_OF(storage, StorageClassStorageBuffer, StorageClassUniform, StorageClassUniformConstant),
                       "a variable in %s cannot be a runtime array", storage_name(storage));
    } else if (is(data, ShapeStruct) && data->count &&
               op_of(v, data->operands[data->count - 1]) == OpTypeRuntimeArray) {
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680",
                       IS_ONE_OF(storage, StorageClassStorageBuffer, StorageClassUniform, StorageClassNodePayloadAMDX,
                                 StorageClassShaderRecordBufferKHR),
                       "a variable in %s cannot hold a runtime array", storage_name(storage));
    }
}

static void check_vulkan(Validator *v, StorageClass storage, const Type *data) {
    if (!data->id) {
        REQUIRE_VULKAN(v, "OpUntypedVariableKHR-11167", storage == StorageClassUniformConstant,
                       "an untyped variable in %s needs a data type", storage_name(storage));
        REQUIRE_VULKAN(v, "OpUntypedVariableKHR-11347", is_decorated(v, v->inst->id, DecorationBuiltIn),
                       "an untyped variable without a data type must be a descriptor heap");
        return;
    }
    require_no_layout(v, storage, data);
    check_vulkan_resource(v, storage, data);
    check_vulkan_runtime_array(v, storage, data);
    bool is_interface = storage == StorageClassInput || storage == StorageClassOutput;
    REQUIRE_VULKAN(v, "Invariant-04677", is_interface || !(without_array(data)->marks & MarkInvariant),
                   "only an input or an output can have an Invariant member");
    if (is_interface) {
        REQUIRE_VULKAN(v, "Input-09557", !(data->contents & HoldsPhysicalPointer),
                       "an input or output cannot hold a pointer");
        REQUIRE_VULKAN(v, "OpTypeFloat-10370", !(data->contents & HoldsBfloat16),
                       "an input or output cannot hold bfloat16");
        REQUIRE_VULKAN(v, "OpTypeFloat-10823", !(data->contents & HoldsFloat8),
                       "an input or output cannot hold 8-bit floats");
    }
    REQUIRE_VULKAN(v, "Function-12294",
                   !(data->contents & HoldsSpecializedVector) || !(data->contents & HoldsBlock) ||
                       storage == StorageClassFunction || storage == StorageClassPrivate,
                   "a block in %s cannot hold a vector whose length is specialized", storage_name(storage));
    REQUIRE_VULKAN(v, "Type-12297",
                   !(data->contents & HoldsLongVector) ||
                       IS_ONE_OF(storage, StorageClassFunction, StorageClassPrivate, StorageClassUniform,
                                 StorageClassWorkgroup, StorageClassStorageBuffer, StorageClassPushConstant,
                                 StorageClassShaderRecordBufferKHR),
                   "a variable in %s cannot hold a vector of more than four components", storage_name(storage));
}

void check_variable(Validator *v) {
    const Type *pointer = result_type(v), *data = variable_data(v, v->inst);
    StorageClass storage = operand(v, VARIABLE_STORAGE);
    bool is_typed = v->inst->op == OpVariable;
    REQUIRE(v, pointer->op == (is_typed ? OpTypePointer : OpTypeUntypedPointerKHR), "the result must be %s pointer",
            is_typed ? "a typed" : "an untyped");
    REQUIRE(v, pointer->storage == storage, "the variable is in %s, but its type points to %s", storage_name(storage),
            storage_name(pointer->storage));
    REQUIRE(v, !IS_ONE_OF(storage, StorageClassGeneric, StorageClassPhysicalStorageBuffer), "no variable can be in %s",
            storage_name(storage));
    REQUIRE(v,
            data->id || (v->inst->count <= UNTYPED_VARIABLE_DATA &&
                         !IS_ONE_OF(storage, StorageClassFunction, StorageClassPrivate, StorageClassWorkgroup)),
            "the variable needs a data type");
    check_place(v, storage);
    check_initializer(v, storage, data);
    if (v->is_thorough) check_contents(v, storage, data);
    if (v->is_vulkan) check_vulkan(v, storage, data);
}
