// Keeps only what an effect depends on: instructions, single components of vectors, stores to local variables,
// and whole selections and loops. Everything is taken to be dead until it is shown to be needed.
// One sweep goes backward, and so meets most values after their uses. What it has passed too soon goes on a list.
//
// A shader must terminate, so a loop that yields nothing goes. Without structure, all branches stay.
#include "opt/effects.h"
#include "opt/flow.h"

// An instruction's scratch holds the components of its result that are needed, and UNSEEN until the sweep reaches it.
#define UNSEEN (1U << 31)
#define WHOLE (UNSEEN - 1)
enum { MOST_TRACKED = 16 };

typedef struct Store {
    Inst *inst;
    uint32_t next; // to the same variable
} Store;

typedef struct Sweeper {
    Optimizer *optimizer;
    Module *module;
    Arena *arena;
    const Flow *flow;
    VEC(Inst *) work, debug_uses;
    VEC(Inst *) suspects; // were not needed when they were met
    VEC(Inst *) mixers;   // make a vector of parts, not all of which may be needed
    VEC(Store) stores;
    Map first_stores;                     // by local variable
    bool *is_block_needed;                // something in it must run
    uint32_t *first_inside, *next_inside; // lists of the blocks directly inside each construct
} Sweeper;

static bool is_local(const Inst *inst) {
    return inst->parent && inst->op != OpFunction && inst->op != OpFunctionParameter && inst->op != OpLabel;
}

// What is not local is marked like the rest, since to ask first would cost more.
static inline void need(Sweeper *sweeper, Id id, uint32_t components) {
    Inst *inst = ir_get(sweeper->module, id);
    uint32_t before = inst->scratch;
    inst->scratch |= components;
    if (before & UNSEEN || inst->scratch == before) return;
    if (is_local(inst)) VEC_PUSH(sweeper->arena, &sweeper->work, inst);
    else inst->scratch = UNSEEN;
}

static void need_terminator(Sweeper *sweeper, uint32_t node) {
    need(sweeper, sweeper->flow->cfg.blocks[node]->insts.last, WHOLE);
}

static void need_branches_to(Sweeper *sweeper, Id label) {
    FOR_EACH_EDGE(source, sweeper->flow->cfg.predecessors, label_index(sweeper->module, label))
        need_terminator(sweeper, *source);
}

// A construct that stays keeps its own branches, and every break and continue that leads to it.
static void need_construct(Sweeper *sweeper, const Block *header, const Inst *merge) {
    need_branches_to(sweeper, merge->operands[MERGE_BLOCK]);
    if (merge->op == OpLoopMerge) need_branches_to(sweeper, merge->operands[LOOP_CONTINUE]);
    for (uint32_t node = sweeper->first_inside[header->index]; node; node = sweeper->next_inside[node]) {
        if (!ir_merge(sweeper->module, sweeper->flow->cfg.blocks[node])) need_terminator(sweeper, node);
    }
}

static void need_block(Sweeper *sweeper, const Block *block) {
    if (sweeper->is_block_needed[block->index]) return;
    sweeper->is_block_needed[block->index] = true;
    uint32_t header = sweeper->flow->nests[block->index].header;
    if (header != NO_NODE) need_terminator(sweeper, header);
    if (is_loop_header(sweeper->module, block)) need_terminator(sweeper, block->index);
}

// The length of a vector whose components are told apart; else 0.
static uint32_t tracked_length(const Module *module, Id value) {
    const Inst *type = ir_type_of(module, value);
    return type->op == OpTypeVector && type->operands[TYPE_LENGTH] <= MOST_TRACKED ? type->operands[TYPE_LENGTH] : 0;
}

static uint32_t low_bits(uint32_t count) { return (1U << count) - 1; }

static bool need_shuffled(Sweeper *sweeper, const Inst *inst) {
    uint32_t length = tracked_length(sweeper->module, inst->operands[SHUFFLE_FIRST]), picked = 0;
    if (!length || !tracked_length(sweeper->module, inst->operands[SHUFFLE_SECOND])) return false;
    for (uint32_t i = SHUFFLE_COMPONENTS; i < inst->count; i++) {
        if (inst->scratch >> (i - SHUFFLE_COMPONENTS) & 1)
            picked |= 1U << (inst->operands[i] == SHUFFLE_UNDEFINED ? 0 : inst->operands[i]);
    }
    need(sweeper, inst->operands[SHUFFLE_FIRST], picked & low_bits(length));
    need(sweeper, inst->operands[SHUFFLE_SECOND], picked >> length);
    return true;
}

static bool need_constructed(Sweeper *sweeper, const Inst *inst) {
    FOR_EACH_USE(part, inst) {
        if (ir_type_of(sweeper->module, *part)->op == OpTypeVectorIdEXT) return false;
    }
    uint32_t components = inst->scratch;
    FOR_EACH_USE(part, inst) {
        uint32_t length = tracked_length(sweeper->module, *part);
        need(sweeper, *part, length ? components & low_bits(length) : components & 1 ? WHOLE : 0);
        components >>= MAX(length, 1);
    }
    return true;
}

