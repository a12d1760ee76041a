// OpKill may end a fragment or demote it, and drivers demote: real shaders take derivatives after `if (...) discard;`.
// So that form demotes here too, where Metal can. Not in a loop, which might have no other way out.
//
// A fragment also goes on after a kill in a callee, which can only return. The shader may count on a kill to end a loop
// or to keep it out of one, so each loop that a killed fragment can reach, and that is not proved to end, turns it
// away.
#include "msl/raise/guards.h"
#include "msl/raise/raise.h"

typedef struct Kills {
    Msl *msl;
    Ids list;
    Map is_fatal; // the instructions of that list, and the functions that may come to one
    Map is_late;  // the blocks and functions that a killed fragment may enter
    Id flag;      // a private variable, once it is needed
} Kills;

// ---- Demoting ----

// `arrivals` counts the branches to each block.
static void demote_arm(Module *module, const Block *header, const Map *arrivals) {
    const Inst *merge = ir_merge(module, header), *branch = ir_terminator(module, header);
    if (!merge || branch->op != OpBranchConditional) return;
    Id after = merge->operands[MERGE_BLOCK], yes = branch->operands[BRANCH_TRUE], no = branch->operands[BRANCH_FALSE],
       arm = yes == after ? no : yes;
    Inst *kill = ir_terminator(module, ir_block(module, arm));
    if ((yes != after && no != after) || kill->op != OpKill || map_get(arrivals, arm) != 1) return;
    Builder builder = builder_before(module, kill);
    build(&builder, OpDemoteToHelperInvocation, 0, NULL, 0);
    ir_rewrite(module, kill, OpBranch, WORDS(after));
    FOR_EACH_PHI(phi, module, ir_block(module, after)) {
        Id value = *phi_value_from(phi, header->id);
        Id *pairs = NEW_UNSET(module->arena, Id, phi->count + 2);
        memcpy(pairs, phi->operands, phi->count * sizeof *pairs);
        pairs[phi->count + PHI_VALUE] = value;
        pairs[phi->count + PHI_BLOCK] = arm;
        ir_rewrite(module, phi, OpPhi, pairs, phi->count + 2U);
    }
}

static void demote_kills(Msl *msl, const Routine *routine) {
    Module *module = msl->module;
    Map arrivals = {0}, is_listed = {0};
    FOR_EACH_BLOCK(block, routine->function) {
        FOR_EACH_TARGET(target, ir_terminator(module, block)) ++*map_at(msl->arena, &arrivals, *target);
    }
    Ids outside = {0}; // the blocks that are in no loop
    VEC_PUSH(msl->arena, &outside, routine->function->first->id);
    while (outside.count) {
        const Block *block = ir_block(module, VEC_POP(&outside));
        if ((*map_at(msl->arena, &is_listed, block->id))++) continue;
        const Inst *merge = ir_merge(module, block);
        if (merge && merge->op == OpLoopMerge) {
            VEC_PUSH(msl->arena, &outside, merge->operands[MERGE_BLOCK]);
            continue;
        }
        demote_arm(module, block, &arrivals);
        FOR_EACH_TARGET(target, ir_terminator(module, block)) VEC_PUSH(msl->arena, &outside, *target);
    }
}

// ---- Loops after a kill ----

// Marks the functions that the block calls after a kill, and adds the blocks that it goes to after one to `pending`.
static void follow_block(Kills *kills, const Block *block, bool is_killed, Ids *pending) {
    Msl *msl = kills->msl;
    FOR_EACH_INST(inst, msl->module, block->insts) {
        Id callee = inst->op == OpFunctionCall ? inst->operands[CALL_FUNCTION] : 0;
        if (callee && is_killed) *map_at(msl->arena, &kills->is_late, callee) = true;
        is_killed |= map_get(&kills->is_fatal, callee ? callee : inst->id);
    }
    if (!is_killed) return;
    FOR_EACH_TARGET(target, ir_terminator(msl->module, block)) VEC_PUSH(msl->arena, pending, *target);
}

// Its callers have been through this. Returns whether there are any.
static bool find_late_blocks(Kills *kills, const Function *function) {
    Msl *msl = kills->msl;
    Ids pending = {0};
    if (map_get(&kills->is_late, function->id)) VEC_PUSH(msl->arena, &pending, function->first->id);
    FOR_EACH_BLOCK(block, function) follow_block(kills, block, false, &pending);
    bool has_any = pending.count;
    while (pending.count) {
        Id label = VEC_POP(&pending);
        if (!(*map_at(msl->arena, &kills->is_late, label))++)
            follow_block(kills, ir_block(msl->module, label), true, &pending);
    }
    return has_any;
}

static void turn_away(Kills *kills, Block *header) {
    Module *module = kills->msl->module;
    if (!kills->flag) kills->flag = new_private_flag(kills->msl, "is_discarded");
    Inst *first = ir_get(module, isolate_header(module, header)->insts.first);
    Builder builder = builder_before(module, first);
    return_if(module, first, build_load(&builder, kills->flag));
}

static void end_late_loops(Kills *kills) {
    Msl *msl = kills->msl;
    Module *module = msl->module;
    for (uint32_t i = msl->routines.count; i-- > 0;) {
        const Function *function = msl->routines.data[i]->function;
        if (!find_late_blocks(kills, function)) continue;
        Ids headers = find_endless_loops(msl->arena, module, function);
        FOR_EACH_ITEM(Id, header, headers) {
            if (map_get(&kills->is_late, *header)) turn_away(kills, ir_block(module, *header));
        }
    }
    for (uint32_t i = 0; kills->flag && i < kills->list.count; i++) {
        Builder builder = builder_before(module, ir_get(module, kills->list.data[i]));
        BUILD(&builder, OpStore, 0, kills->flag, constant_bool(module, true));
    }
}

// ---- Both ----

// Its callees have been through this.
static void find_kills(Kills *kills, const Function *function) {
    Msl *msl = kills->msl;
    FOR_EACH_INST_IN(inst, msl->module, function) {
        if (inst->op == OpKill || inst->op == OpTerminateInvocation) {
            VEC_PUSH(msl->arena, &kills->list, inst->id);
            *map_at(msl->arena, &kills->is_fatal, inst->id) = true;
        } else if (inst->op != OpFunctionCall || !map_get(&kills->is_fatal, inst->operands[CALL_FUNCTION])) {
            continue;
        }
        *map_at(msl->arena, &kills->is_fatal, function->id) = true;
    }
}

static bool has_fragment_stage(const Msl *msl) {
    FOR_EACH_ITEM(const Entry, entry, msl->entries) {
        if (entry->stage == ExecutionModelFragment) return true;
    }
    return false;
}

void lower_kills(Msl *msl) {
    if (!msl->has_kills || !has_fragment_stage(msl)) return;
    Kills kills = {.msl = msl};
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        uint32_t count_before = kills.list.count;
        find_kills(&kills, (*routine)->function);
        if (kills.list.count > count_before && has_feature(msl, FeatureDemote)) demote_kills(msl, *routine);
    }
    end_late_loops(&kills);
}
