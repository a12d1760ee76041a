// One walk in reverse postorder that folds constants, applies the rules, numbers values and forwards loads.
// It follows only the branches that can be taken, so a constant goes through a phi and decides the next branch
// in the same walk.
#include "opt/simplify.h"

#include "opt/edit.h"
#include "opt/effects.h"

// How often one instruction may be rewritten in a row, and how many phis are searched for a common value.
enum { MOST_REWRITES = 8, LARGEST_PHI_WEB = 12 };

typedef struct Walk {
    Optimizer *optimizer;
    Module *module;
    Flow *flow;
    const Dominators *tree;
    Memory *memory;
    Table values;
    Map conditions; // for a bool, the latest block that is entered only if it has one value: 2 * node + value
    bool *is_live;
    Id *chosen; // for each block met, the only label that it can go on to, or 0
    VEC(Inst *) loop_phis;
    bool changed;
} Walk;

// ---- Value numbering ----

static uint32_t hash_value(const Inst *inst) {
    uint32_t hash = hash_word((uint32_t)inst->op << 20, inst->type);
    if (inst->count == 2)
        return hash_word(hash_word(hash, MIN(inst->operands[0], inst->operands[1])),
                         MAX(inst->operands[0], inst->operands[1]));
    for (uint32_t i = 0; i < inst->count; i++) hash = hash_word(hash, inst->operands[i]);
    return hash;
}

// Whether `first` has every decoration that `second` has.
static bool has_decorations_of(const Module *module, const Inst *first, const Inst *second) {
    FOR_EACH_ANNOTATION(note, module, second) {
        if (annotation_is_name(note)) continue;
        uint32_t payload = annotation_payload(note);
        const uint32_t *words = ir_decoration(module, first->id, note->operands[payload]);
        if (!words ||
            (note->count > payload + 1 && (note->count > payload + 2 || *words != note->operands[payload + 1])))
            return false;
    }
    return true;
}

static bool are_alike(const Module *module, const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type || a->count != b->count) return false;
    if (!same_bytes(a->operands, b->operands, a->count * sizeof(uint32_t)) &&
        !(operation_commutes(a->op < GLSL ? a->op : OpNop) && a->operands[0] == b->operands[1] &&
          a->operands[1] == b->operands[0])) {
        return false;
    }
    return a->annotations == b->annotations || (has_decorations_of(module, a, b) && has_decorations_of(module, b, a));
}

// Where an instruction that is alike is noted, or NULL if there is none and this one has been noted instead.
//
// Most values have a single use, and the table of a large function is far from the cache. So the first instruction
// whose youngest local operand is some value is noted in that value's scratch, and only later ones in the table.
static Id *find_alike(Walk *walk, const Inst *inst) {
    const Module *module = walk->module;
    Id greatest = 0;
    FOR_EACH_USE(use, inst) {
        const Inst *operand = ir_get(module, *use);
        bool is_local = !inst_is_global(operand) & (operand->op != OpFunction);
        greatest = MAX(greatest, *use * is_local);
    }
    Inst *youngest = ir_get(module, greatest);
    if (youngest->id && inst->op != OpPhi) {
        if (youngest->scratch && are_alike(module, ir_get(module, youngest->scratch), inst)) return &youngest->scratch;
        if (!youngest->scratch) {
            youngest->scratch = inst->id;
            return NULL;
        }
    }
    uint32_t hash = hash_value(inst);
    Probe probe = table_probe(&walk->values, hash);
    for (Id id; (id = probe_next(&probe));) {
        if (are_alike(module, ir_get(module, id), inst)) return &probe.found->value;
    }
    table_insert(walk->optimizer->arena, &walk->values, hash, inst->id);
    return NULL;
}

// An earlier instruction that gives the same value, or 0. One that is alike but out of reach makes way.
static Id find_equal(Walk *walk, const Inst *inst, bool only_in_block) {
    Id *note = find_alike(walk, inst);
    if (!note) return 0;
    const Inst *other = ir_get(walk->module, *note);
    if (other->parent == inst->parent) return other->id;
    if (!only_in_block &&
        dominates(walk->tree, block_index_of(walk->module, other), block_index_of(walk->module, inst)))
        return other->id;
    *note = inst->id;
    return 0;
}

// ---- Branches and phis ----

static bool edge_is_live(const Walk *walk, uint32_t source, const Block *block) {
    if (source >= block->index) return walk->flow->nests[source].can_run; // not met yet
    return walk->is_live[source] && (!walk->chosen[source] || walk->chosen[source] == block->id);
}

