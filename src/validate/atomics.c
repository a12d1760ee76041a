// Atomics, barriers and their memory semantics.
#include "validate/rules.h"

enum {
    ORDERS = MemorySemanticsAcquire | MemorySemanticsRelease | MemorySemanticsAcquireRelease |
             MemorySemanticsSequentiallyConsistent,
    ACQUIRES = MemorySemanticsAcquire | MemorySemanticsAcquireRelease,
    RELEASES = MemorySemanticsRelease | MemorySemanticsAcquireRelease,
    VULKAN_STORAGE = MemorySemanticsUniformMemory | MemorySemanticsWorkgroupMemory | MemorySemanticsImageMemory |
                     MemorySemanticsOutputMemory,
};

static void check_order(Validator *v, uint32_t bits) {
    Op op = v->inst->op;
    uint32_t order = bits & ORDERS;
    bool is_vulkans = v->is_vulkan || v->memory_model == MemoryModelVulkan;
    REQUIRE_RULE(v, "MemorySemantics-10865", !(order & (order - 1)), "the semantics can have only one memory order");
    REQUIRE_RULE(v, "MemorySemantics-10866", order != MemorySemanticsSequentiallyConsistent || !is_vulkans,
                 "Vulkan has no SequentiallyConsistent order");
    REQUIRE_RULE(v, "MemorySemantics-10867", (op != OpAtomicStore && op != OpAtomicFlagClear) || !(order & ACQUIRES),
                 "a store cannot acquire");
    REQUIRE_RULE(v, "MemorySemantics-10868", op != OpAtomicLoad || !(order & RELEASES), "a load cannot release");
    REQUIRE_VULKAN(v, "MemorySemantics-10869", op != OpMemoryBarrier || order, "a memory barrier needs a memory order");
    REQUIRE_RULE(v, "MemorySemantics-10870", !is_vulkans || !order || (bits & VULKAN_STORAGE),
                 "a memory order needs UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory");
    REQUIRE_RULE(v, "MemorySemantics-10871", !is_vulkans || order || !(bits & VULKAN_STORAGE),
                 "semantics that name a kind of memory need a memory order");
    REQUIRE_RULE(v, "MemorySemantics-10872", !(bits & MemorySemanticsMakeAvailable) || (order & RELEASES),
                 "MakeAvailable needs Release or AcquireRelease");
    REQUIRE_RULE(v, "MemorySemantics-10873", !(bits & MemorySemanticsMakeVisible) || (order & ACQUIRES),
                 "MakeVisible needs Acquire or AcquireRelease");
    REQUIRE_VULKAN(v, "MemorySemantics-13556", op != OpControlBarrierArriveEXT || !(order & ACQUIRES),
                   "arriving at a barrier can only release");
    REQUIRE_VULKAN(v, "MemorySemantics-13557", op != OpControlBarrierWaitEXT || !(order & RELEASES),
                   "waiting at a barrier can only acquire");
}

// Returns whether the bits are known.
static bool check_semantics(Validator *v, uint32_t index, Id scope_id, uint32_t *known) {
    if (!read_constant(v, operand(v, index), "the memory semantics", known) || !v->is_thorough) return false;
    uint32_t bits = *known;
    if (bits & MemorySemanticsUniformMemory) require_capability(v, CapabilityShader, "UniformMemory");
    if (bits & (MemorySemanticsOutputMemory | MemorySemanticsMakeAvailable | MemorySemanticsMakeVisible |
                MemorySemanticsVolatile)) {
        require_capability(v, CapabilityVulkanMemoryModel, "OutputMemory, MakeAvailable, MakeVisible or Volatile");
    }
    check_order(v, bits);
    REQUIRE_RULE(v, "MemorySemantics-13551",
                 !(bits & MemorySemanticsVolatile) || grammar_op(v->inst->op)->op_class == ClassAtomic,
                 "only an atomic can be Volatile");
    uint64_t scope = 0;
    REQUIRE_VULKAN(v, "None-04641", !(bits & ORDERS) || !known_integer(v, scope_id, &scope) || scope != ScopeInvocation,
                   "the scope Invocation cannot have a memory order");
    return true;
}

static void check_unequal(Validator *v, uint32_t equal, uint32_t unequal) {
    REQUIRE_RULE(v, "UnequalMemorySemantics-10875", !(unequal & RELEASES), "a comparison that fails cannot release");
    // Acquire is not stronger than Release.
    bool is_stronger = ((unequal & MemorySemanticsAcquire) && !(equal & ORDERS)) ||
                       (unequal & ~equal & MemorySemanticsSequentiallyConsistent);
    REQUIRE_RULE(v, "UnequalMemorySemantics-10876", !is_stronger,
                 "the Unequal semantics cannot have a stronger order than the Equal ones");
    REQUIRE_VULKAN(v, "UnequalMemorySemantics-10877", !(unequal & ~equal & VULKAN_STORAGE),
                   "the Unequal semantics cannot name memory that the Equal ones do not");
    REQUIRE_VULKAN(v, "UnequalMemorySemantics-10878", !(unequal & ~equal & MemorySemanticsMakeVisible),
                   "the Unequal semantics can have MakeVisible only if the Equal ones do");
    REQUIRE_RULE(v, "UnequalMemorySemantics-10879", !((unequal ^ equal) & MemorySemanticsVolatile),
                 "both semantics must be Volatile, or neither");
}

