// An initializer may hold the address of a variable that a later input defines, and SPIR-V has no forward reference
// to a variable.
#include "ir/report.h"
#include "link/link.h"

typedef enum State { Settled, Waiting, Entered } State;

typedef struct Frame {
    Inst *inst;
    uint32_t next_operand;
} Frame;

static bool must_wait(const Module *module, const Inst *inst, const uint8_t *states) {
    FOR_EACH_USE(use, inst) {
        if (states[*use] == Waiting || op_is_variable(ir_op(module, *use))) return true;
    }
    return op_is_variable(inst->op);
}

static void place(Module *module, Inst *root, uint8_t *states, Frame *stack) {
    states[root->id] = Entered;
    stack[0] = (Frame){root, 0};
    for (uint32_t depth = 1; depth;) {
        Inst *inst = stack[depth - 1].inst;
        uint32_t index = stack[depth - 1].next_operand++;
        if (index == inst->count) {
            ir_unlink(module, inst);
            ir_insert_global(module, SectionGlobals, 0, inst);
            states[inst->id] = Settled;
            depth--;
            continue;
        }
        Inst *used = ir_get(module, kind_is_id(inst_kinds(inst)[index]) ? inst->operands[index] : 0);
        if (states[used->id] == Waiting) {
            states[used->id] = Entered;
            stack[depth++] = (Frame){used, 0};
        } else if (states[used->id] == Entered && !inst->ext_set) { // debug information may have cycles
            ir_fail(module, SMELT_UNSUPPORTED, NULL,
                    "the initializer of %s holds its own address, by way of another input, which SPIR-V cannot express",
                    ir_describe_id(module, used->id));
        }
    }
}

void order_variables(Module *module) {
    Arena *arena = arena_open(module->job);
    uint8_t *states = NEW_ARRAY(arena, uint8_t, module->id_count);
    Ids waiting = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!must_wait(module, inst, states)) continue;
        states[inst->id] = Waiting;
        VEC_PUSH(arena, &waiting, inst->id);
    }
    Frame *stack = NEW_UNSET(arena, Frame, waiting.count);
    for (uint32_t i = 0; i < waiting.count; i++) {
        if (states[waiting.data[i]] == Waiting) place(module, ir_get(module, waiting.data[i]), states, stack);
    }
    arena_close(arena);
}
