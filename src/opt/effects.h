// What an instruction does besides giving its result, and what a pointer points into.
#pragma once

#include "opt/optimizer.h"

// From the freest to the most bound. Each may be treated as any that follows it.
typedef enum Effect {
    EffectNone,       // a function of its operands
    EffectConvergent, // also of neighbouring invocations: two alike are the same only within a block
    EffectObserves,   // its result depends on when it runs, but it need not run
    EffectWrites,     // an OpStore with nothing special about it
    EffectOpaque,     // anything else, and all that Smelt does not know
} Effect;

// Conversions, arithmetic, comparisons and bit operations: half of all code, and one run of opcodes.
static inline bool op_is_computation(uint32_t op) { return op >= OpConvertFToU && op <= OpBitCount; }

Effect special_effect(const Optimizer *optimizer, const Inst *inst);

static inline Effect inst_effect(const Optimizer *optimizer, const Inst *inst) {
    return op_is_computation(inst->op) ? EffectNone : special_effect(optimizer, inst);
}

// Whether it may also run where the input would not have run it.
bool can_speculate(const Optimizer *optimizer, const Inst *inst);

enum {
    TraitVolatile = 1 << 0,
    TraitCoherent = 1 << 1,
    TraitReadOnly = 1 << 2, // nothing writes it while the shader runs
    TraitAliased = 1 << 3,  // another variable may be the same memory
    TraitBufferBlock = 1 << 4,
    TraitOpaque = 1 << 5, // of a type: it is or holds an image, a sampler or the like
};

// Works out the traits of the module's types and variables, and what its modes and capabilities allow.
void find_traits(Optimizer *optimizer);

uint8_t type_traits(const Optimizer *optimizer, Id type);

// Whether the module may load and store such values but not compute with them or name them as constants.
bool type_is_storage_only(const Optimizer *optimizer, Id type);

typedef struct Place {
    Inst *root; // a variable, or else the furthest pointer from which it is known to derive
    StorageClass storage;
    uint8_t traits;
} Place;

Place place_of(const Optimizer *optimizer, Id pointer);

// Whether the memory operands of a load, store or copy, from `first` on, ask for no more than alignment.
static inline bool access_is_plain(const Inst *inst, uint32_t first) {
    return inst->count <= first || (inst->operands[first] == MemoryAccessNone && inst->count == first + 1) ||
           (inst->operands[first] == MemoryAccessAligned && inst->count == first + 2);
}

// Whether the callee gets a copy of what the parameter points to.
bool is_passed_by_value(const Module *module, const Inst *parameter);

// Whether it tells the debugger about a variable, and so must not keep that variable or its value alive.
static inline bool inst_is_debug_use(const Inst *inst) {
    return inst_is_debug(inst, ShaderDebugDeclare) || inst_is_debug(inst, ShaderDebugValue);
}