// Returns whether the block can be reached.
static bool enter_block(Walk *walk, const Block *block) {
    bool is_live = block->index == 0;
    FOR_EACH_EDGE(source, walk->flow->cfg.predecessors, block->index) {
        if (*source >= block->index) memory_forget_all(walk->memory);
        is_live |= edge_is_live(walk, *source, block) && !dominates(walk->tree, block->index, *source);
    }
    uint32_t source = only_predecessor(walk->flow, block->index);
    const Inst *branch = source == NO_NODE ? NULL : ir_terminator(walk->module, walk->flow->cfg.blocks[source]);
    if (is_live && branch && branch->op == OpBranchConditional &&
        branch->operands[BRANCH_TRUE] != branch->operands[BRANCH_FALSE]) {
        *map_at(walk->optimizer->arena, &walk->conditions, branch->operands[BRANCH_CONDITION]) =
            2 * block->index + (branch->operands[BRANCH_TRUE] == block->id);
    }
    return walk->is_live[block->index] = is_live;
}

static void use_known_condition(Walk *walk, const Inst *inst, Id *condition) {
    uint32_t known = map_get(&walk->conditions, *condition);
    if (!known || is_fixed(ir_get(walk->module, *condition))) return;
    if (!dominates(walk->tree, known / 2, block_index_of(walk->module, inst))) return;
    *condition = constant_bool(walk->module, known % 2);
    walk->changed = true;
}

static void leave_block(Walk *walk, Inst *terminator) {
    Module *module = walk->module;
    if (terminator->op == OpBranchConditional) {
        const Inst *condition = ir_operand(module, terminator, BRANCH_CONDITION);
        if (condition->op == OpLogicalNot && terminator->count == BRANCH_FALSE + 1) {
            ir_rewrite(
                module, terminator, OpBranchConditional,
                WORDS(condition->operands[0], terminator->operands[BRANCH_FALSE], terminator->operands[BRANCH_TRUE]));
            walk->changed = true;
        }
        use_known_condition(walk, terminator, &terminator->operands[BRANCH_CONDITION]);
    }
    walk->chosen[block_index_of(module, terminator)] = chosen_target(module, terminator);
}

// The one value that a phi can have, or 0. An undefined operand may as well be that value, where it reaches.
static Id sole_value(const Walk *walk, const Inst *phi) {
    const Block *block = ir_block(walk->module, phi->parent);
    const Id *pair = phi->operands;
    Id value = 0, undefined = 0;
    FOR_EACH_EDGE(source, walk->flow->cfg.predecessors, block->index) {
        Id operand = ir_resolve(walk->module, pair[PHI_VALUE]);
        pair += 2;
        if (operand == phi->id || !edge_is_live(walk, *source, block)) continue;
        if (ir_op(walk->module, operand) == OpUndef) undefined = operand;
        else if (value && value != operand) return 0;
        else value = operand;
    }
    if (!value) return undefined;
    return !undefined || is_known_at_top(walk->module, walk->tree, value, block->index) ? value : 0;
}

// The one value that enters a web of phis which feed one another, or 0.
static Id web_value(const Walk *walk, const Inst *start) {
    const Module *module = walk->module;
    const Inst *web[LARGEST_PHI_WEB] = {start};
    uint32_t count = 1, node = block_index_of(module, start);
    Id value = 0;
    for (uint32_t member = 0; member < count; member++) {
        if (web[member]->count > 2 * LARGEST_PHI_WEB) return 0;
        for (uint32_t i = PHI_VALUE; i < web[member]->count; i += 2) {
            const Inst *operand = ir_get(module, ir_resolve(module, web[member]->operands[i]));
            if (is_known_at_top(module, walk->tree, operand->id, node)) {
                if (value && value != operand->id) return 0;
                value = operand->id;
                continue;
            }
            uint32_t seen = 0;
            while (seen < count && web[seen] != operand) seen++;
            if (operand->op != OpPhi || seen == LARGEST_PHI_WEB) return 0;
            if (seen == count) web[count++] = operand;
        }
    }
    return value;
}

static bool comes_after(const Module *module, Id value, const Inst *phi) {
    const Inst *inst = ir_get(module, value);
    return ir_op(module, inst->parent) == OpLabel && block_index_of(module, inst) > block_index_of(module, phi);
}