static void check_atomic_storage(Validator *v, StorageClass storage) {
    bool is_vulkans =
        IS_ONE_OF(storage, StorageClassUniform, StorageClassStorageBuffer, StorageClassWorkgroup, StorageClassImage,
                  StorageClassPhysicalStorageBuffer, StorageClassTaskPayloadWorkgroupEXT);
    bool is_opencls = IS_ONE_OF(storage, StorageClassFunction, StorageClassWorkgroup, StorageClassCrossWorkgroup,
                                StorageClassGeneric);
    bool is_allowed = is_vulkans || is_opencls || storage == StorageClassAtomicCounter;
    if (v->is_shader && storage == StorageClassFunction) is_allowed = false;
    if (v->is_opencl)
        is_allowed = is_opencls && (storage != StorageClassGeneric || v->environment->api_version > 0x102);
    REQUIRE_RULE(v, "None-04686", !v->is_thorough || (v->is_vulkan ? is_vulkans : is_allowed),
                 "memory in %s cannot be accessed atomically", storage_name(storage));
}

static void check_float_capability(Validator *v, const Type *type) {
    static const Capability to_add[] = {CapabilityAtomicFloat16AddEXT, CapabilityAtomicFloat32AddEXT,
                                        CapabilityAtomicFloat64AddEXT};
    static const Capability to_compare[] = {CapabilityAtomicFloat16MinMaxEXT, CapabilityAtomicFloat32MinMaxEXT,
                                            CapabilityAtomicFloat64MinMaxEXT};
    require_capability(v, (v->inst->op == OpAtomicFAddEXT ? to_add : to_compare)[type->width / 32], "this atomic");
}

// The type of the memory.
static const Type *check_atomic_type(Validator *v, const Type *pointer) {
    Op op = v->inst->op;
    if (op == OpAtomicFlagTestAndSet || op == OpAtomicFlagClear) {
        if (op == OpAtomicFlagTestAndSet) expect_result(v, Bool);
        REQUIRE(v, type_fits(pointer->element, Int32), "a flag must be a 32-bit integer");
        return pointer->element;
    }
    const Type *type = op == OpAtomicStore ? operand_type(v, ATOMIC_VALUE) : result_type(v);
    REQUIRE(v, pointer->op != OpTypePointer || pointer->element == type,
            "the pointer points to %s, but the %s has the type %s", type_name(v, pointer->element),
            op == OpAtomicStore ? "value" : "result", type_name(v, type));
    bool is_float_op = IS_ONE_OF(op, OpAtomicFAddEXT, OpAtomicFMinEXT, OpAtomicFMaxEXT);
    bool only_moves = IS_ONE_OF(op, OpAtomicLoad, OpAtomicStore, OpAtomicExchange);
    if (is_sized(type, ShapeFloat | ShapeVector, 16) && type->count != 3 && (is_float_op || op == OpAtomicExchange)) {
        require_capability(v, CapabilityAtomicFloat16VectorNV, "an atomic on a vector");
        return type;
    }
    Pattern pattern = only_moves ? Number : is_float_op ? Float : Int;
    REQUIRE(v, type_fits(type, pattern), "%s needs %s, not %s", op_name(v), pattern_text(pattern), type_name(v, type));
    if (is_float_op) check_float_capability(v, type);
    if (is_sized(type, IntScalar, 64)) require_capability(v, CapabilityInt64Atomics, "a 64-bit atomic");
    return type;
}

void check_atomic(Validator *v) {
    const Type *pointer = expect(v, ATOMIC_POINTER, Pointer, "the pointer"), *type = check_atomic_type(v, pointer);
    check_atomic_storage(v, pointer->storage);
    Id scope = operand(v, ATOMIC_SCOPE);
    check_memory_scope(v, scope);
    uint32_t equal = 0, unequal = 0, next = ATOMIC_VALUE;
    bool is_known = check_semantics(v, ATOMIC_SEMANTICS, scope, &equal);
    if (v->inst->op == OpAtomicCompareExchange || v->inst->op == OpAtomicCompareExchangeWeak) {
        if (check_semantics(v, next++, scope, &unequal) && is_known) check_unequal(v, equal, unequal);
    }
    for (; next < v->inst->count; next++) expect_type(v, operand(v, next), type, "the value");
}

void check_barrier(Validator *v) {
    if (v->inst->op == OpNamedBarrierInitialize) return;
    if (v->inst->op == OpControlBarrier && !is_since(v, SPIRV_1_3)) {
        require_stages(v, StageControl | StageCompute | StageKernel | StageTaskNV | StageMeshNV, NULL,
                       "before SPIR-V 1.3, OpControlBarrier");
    }
    uint32_t bits = 0, last = v->inst->count - 1U;
    check_semantics(v, last, operand(v, last - 1), &bits);
}
