// How each SPIR-V instruction becomes Metal. An instruction with no rule is refused by the check.
#pragma once

#include "msl/dialect.h"

typedef void Lowering(Msl *msl, Inst *inst, const Rule *rule);

// SPIR-V takes signedness from the opcode, and Metal from the types. This is what integer operands are converted to.
typedef enum Sign { AsGiven, AsSigned, AsUnsigned, AsFirst, AsResult } Sign;

struct Rule {
    uint32_t key;    // an opcode, GLSL(number) or OPENCL(number)
    Lowering *lower; // NULL if the printer knows the instruction itself
    Form form;
    uint8_t sign;                              // Sign
    uint8_t feature;                           // Feature
    const char *order;                         // the operands that fill the form's holes, as digits; NULL for each once
    void (*check)(Msl *msl, const Inst *inst); // requires the features that depend on its operands; may be NULL
};

#define GLSL(number) (0x10000 + (number))
#define OPENCL(number) (GLSL(96) + (number))

// Each ends with a key of 0.
extern const Rule arithmetic_rules[], conversion_rules[], composite_rules[], glsl_rules[], pointer_rules[],
    atomic_rules[], barrier_rules[], sampling_rules[], image_rules[], subgroup_rules[], cooperative_rules[];

// NULL if there is none.
const Rule *find_rule(Msl *msl, uint32_t key);
const Rule *rule_of(Msl *msl, const Inst *inst);

// Debug information and the like, which is dropped.
static inline bool inst_is_remark(const Inst *inst) {
    return inst->ext_set && inst->ext_set != ExtSetDebugPrintf &&
           (ext_set_is_non_semantic(inst->ext_set) || ext_set_is_debug_info(inst->ext_set));
}

// Its operands, less an extended instruction's set and number.
static inline Id *arguments_of(const Inst *inst) {
    return inst->operands + (inst->op == OpExtInst ? EXT_ARGUMENTS : 0);
}

// The rule's form, with its signs and order.
Lowering lower_plain;

// For a kernel's rule that has nothing to add.
Lowering lower_as_in_shaders;

// Builds a SPIR-V instruction, and lowers it at once.
Id build_lowered(Msl *msl, Builder *builder, uint32_t op, Id type, const uint32_t *operands, uint32_t count);
#define BUILD_LOWERED(msl, builder, op, type, ...) build_lowered(msl, builder, op, type, WORDS(__VA_ARGS__))

// The same place, through a pointer that Metal allows: a vector's component has no address.
Id build_addressable(Msl *msl, Builder *builder, Id pointer);

// Gives an atomic operation the order that it asks for, where Metal has fences.
void add_fences(Msl *msl, Inst *inst);

// The bits with which a subgroup's reduction or scan begins.
uint64_t fold_identity(const Module *module, Op op, Id type);

// Whether its operation is a reduction or a scan of the whole group. If not, it is refused.
bool is_plain_fold(Msl *msl, const Inst *inst);

// In the file for each, for instructions whose operands call for them.
Lowering lower_image_atomic;
bool lower_cooperative(Msl *msl, Inst *inst); // returns whether it did
Lowering lower_interpolation;
Lowering lower_demote;
Lowering lower_debug_printf;
