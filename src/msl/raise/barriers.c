// Barriers and fences. Metal's atomics are all relaxed; from 3.2 a fence gives them their order.
#include "msl/raise/rules.h"

enum { BARRIER_EXECUTION, BARRIER_MEMORY, BARRIER_SEMANTICS };
enum { FENCE_MEMORY, FENCE_SEMANTICS };
enum {
    ACQUIRES = MemorySemanticsAcquire | MemorySemanticsAcquireRelease | MemorySemanticsSequentiallyConsistent,
    RELEASES = MemorySemanticsRelease | MemorySemanticsAcquireRelease | MemorySemanticsSequentiallyConsistent,
};

// One that a specialization constant gives is taken at its strongest.
static uint32_t semantics_of(const Module *module, Id id) {
    uint64_t bits;
    return constant_value(module, id, &bits) ? (uint32_t)bits : UINT32_MAX;
}

static Scope scope_of(const Module *module, Id id) {
    uint64_t bits;
    return constant_value(module, id, &bits) ? (Scope)bits : ScopeDevice;
}

static const char *memory_flags(uint32_t semantics) {
    static const char *const flags[] = {
        "mem_flags::mem_none",
        "mem_flags::mem_threadgroup",
        "mem_flags::mem_device",
        "mem_flags::mem_device | mem_flags::mem_threadgroup",
        "mem_flags::mem_texture",
        "mem_flags::mem_threadgroup | mem_flags::mem_texture",
        "mem_flags::mem_device | mem_flags::mem_texture",
        "mem_flags::mem_device | mem_flags::mem_threadgroup | mem_flags::mem_texture",
    };
    return flags[(semantics & MemorySemanticsWorkgroupMemory ? 1 : 0) |
                 (semantics & (MemorySemanticsUniformMemory | MemorySemanticsCrossWorkgroupMemory) ? 2 : 0) |
                 (semantics & MemorySemanticsImageMemory ? 4 : 0)];
}

static Form fence_form(Msl *msl, Scope scope, uint32_t semantics) {
    const char *reach = scope == ScopeWorkgroup ? "threadgroup" : scope == ScopeSubgroup ? "simdgroup" : "device";
    return (Form){arena_format(msl->arena, "atomic_thread_fence(%s, memory_order_seq_cst, thread_scope_%s)",
                               memory_flags(semantics), reach),
                  .flags = FORM_WRITES};
}

static Form barrier_form(Msl *msl, Scope scope, uint32_t semantics) {
    Text text = {.arena = msl->arena};
    text_add(&text, scope == ScopeSubgroup ? "simdgroup_barrier(" : "threadgroup_barrier(");
    text_add(&text, memory_flags(semantics));
    text_char(&text, ')');
    return (Form){text_string(&text), .flags = FORM_WRITES | FORM_CONVERGENT};
}

static void check_barrier(Msl *msl, const Inst *inst) {
    if (scope_of(msl->module, inst->operands[BARRIER_EXECUTION]) == ScopeSubgroup)
        require(msl, inst, FeatureSimdShuffle);
}

static void lower_barrier(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    Scope scope = scope_of(module, inst->operands[BARRIER_EXECUTION]);
    become_form(msl, inst, barrier_form(msl, scope, semantics_of(module, inst->operands[BARRIER_SEMANTICS])), NULL, 0);
}

// Before 3.2 only a barrier orders memory. The one that follows takes over; where none does, a SIMD group's serves,
// since a threadgroup's would hang the threads that do not all come.
static void lower_fence(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    uint32_t semantics = semantics_of(module, inst->operands[FENCE_SEMANTICS]);
    Inst *next = inst->next;
    if (has_feature(msl, FeatureFence)) {
        become_form(msl, inst, fence_form(msl, scope_of(module, inst->operands[FENCE_MEMORY]), semantics), NULL, 0);
    } else if (next->op == OpControlBarrier || next->op == OpMemoryBarrier) {
        Id *theirs = &next->operands[next->op == OpControlBarrier ? BARRIER_SEMANTICS : FENCE_SEMANTICS];
        *theirs = constant_uint32(module, semantics | semantics_of(module, *theirs));
        ir_remove(module, inst);
    } else {
        become_form(msl, inst, barrier_form(msl, ScopeSubgroup, semantics), NULL, 0);
    }
}

void add_fences(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    uint32_t semantics = semantics_of(module, inst->operands[ATOMIC_SEMANTICS]);
    if (!has_feature(msl, FeatureFence) || !(semantics & (ACQUIRES | RELEASES))) return;
    Form fence = fence_form(msl, scope_of(module, inst->operands[ATOMIC_SCOPE]), semantics);
    Builder before = builder_before(module, inst), after = builder_after(module, inst);
    if (semantics & RELEASES) build_form(msl, &before, fence, 0, NULL, 0);
    if (semantics & ACQUIRES) build_form(msl, &after, fence, 0, NULL, 0);
}

const Rule barrier_rules[] = {
    {OpControlBarrier, lower_barrier, .check = check_barrier},
    {OpMemoryBarrier, lower_fence},
    {0},
};
