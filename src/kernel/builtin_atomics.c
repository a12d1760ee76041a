// Where an order, a scope or a fence's flags are not constant, the strongest serves.
#include "kernel/builtins.h"

typedef struct Atomic {
    const char *name;
    Op on_signed, on_unsigned;
    uint32_t value_count;
} Atomic;

// In OpenCL 1.x each is atomic_NAME or atom_NAME, and is relaxed. In 2.0 it is atomic_fetch_NAME[_explicit].
static const Atomic atomics[] = {
    {"inc", OpAtomicIIncrement, OpAtomicIIncrement, 0},
    {"dec", OpAtomicIDecrement, OpAtomicIDecrement, 0},
    {"add", OpAtomicIAdd, OpAtomicIAdd, 1},
    {"sub", OpAtomicISub, OpAtomicISub, 1},
    {"min", OpAtomicSMin, OpAtomicUMin, 1},
    {"max", OpAtomicSMax, OpAtomicUMax, 1},
    {"and", OpAtomicAnd, OpAtomicAnd, 1},
    {"or", OpAtomicOr, OpAtomicOr, 1},
    {"xor", OpAtomicXor, OpAtomicXor, 1},
    {"xchg", OpAtomicExchange, OpAtomicExchange, 1},
    {"cmpxchg", OpAtomicCompareExchange, OpAtomicCompareExchange, 2},
};

static const struct {
    const char *name;
    uint32_t order;
} fences[] = {
    {"mem_fence", MemorySemanticsAcquireRelease},
    {"read_mem_fence", MemorySemanticsAcquire},
    {"write_mem_fence", MemorySemanticsRelease},
};

// By the values that clang gives to memory_order and memory_scope.
static const uint32_t orders[] = {0, MemorySemanticsAcquire, MemorySemanticsAcquire, MemorySemanticsRelease,
                                  MemorySemanticsAcquireRelease};
static const Scope scopes[] = {ScopeInvocation, ScopeWorkgroup, ScopeDevice, ScopeCrossDevice, ScopeSubgroup};

enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2, IMAGE_FENCE = 4 };

// All ones if it is absent or not constant.
static uint64_t known_argument(const BuiltinCall *call, uint32_t index) {
    uint64_t value;
    return index < call->count && constant_value(call->builder.module, call->arguments[index], &value) ? value
                                                                                                       : UINT64_MAX;
}

static Scope scope_at(const BuiltinCall *call, uint32_t index, Scope if_absent) {
    uint64_t value = known_argument(call, index);
    return index >= call->count ? if_absent : value < COUNT_OF(scopes) ? scopes[value] : ScopeCrossDevice;
}

static uint32_t order_at(const BuiltinCall *call, uint32_t index) {
    uint64_t value = known_argument(call, index);
    return value < COUNT_OF(orders) ? orders[value] : MemorySemanticsSequentiallyConsistent;
}

static uint32_t semantics_of(uint32_t order, uint64_t flags) {
    uint32_t memory = (flags & LOCAL_FENCE ? MemorySemanticsWorkgroupMemory : 0) |
                      (flags & GLOBAL_FENCE ? MemorySemanticsCrossWorkgroupMemory : 0) |
                      (flags & IMAGE_FENCE ? MemorySemanticsImageMemory : 0);
    return order && memory ? order | memory : 0;
}

static bool allows_atomics(const Module *module, const Inst *type) {
    if (type->op != OpTypePointer) return false;
    StorageClass storage = type->operands[POINTER_STORAGE];
    if (storage == StorageClassFunction) return !ir_has_capability(module, CapabilityShader);
    return IS_ONE_OF(storage, StorageClassCrossWorkgroup, StorageClassWorkgroup, StorageClassGeneric);
}

static bool has_signature_of(const BuiltinCall *call, const Atomic *atomic, uint32_t most_extras) {
    const Module *module = call->builder.module;
    Op result = ir_op(module, call->inst->type);
    bool fits = call->count > atomic->value_count && call->count <= 1 + atomic->value_count + most_extras &&
                allows_atomics(module, ir_type_of(module, call->arguments[0])) &&
                (result == OpTypeInt || (result == OpTypeFloat && atomic->on_signed == OpAtomicExchange));
    for (uint32_t i = 1; fits && i <= atomic->value_count; i++) {
        fits = ir_type_id(module, call->arguments[i]) == call->inst->type;
    }
    return fits;
}

