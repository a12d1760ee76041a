// Finds the entry points, and the functions that they reach, callees first. The rest are never looked at.
#include "msl/raise/raise.h"

typedef struct Visit {
    Routine *routine;
    const Block *block;
    const Inst *next; // instruction in that block
} Visit;

static Visit start_visit(Msl *msl, Id function) {
    Routine *routine = new_routine(msl, ir_function(msl->module, function));
    const Block *first = routine->function->first;
    return (Visit){routine, first, ir_get(msl->module, first ? first->insts.first : 0)};
}

// The next function that it calls and that has not been met, or 0.
static Id next_callee(const Msl *msl, Visit *visit) {
    while (visit->block) {
        for (const Inst *inst = visit->next; inst->id; inst = inst->next) {
            if (inst->op != OpFunctionCall || routine_of(msl, inst->operands[CALL_FUNCTION])) continue;
            visit->next = inst->next;
            return inst->operands[CALL_FUNCTION];
        }
        visit->block = visit->block->next;
        if (visit->block) visit->next = ir_get(msl->module, visit->block->insts.first);
    }
    return 0;
}

static Routine *reach_function(Msl *msl, Id function) {
    VEC(Visit) stack = {0};
    if (!routine_of(msl, function)) VEC_PUSH(msl->arena, &stack, start_visit(msl, function));
    while (stack.count) {
        Id callee = next_callee(msl, &VEC_LAST(&stack));
        if (callee) VEC_PUSH(msl->arena, &stack, start_visit(msl, callee));
        else VEC_PUSH(msl->arena, &msl->routines, VEC_POP(&stack).routine);
    }
    return routine_of(msl, function);
}

void find_routines(Msl *msl) {
    FOR_EACH_INST(inst, msl->module, msl->module->sections[SectionEntryPoints]) {
        if (inst->op != OpEntryPoint) continue;
        Entry entry = {.declaration = inst, .stage = inst->operands[ENTRY_MODEL], .attributes = ""};
        if (entry.stage == ExecutionModelKernel) entry.stage = ExecutionModelGLCompute;
        entry.routine = reach_function(msl, inst->operands[ENTRY_FUNCTION]);
        for (uint32_t i = entry_interface(inst); i < inst->count; i++) {
            if (ir_op(msl->module, inst->operands[i]) == OpVariable)
                VEC_PUSH(msl->arena, &entry.interface, inst->operands[i]);
        }
        VEC_PUSH(msl->arena, &msl->entries, entry);
    }
}