// Whether component i of the result depends only on component i of the operands that are vectors. An operation
// that a stray value could make undefined is not among these.
static bool is_componentwise(uint32_t op) {
    return op == OpPhi || op == OpSelect || (op >= OpSNegate && op <= OpFMul) || op == OpFDiv ||
           op == OpVectorTimesScalar || op == OpFConvert || op == OpConvertSToF || op == OpConvertUToF ||
           (op >= OpBitwiseOr && op <= OpNot);
}

// Returns false if the instruction needs the whole of each operand.
static bool need_components(Sweeper *sweeper, const Inst *inst) {
    const Module *module = sweeper->module;
    if (inst->op == OpCompositeExtract && tracked_length(module, inst->operands[EXTRACT_COMPOSITE])) {
        need(sweeper, inst->operands[EXTRACT_COMPOSITE], 1U << inst->operands[EXTRACT_INDEXES]);
        return true;
    }
    if (!tracked_length(module, inst->id)) return false;
    if (inst->op == OpVectorShuffle) return need_shuffled(sweeper, inst);
    if (inst->op == OpCompositeConstruct) return need_constructed(sweeper, inst);
    if (inst->op == OpCompositeInsert) {
        uint32_t inserted = 1U << inst->operands[INSERT_INDEXES];
        need(sweeper, inst->operands[INSERT_OBJECT], inst->scratch & inserted ? WHOLE : 0);
        need(sweeper, inst->operands[INSERT_COMPOSITE],
             inst->scratch & ~inserted & low_bits(tracked_length(module, inst->id)));
        return true;
    }
    if (!is_componentwise(inst->op) || (inst->annotations && inst->op >= OpSNegate && inst->op <= OpIMul &&
                                        type_scalar(module, inst->type)->op == OpTypeInt))
        return false;
    FOR_EACH_USE(use, inst) need(sweeper, *use, tracked_length(module, *use) ? inst->scratch : WHOLE);
    return true;
}

static void propagate(Sweeper *sweeper, const Inst *inst) {
    if (!need_components(sweeper, inst)) {
        FOR_EACH_USE(use, inst) need(sweeper, *use, WHOLE);
    }
    if (inst->op == OpVariable) {
        for (uint32_t i = map_get(&sweeper->first_stores, inst->id); i; i = sweeper->stores.data[i].next) {
            need(sweeper, sweeper->stores.data[i].inst->id, WHOLE);
        }
        return;
    }
    if (!sweeper->optimizer->is_structured) return; // and so every branch is a root
    const Block *block = ir_block(sweeper->module, inst->parent);
    need_block(sweeper, block);
    if (inst->op == OpPhi) need_branches_to(sweeper, block->id);
    const Inst *merge = inst->next->id ? NULL : ir_merge(sweeper->module, block);
    if (merge) need_construct(sweeper, block, merge);
}

static bool is_root(Sweeper *sweeper, Inst *inst) {
    if (inst->op == OpSelectionMerge || inst->op == OpLoopMerge) return false;
    if (!inst->next->id) {
        const Block *block = ir_block(sweeper->module, inst->parent);
        if (!sweeper->optimizer->is_structured) return true;
        if (!graph_degree(&sweeper->flow->cfg.successors, block->index)) return inst->op != OpUnreachable;
        return sweeper->flow->nests[block->index].header == NO_NODE && !ir_merge(sweeper->module, block);
    }
    if (inst_is_debug_use(inst)) {
        VEC_PUSH(sweeper->arena, &sweeper->debug_uses, inst);
        return false;
    }
    Effect effect = inst_effect(sweeper->optimizer, inst);
    if (effect != EffectWrites) return effect == EffectOpaque;
    const Inst *root = place_of(sweeper->optimizer, inst->operands[STORE_POINTER]).root;
    if (root->op != OpVariable || inst_is_global(root)) return true;
    uint32_t *first = map_at(sweeper->arena, &sweeper->first_stores, root->id);
    VEC_PUSH(sweeper->arena, &sweeper->stores, (Store){inst, *first});
    *first = sweeper->stores.count - 1;
    return false;
}

static void prepare(Sweeper *sweeper) {
    FOR_EACH_BLOCK(block, sweeper->flow->function) {
        const Nest *nest = &sweeper->flow->nests[block->index];
        if (nest->header != NO_NODE) {
            sweeper->next_inside[block->index] = sweeper->first_inside[nest->header];
            sweeper->first_inside[nest->header] = block->index;
        }
        FOR_EACH_INST(inst, sweeper->module, block->insts) inst->scratch = UNSEEN;
        // A construct that nothing leaves never ends, and what follows it must stay out of reach.
        if (nest->merges != NO_NODE && !nest->can_run) need_terminator(sweeper, nest->merges);
    }
}

