// What the repairs share. None may trust the module: an operand is known only to name some record.
#pragma once

#include "ir/builder.h"
#include "ir/report.h"

typedef enum Fault {
    FaultOneComponent,
    FaultOddLength,
    FaultConstantComposite,
    FaultRepeatedWrap,
    FaultIntegerRounding,
    FaultSameWidth,
    FaultWideMasked,
    FaultRepeatedParent,
    FaultIntegerAll,
    FaultElementPointer,
    FaultScalarExponent,
    FaultNarrowStride,
    FaultWeakExchange,
    FaultBlockOrder,
    FaultInterface,
    FAULT_COUNT,
} Fault;

typedef struct Repairer {
    Module *module;
    Arena *arena;
    uint32_t counts[FAULT_COUNT];
    smelt_diagnostic first_places[FAULT_COUNT];
} Repairer;

// Call before changing the instruction.
static inline void note(Repairer *repairer, Fault fault, const Inst *inst) {
    if (!repairer->counts[fault]++) repairer->first_places[fault] = ir_where(repairer->module, inst);
}

void repair_vectors(Repairer *repairer);
void repair_constants(Repairer *repairer);
void repair_instructions(Repairer *repairer, const Function *function);