// In an irreducible loop, the one value may be one that the walk has yet to meet, and may yet replace. That must wait.
static Id simplify_phi(Walk *walk, Inst *phi) {
    Id value = sole_value(walk, phi);
    if (value && !comes_after(walk->module, value, phi)) return value;
    const Block *last_source = ir_block(walk->module, phi->operands[phi->count - 1]);
    if (last_source->index >= block_index_of(walk->module, phi))
        VEC_PUSH(walk->optimizer->arena, &walk->loop_phis, phi);
    return find_equal(walk, phi, true);
}

// What comes round a loop is known only now. Inner loops are seen to first. Returns whether any phi was replaced.
static bool settle_loop_phis(Walk *walk) {
    bool changed = false;
    while (walk->loop_phis.count) {
        Inst *phi = VEC_POP(&walk->loop_phis);
        if (phi->op != OpPhi) continue;
        Id value = sole_value(walk, phi);
        if (!value) value = web_value(walk, phi);
        if (!value) continue;
        replace_value(walk->module, phi, value);
        changed = walk->changed = walk->optimizer->wants_another_round = true;
    }
    return changed;
}

// ---- Instructions ----

// False for most instructions, and at less cost than fold_constants.
static bool may_fold(const Module *module, const Inst *inst) {
    return inst->op == OpExtInst || !inst->count || !kind_is_id(inst_kinds(inst)[0]) ||
           inst_is_global(ir_operand(module, inst, 0));
}

static Id rewrite_once(Walk *walk, Inst *inst) {
    Optimizer *optimizer = walk->optimizer;
    if (inst->op == OpSelect) use_known_condition(walk, inst, &inst->operands[SELECT_CONDITION]);
    Id result = may_fold(walk->module, inst) ? fold_constants(optimizer, inst) : 0;
    if (!result && !op_is_computation(inst->op)) result = simplify_composite(optimizer, inst);
    if (!result) result = simplify_casts(optimizer, inst);
    return result ? result : apply_rules(optimizer, inst);
}

static Id simplify_value(Walk *walk, Inst *inst, Effect effect) {
    for (int i = 0; i < MOST_REWRITES && inst->op != OpLoad; i++) {
        Id result = rewrite_once(walk, inst);
        if (!result) break;
        if (result != inst->id) return result;
        walk->changed = true;
    }
    return inst->type ? find_equal(walk, inst, effect == EffectConvergent) : 0;
}

static void simplify_instruction(Walk *walk, Inst *inst) {
    Effect effect = inst_effect(walk->optimizer, inst);
    Id value = 0;
    if (effect <= EffectConvergent) value = simplify_value(walk, inst, effect);
    else if (inst->op == OpPhi) value = simplify_phi(walk, inst);
    else if (effect == EffectWrites) walk->changed |= memory_store(walk->memory, inst);
    else if (effect == EffectObserves && inst->op == OpLoad) walk->changed |= memory_load(walk->memory, inst);
    else if (!ext_set_is_debug_info(inst->ext_set) && inst->ext_set != ExtSetDebugPrintf)
        memory_other(walk->memory, inst, effect == EffectOpaque);
    if (!value) return;
    replace_value(walk->module, inst, value);
    walk->changed = true;
}

bool simplify(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    Walk walk = {.optimizer = optimizer, .module = module, .flow = flow_of(optimizer, function)};
    walk.tree = flow_dominators(optimizer, walk.flow);
    walk.memory = memory_open(optimizer, walk.tree);
    walk.is_live = NEW_ARRAY(optimizer->arena, bool, walk.flow->cfg.count);
    walk.chosen = NEW_ARRAY(optimizer->arena, Id, walk.flow->cfg.count);
    table_reserve(optimizer->arena, &walk.values, MIN(walk.flow->cfg.count, 1024) * 4); // spares most of its growth
    FOR_EACH_INST(parameter, module, function->parameters) parameter->scratch = 0;
    FOR_EACH_BLOCK(block, function) {
        bool is_live = enter_block(&walk, block);
        FOR_EACH_INST(inst, module, block->insts) {
            inst->scratch = 0;
            ir_resolve_operands(module, inst);
            if (!is_live || inst->op == OpSelectionMerge || inst->op == OpLoopMerge) continue;
            if (inst->next->id) simplify_instruction(&walk, inst);
            else leave_block(&walk, inst);
        }
    }
    bool has_loops = walk.loop_phis.count > 0;
    if (settle_loop_phis(&walk)) ir_resolve_function(module, function);
    else if (has_loops && walk.changed) ir_resolve_phis(module, function);
    // A phi may have been replaced on the strength of a dead edge, so that edge goes now.
    if (!fold_branches(optimizer, function)) return walk.changed;
    return optimizer->wants_another_round = true;
}