static void visit(Sweeper *sweeper, Inst *inst) {
    inst->scratch &= ~UNSEEN;
    if ((inst->scratch != WHOLE || inst->ext_set) && is_root(sweeper, inst)) inst->scratch = WHOLE;
    if (IS_ONE_OF(inst->op, OpVectorShuffle, OpCompositeConstruct, OpCompositeInsert))
        VEC_PUSH(sweeper->arena, &sweeper->mixers, inst);
    if (inst->scratch) propagate(sweeper, inst);
    else if (inst->next->id && inst->op != OpSelectionMerge && inst->op != OpLoopMerge)
        VEC_PUSH(sweeper->arena, &sweeper->suspects, inst);
    while (sweeper->work.count) propagate(sweeper, VEC_POP(&sweeper->work));
}

// The debugger is told that a value is gone, so that it does not go on showing the one before; but nothing is
// said of a variable that never has one.
static void settle_debug_uses(Sweeper *sweeper) {
    Module *module = sweeper->module;
    Map is_shown = {0};
    for (uint32_t i = sweeper->debug_uses.count; i-- > 0;) {
        Inst *inst = sweeper->debug_uses.data[i];
        if (inst->scratch) VEC_PUSH(sweeper->arena, &sweeper->suspects, inst);
        inst->scratch = WHOLE;
        FOR_EACH_USE(use, inst) {
            const Inst *value = ir_get(module, *use);
            uint32_t length = tracked_length(module, *use), whole = length ? low_bits(length) : WHOLE;
            if (!is_local(value) || (value->scratch & whole) == whole) continue;
            if (use != &inst->operands[DEBUG_VALUE_VALUE] || ir_op(module, value->type) == OpTypePointer)
                inst->scratch = 0;
            else *use = constant_undef(module, value->type);
        }
        if (inst->scratch && ir_operand(module, inst, DEBUG_VALUE_VALUE)->op != OpUndef) {
            *map_at(sweeper->arena, &is_shown, inst->operands[DEBUG_VALUE_LOCAL]) = true;
        }
    }
    for (uint32_t i = 0; i < sweeper->debug_uses.count; i++) {
        Inst *inst = sweeper->debug_uses.data[i];
        if (!map_get(&is_shown, inst->operands[DEBUG_VALUE_LOCAL])) inst->scratch = 0;
    }
}

// An operand of which no component is needed gives way to an undefined value. Dead values are still in place.
static bool drop_unneeded_operands(Module *module, Inst *inst) {
    bool changed = inst->op == OpCompositeInsert && !(inst->scratch >> inst->operands[INSERT_INDEXES] & 1);
    if (changed)
        inst->operands[INSERT_OBJECT] = constant_undef(module, ir_type_id(module, inst->operands[INSERT_OBJECT]));
    FOR_EACH_USE(use, inst) {
        const Inst *value = ir_get(module, *use);
        if (!is_local(value) || value->scratch) continue;
        *use = constant_undef(module, value->type);
        changed = true;
    }
    return changed;
}

static bool remove_dead_constructs(Sweeper *sweeper) {
    Module *module = sweeper->module;
    bool changed = false;
    FOR_EACH_BLOCK(block, sweeper->flow->function) {
        Inst *merge = ir_terminator(module, block)->scratch ? NULL : ir_merge(module, block);
        if (!merge) continue;
        branch_to(module, block, merge->operands[MERGE_BLOCK]);
        ir_remove(module, merge);
        changed = true;
    }
    return changed;
}

static bool sweep(Sweeper *sweeper) {
    Module *module = sweeper->module;
    while (sweeper->mixers.count) {
        Inst *inst = VEC_POP(&sweeper->mixers);
        if (inst->scratch && tracked_length(module, inst->id))
            sweeper->optimizer->wants_another_round |= drop_unneeded_operands(module, inst);
    }
    bool changed = false;
    while (sweeper->suspects.count) {
        Inst *inst = VEC_POP(&sweeper->suspects);
        if (inst->scratch) continue;
        ir_remove(module, inst);
        changed = true;
    }
    if (!remove_dead_constructs(sweeper)) return changed;
    Function *function = sweeper->flow->function;
    flow_changed(sweeper->optimizer);
    flow_of(sweeper->optimizer, function);
    return true;
}

bool remove_dead_code(Optimizer *optimizer, Function *function) {
    Arena *arena = optimizer->arena;
    Sweeper sweeper = {
        .optimizer = optimizer, .module = optimizer->module, .arena = arena, .flow = flow_of(optimizer, function)};
    uint32_t count = sweeper.flow->cfg.count;
    sweeper.is_block_needed = NEW_ARRAY(arena, bool, count);
    sweeper.first_inside = NEW_ARRAY(arena, uint32_t, count);
    sweeper.next_inside = NEW_ARRAY(arena, uint32_t, count);
    VEC_PUSH(arena, &sweeper.stores, (Store){0});
    prepare(&sweeper);
    for (const Block *block = function->last; block; block = block->previous) {
        FOR_EACH_INST_BACKWARD(inst, optimizer->module, block->insts) visit(&sweeper, inst);
    }
    settle_debug_uses(&sweeper);
    return sweep(&sweeper);
}
