// Before MSL 2.3 a discarded fragment may stop, and its quad then has no derivatives. There a demoted fragment only
// sets a flag, which masks its writes to memory, and is discarded when its entry point returns.
#include "msl/raise/guards.h"
#include "msl/raise/raise.h"
#include "msl/raise/rules.h"

static const Form discard = {"discard_fragment()", .flags = FORM_WRITES};

void lower_demote(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    if (has_feature(msl, FeatureDemote)) {
        become_form(msl, inst, discard, NULL, 0);
        return;
    }
    if (!msl->demoted_flag) msl->demoted_flag = new_private_flag(msl, "is_demoted");
    ir_rewrite(module, inst, OpStore, WORDS(msl->demoted_flag, constant_bool(module, true)));
}

// A barrier or a discard has an effect, but no operands.
static bool writes_memory(const Msl *msl, const Inst *inst) {
    if (inst->op == OpStore) return has_explicit_layout(storage_of(msl->module, inst->operands[STORE_POINTER]));
    return inst->op == OpMslForm && form_of(msl, inst)->flags & FORM_WRITES && inst->count > FORM_ARGUMENTS;
}

// The result of an atomic operation is undefined in a helper, and zero here.
static void mask(Msl *msl, Inst *write) {
    Module *module = msl->module;
    leave_loop_header(module, write);
    Id before = write->parent;
    Builder builder = builder_before(module, write);
    Id is_live = BUILD_OPERATOR(msl, &builder, "!$", Unary, type_bool(module), build_load(&builder, msl->demoted_flag));
    Builder body = insert_condition(module, write, is_live);
    Inst *masked = ir_clone(module, write);
    ir_insert(module, body.block, body.before, masked);
    if (!write->type || ir_op(module, write->type) == OpTypeVoid || form_of(msl, write)->flags & FORM_NO_RESULT) {
        ir_remove(module, write);
        return;
    }
    ir_rewrite(module, write, OpPhi, WORDS(masked->id, body.block->id, constant_null(module, write->type), before));
}

// Whether the routine demotes, given the same of its callees.
static bool demotes(const Msl *msl, const Routine *routine, const Map *demoters) {
    FOR_EACH_INST_IN(inst, msl->module, routine->function) {
        if (inst->op == OpStore && inst->operands[STORE_POINTER] == msl->demoted_flag) return true;
        if (inst->op == OpFunctionCall && map_get(demoters, inst->operands[CALL_FUNCTION])) return true;
    }
    return false;
}

// Adds its callees to `masked`.
static void mask_routine(Msl *msl, const Routine *routine, Map *masked) {
    Ids writes = {0};
    FOR_EACH_INST_IN(inst, msl->module, routine->function) {
        if (inst->op == OpFunctionCall) *map_at(msl->arena, masked, inst->operands[CALL_FUNCTION]) = true;
        if (writes_memory(msl, inst)) VEC_PUSH(msl->arena, &writes, inst->id);
    }
    // A split moves all that follows it, so going backward moves each instruction once.
    while (writes.count) mask(msl, ir_get(msl->module, VEC_POP(&writes)));
}

static void discard_at_returns(Msl *msl, const Function *function) {
    Module *module = msl->module;
    Ids returns = {0};
    FOR_EACH_BLOCK(block, function) {
        if (ir_terminator(module, block)->op == OpReturn) VEC_PUSH(msl->arena, &returns, block->insts.last);
    }
    FOR_EACH_ITEM(Id, id, returns) {
        Builder builder = builder_before(module, ir_get(module, *id));
        Builder body = insert_condition(module, ir_get(module, *id), build_load(&builder, msl->demoted_flag));
        build_form(msl, &body, discard, 0, NULL, 0);
    }
}

void mask_demoted(Msl *msl) {
    if (!msl->demoted_flag) return;
    Map masked = {0}; // by function: those that demote, and then all that they call
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        if (demotes(msl, *routine, &masked)) *map_at(msl->arena, &masked, (*routine)->function->id) = true;
    }
    for (uint32_t i = msl->routines.count; i-- > 0;) {
        if (map_get(&masked, msl->routines.data[i]->function->id)) mask_routine(msl, msl->routines.data[i], &masked);
    }
    FOR_EACH_ITEM(Entry, entry, msl->entries) {
        uint32_t *is_pending = map_at(msl->arena, &masked, entry->routine->function->id);
        if (*is_pending) discard_at_returns(msl, entry->routine->function);
        *is_pending = false; // entry points may share a function
    }
}
