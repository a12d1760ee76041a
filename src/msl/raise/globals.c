// Metal has no variables outside functions. An entry point owns them all, and each function takes those that it
// uses, or that its callees do, as further parameters.
#include "msl/raise/raise.h"

static void add_arguments(Msl *msl, Inst *call) {
    const Ids *globals = &routine_of(msl, call->operands[CALL_FUNCTION])->globals;
    if (!globals->count) return;
    Id *operands = NEW_UNSET(msl->arena, Id, call->count + globals->count);
    memcpy(operands, call->operands, call->count * sizeof(Id));
    memcpy(operands + call->count, globals->data, globals->count * sizeof(Id));
    ir_rewrite(msl->module, call, OpFunctionCall, operands, call->count + globals->count);
}

// A variable's or a parameter's scratch is the last function found to use it.
static void note_use(Msl *msl, Routine *routine, const Inst *user, Inst *used) {
    bool is_global = inst_is_global(used);
    if (is_global && has_kernels(msl)) VEC_PUSH(msl->arena, &routine->global_users, user->id);
    if (used->scratch == routine->function->id) return;
    used->scratch = routine->function->id;
    VEC_PUSH(msl->arena, is_global ? &routine->globals : &routine->used_parameters, used->id);
}

void pass_globals(Msl *msl) {
    Module *module = msl->module;
    bool *is_watched = NEW_ARRAY(msl->arena, bool, module->id_count);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        is_watched[inst->id] = inst->op == OpVariable;
        inst->scratch = 0;
    }
    FOR_EACH_ITEM(Routine *, item, msl->routines) {
        Routine *routine = *item;
        FOR_EACH_INST(parameter, module, routine->function->parameters) {
            is_watched[parameter->id] = routine->entry;
            parameter->scratch = 0;
        }
        FOR_EACH_INST_IN(inst, module, routine->function) {
            if (inst->op == OpFunctionCall) add_arguments(msl, inst);
            FOR_EACH_USE(use, inst) {
                if (is_watched[*use]) note_use(msl, routine, inst, ir_get(module, *use));
            }
        }
        sort_words(routine->globals);
    }
}
