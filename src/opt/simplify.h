// The parts of simplify. Each looks at one instruction, whose operands are resolved, and returns the value to
// replace it with; or its own id if it has rewritten it in place; or 0 if it has nothing to offer.
#pragma once

#include "opt/evaluate.h"
#include "opt/flow.h"

// ---- fold.c: instructions whose operands are all constant ----

// Not a specialization constant, nor undefined.
static inline bool is_fixed(const Inst *inst) {
    return inst->op == OpConstant || inst->op == OpConstantComposite || inst->op == OpConstantTrue ||
           inst->op == OpConstantFalse || inst->op == OpConstantNull || inst->op == OpConstantCompositeReplicateEXT;
}

Id fold_constants(Optimizer *optimizer, const Inst *inst);

// A composite constant, or 0 if the module cannot have one of this type. The parts are fixed or undefined.
Id make_composite(Optimizer *optimizer, Id type, const Id *parts, uint32_t count);

// Reads a fixed scalar, or one of the first MOST_COMPONENTS of a fixed vector. A null one may have billions.
bool read_scalar(const Module *module, Id constant, uint32_t component, Scalar *scalar);

// Whether it has a decoration that changes what it computes, such as a rounding mode.
bool is_modified(const Module *module, const Inst *inst);

// ---- rewrite.c: the rules of rules.c ----

Id apply_rules(Optimizer *optimizer, Inst *inst);

// ---- composites.c, vectors.c, casts.c ----

Id simplify_composite(Optimizer *optimizer, Inst *inst);
Id simplify_vector(Optimizer *optimizer, Inst *inst);
Id simplify_casts(Optimizer *optimizer, Inst *inst);

// ---- memory.c: what memory is known to hold. It must see every instruction that has an effect ----

typedef struct Memory Memory;

Memory *memory_open(Optimizer *optimizer, const Dominators *tree);
void memory_forget_all(Memory *memory);

// Each returns whether it removed anything.
bool memory_load(Memory *memory, Inst *load);
bool memory_store(Memory *memory, Inst *store);
void memory_other(Memory *memory, const Inst *inst, bool may_write);