static void make_atomic(BuiltinCall *call, const Atomic *atomic, bool is_ordered) {
    Module *module = call->builder.module;
    Inst *inst = call->inst;
    Id pointer = builtin_pointer_to(call, inst->type), last = call->arguments[atomic->value_count];
    bool is_local = ir_type_of(module, pointer)->operands[POINTER_STORAGE] == StorageClassWorkgroup;
    uint32_t order = is_ordered ? order_at(call, atomic->value_count + 1) : 0;
    Id scope =
        constant_uint32(module, scope_at(call, atomic->value_count + 2, is_local ? ScopeWorkgroup : ScopeDevice));
    Id semantics = constant_uint32(module, semantics_of(order, LOCAL_FENCE | GLOBAL_FENCE));

    // The pointee and the value are uint or ulong.
    Op op = strstr(call->parameters, "jj") || strstr(call->parameters, "mm") ? atomic->on_unsigned : atomic->on_signed;
    if (op == OpAtomicCompareExchange) {
        ir_rewrite(module, inst, op, WORDS(pointer, scope, semantics, semantics, last, call->arguments[1]));
    } else {
        ir_rewrite(module, inst, op, (Id[]){pointer, scope, semantics, last}, grammar_op(op)->least_operands);
    }
    if (type_width(module, inst->type) == 64 && !ir_has_capability(module, CapabilityInt64Atomics)) {
        ir_insert_global(module, SectionCapabilities, 0,
                         ir_new(module, OpCapability, 0, WORDS(CapabilityInt64Atomics)));
    }
}

static bool supply_atomic(BuiltinCall *call) {
    const char *fetched = after_prefix(call->name, "atomic_fetch_"), *name = fetched;
    if (!name) name = after_prefix(call->name, "atomic_");
    if (!name) name = after_prefix(call->name, "atom_");
    for (const Atomic *atomic = atomics; atomic < atomics + COUNT_OF(atomics); atomic++) {
        const char *suffix = after_prefix(name, atomic->name);
        bool is_explicit = suffix && fetched && strcmp(suffix, "_explicit") == 0;
        if (!suffix || (*suffix && !is_explicit) || (fetched && atomic->value_count != 1)) continue;
        if (!has_signature_of(call, atomic, is_explicit ? 2 : 0)) return false;
        make_atomic(call, atomic, fetched != NULL);
        return true;
    }
    return false;
}

static bool supply_fence(BuiltinCall *call) {
    Module *module = call->builder.module;
    uint64_t flags = known_argument(call, 0);
    if (ir_op(module, call->inst->type) != OpTypeVoid) return false;
    if (strcmp(call->name, "sub_group_barrier") == 0 && call->count <= 2) {
        Id scope = constant_uint32(module, scope_at(call, 1, ScopeSubgroup));
        Id semantics = constant_uint32(module, semantics_of(MemorySemanticsSequentiallyConsistent, flags));
        BUILD(&call->builder, OpControlBarrier, 0, constant_uint32(module, ScopeSubgroup), scope, semantics);
        ir_remove(module, call->inst);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(fences); i++) {
        if (strcmp(call->name, fences[i].name) != 0 || call->count != 1) continue;
        Id semantics = constant_uint32(module, semantics_of(fences[i].order, flags));
        BUILD(&call->builder, OpMemoryBarrier, 0, constant_uint32(module, ScopeWorkgroup), semantics);
        ir_remove(module, call->inst);
        return true;
    }
    return false;
}

bool supply_synchronization(BuiltinCall *call) {
    // That model lacks OpenCL's strongest order, and has other rules for scopes.
    if (ir_has_capability(call->builder.module, CapabilityVulkanMemoryModel)) return false;
    return supply_atomic(call) || supply_fence(call);
}
