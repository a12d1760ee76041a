#include "opt/flow.h"

// What the walks below need of a block, gathered once. Blocks are given by their former indexes.
typedef struct Node {
    Block *block;
    uint32_t first_target, end_target; // in Tidier.targets
    uint32_t merge, continue_target;   // NO_NODE if it names none
    uint32_t place;                    // its new index
    uint32_t last_source;              // one more than the place of the latest block found to branch to it
    bool runs, is_kept;
} Node;

typedef struct Visit {
    uint32_t node;
    bool is_leaving, in_continue_construct;
} Visit;

typedef struct Tidier {
    Module *module;
    Arena *arena;
    Node *nodes;
    uint32_t count;
    Words targets;
    VEC(Visit) stack;
    uint32_t *order; // of the blocks that are kept; filled from the end of room for them all
    uint32_t kept_count;
} Tidier;

static inline void read_branches(Tidier *tidier, Node *node) {
    const Module *module = tidier->module;
    const Inst *terminator = ir_terminator(module, node->block), *merge = ir_merge(module, node->block);
    node->merge = merge ? label_index(module, merge->operands[MERGE_BLOCK]) : NO_NODE;
    node->continue_target =
        merge && merge->op == OpLoopMerge ? label_index(module, merge->operands[LOOP_CONTINUE]) : NO_NODE;
    node->first_target = tidier->targets.count;
    if (terminator->op == OpBranch) {
        VEC_PUSH(tidier->arena, &tidier->targets, label_index(module, terminator->operands[BRANCH_TARGET]));
    } else {
        FOR_EACH_TARGET(target, terminator) VEC_PUSH(tidier->arena, &tidier->targets, label_index(module, *target));
    }
    node->end_target = tidier->targets.count;
}

static void gather_nodes(Tidier *tidier, Function *function) {
    FOR_EACH_BLOCK(block, function) block->index = tidier->count++;
    tidier->nodes = NEW_UNSET(tidier->arena, Node, tidier->count);
    VEC_RESERVE(tidier->arena, &tidier->targets, (uint64_t)tidier->count * 2);
    FOR_EACH_BLOCK(block, function) {
        tidier->nodes[block->index] = (Node){.block = block};
        read_branches(tidier, &tidier->nodes[block->index]);
    }
}

static void mark_running(Tidier *tidier) {
    uint32_t *queue = NEW_UNSET(tidier->arena, uint32_t, tidier->count + 1), length = 1;
    queue[0] = 0;
    tidier->nodes[0].runs = true;
    for (uint32_t next = 0; next < length; next++) {
        const Node *node = &tidier->nodes[queue[next]];
        for (uint32_t i = node->first_target; i < node->end_target; i++) {
            Node *target = &tidier->nodes[queue[length] = tidier->targets.data[i]];
            length += !target->runs;
            target->runs = true;
        }
    }
}

static void drop_merge(Module *module, Block *block) {
    Inst *merge = ir_merge(module, block);
    if (merge) ir_remove(module, merge);
}

static void keep_only_branches(Module *module, Block *block) {
    Inst *terminator = ir_terminator(module, block);
    const Inst *merge = ir_merge(module, block);
    if (terminator->op == OpBranchConditional || terminator->op == OpSwitch) {
        terminator->operands[0] = constant_undef(module, ir_type_id(module, terminator->operands[0]));
    } else if (terminator->op != OpBranch) {
        ir_rewrite(module, terminator, OpUnreachable, NULL, 0);
    }
    FOR_EACH_INST(inst, module, block->insts) {
        if (inst != terminator && inst != merge) ir_remove(module, inst);
    }
}

static inline void push(Tidier *tidier, uint32_t node, bool in_continue_construct) {
    if (!tidier->nodes[node].is_kept)
        VEC_PUSH(tidier->arena, &tidier->stack, (Visit){node, false, in_continue_construct});
}

// For a block that cannot run. It branches to `label`, or nowhere if that is 0.
static void cut_short(Tidier *tidier, Node *node, Id label) {
    drop_merge(tidier->module, node->block);
    ir_rewrite(tidier->module, ir_terminator(tidier->module, node->block), label ? OpBranch : OpUnreachable, &label,
               label != 0);
    read_branches(tidier, node);
}

// The stack is taken from its top, so the merge block is searched first, and ends up last.
static void enter(Tidier *tidier, Visit visit) {
    Node *node = &tidier->nodes[visit.node];
    node->is_kept = true;
    VEC_PUSH(tidier->arena, &tidier->stack, (Visit){.node = visit.node, .is_leaving = true});
    if (!node->runs) keep_only_branches(tidier->module, node->block);
    uint32_t merge = node->merge, continue_target = node->continue_target;
    for (uint32_t i = node->first_target; i < node->end_target; i++)
        push(tidier, tidier->targets.data[i], visit.in_continue_construct || continue_target == visit.node);
    if (merge == NO_NODE) return;
    if (continue_target != NO_NODE) {
        if (!tidier->nodes[continue_target].runs && continue_target != visit.node)
            cut_short(tidier, &tidier->nodes[continue_target], node->block->id);
        push(tidier, continue_target, true);
    }
    // All paths through a continue construct must reach its back edge, even those that cannot run.
    if (!tidier->nodes[merge].runs && !visit.in_continue_construct) cut_short(tidier, &tidier->nodes[merge], 0);
    push(tidier, merge, visit.in_continue_construct);
}

static void find_order(Tidier *tidier) {
    tidier->order = NEW_UNSET(tidier->arena, uint32_t, tidier->count) + tidier->count;
    VEC_RESERVE(tidier->arena, &tidier->stack, (uint64_t)tidier->count * 2);
    push(tidier, 0, false);
    while (tidier->stack.count) {
        Visit visit = VEC_POP(&tidier->stack);
        if (visit.is_leaving) {
            *--tidier->order = visit.node;
            tidier->kept_count++;
        } else if (!tidier->nodes[visit.node].is_kept) {
            enter(tidier, visit);
        }
    }
}

static void lay_out_blocks(Tidier *tidier, Flow *flow) {
    Function *function = flow->function;
    for (uint32_t i = 0; tidier->kept_count < tidier->count && i < tidier->count; i++) {
        if (!tidier->nodes[i].is_kept) ir_remove_block(tidier->module, tidier->nodes[i].block);
    }
    flow->cfg.count = tidier->kept_count;
    flow->cfg.blocks = NEW_UNSET(tidier->arena, Block *, flow->cfg.count);
    flow->nests = NEW_UNSET(tidier->arena, Nest, flow->cfg.count);
    Block *previous = NULL, **link = &function->first;
    for (uint32_t place = 0; place < flow->cfg.count; place++) {
        Node *node = &tidier->nodes[tidier->order[place]];
        Block *block = *link = flow->cfg.blocks[place] = node->block;
        block->index = node->place = place;
        block->previous = previous;
        flow->nests[place] = (Nest){.merges = NO_NODE, .can_run = node->runs};
        previous = block;
        link = &block->next;
    }
    *link = NULL;
    function->last = previous;
}

static void find_edges(Tidier *tidier, Cfg *cfg) {
    uint32_t *starts = NEW_UNSET(tidier->arena, uint32_t, cfg->count + 1), count = 0;
    uint32_t *targets = NEW_UNSET(tidier->arena, uint32_t, tidier->targets.count);
    for (uint32_t place = 0; place < cfg->count; place++) {
        const Node *node = &tidier->nodes[tidier->order[place]];
        starts[place] = count;
        for (uint32_t i = node->first_target; i < node->end_target; i++) {
            Node *target = &tidier->nodes[tidier->targets.data[i]];
            if (target->last_source != place + 1) targets[count++] = target->place;
            target->last_source = place + 1;
        }
    }
    starts[cfg->count] = count;
    cfg->successors = (Graph){cfg->count, starts, targets};
    cfg->predecessors = graph_reverse(tidier->arena, &cfg->successors);
}

static void find_nests(const Tidier *tidier, Flow *flow) {
    Nest around = {.header = NO_NODE, .loop = NO_NODE};
    for (uint32_t place = 0; place < flow->cfg.count; place++) {
        Nest *nest = &flow->nests[place];
        if (nest->merges != NO_NODE) around = flow->nests[nest->merges];
        around.in_continue_construct |= nest->is_continue_target;
        nest->header = around.header;
        nest->loop = around.loop;
        nest->depth = around.depth;
        nest->in_continue_construct = around.in_continue_construct;

        const Node *node = &tidier->nodes[tidier->order[place]];
        if (node->merge == NO_NODE) continue;
        around.depth++;
        flow->nests[tidier->nodes[node->merge].place].merges = around.header = place;
        if (node->continue_target == NO_NODE) continue;
        uint32_t next = tidier->nodes[node->continue_target].place;
        flow->nests[next].is_continue_target |= next != place;
        around.in_continue_construct |= next == place;
        around.loop = place;
    }
}

static bool phi_is_in_order(const Flow *flow, const Inst *phi, uint32_t node) {
    if (phi->count != 2 * graph_degree(&flow->cfg.predecessors, node)) return false;
    const Id *pair = phi->operands;
    FOR_EACH_EDGE(source, flow->cfg.predecessors, node) {
        if (pair[PHI_BLOCK] != flow->cfg.blocks[*source]->id || !flow->nests[*source].can_run) return false;
        pair += 2;
    }
    return true;
}

// `values` is room for an id for each block.
static void order_phi(Module *module, const Flow *flow, Inst *phi, uint32_t node, Id *values) {
    FOR_EACH_EDGE(source, flow->cfg.predecessors, node) values[*source] = 0;
    for (const Id *pair = phi->operands; pair != phi->operands + phi->count; pair += 2) {
        if (ir_op(module, pair[PHI_BLOCK]) == OpLabel) values[label_index(module, pair[PHI_BLOCK])] = pair[PHI_VALUE];
    }
    phi_resize(module, phi, graph_degree(&flow->cfg.predecessors, node));
    Id *pair = phi->operands;
    FOR_EACH_EDGE(source, flow->cfg.predecessors, node) {
        bool is_defined = values[*source] && flow->nests[*source].can_run;
        pair[PHI_VALUE] = is_defined ? values[*source] : constant_undef(module, phi->type);
        pair[PHI_BLOCK] = flow->cfg.blocks[*source]->id;
        pair += 2;
    }
}

Flow *flow_of(Optimizer *optimizer, Function *function) {
    if (optimizer->flow && optimizer->flow->function == function) return optimizer->flow;
    flow_changed(optimizer);
    Module *module = optimizer->module;
    Arena *arena = optimizer->flow_arena = arena_open(module->job);
    Flow *flow = optimizer->flow = NEW(arena, Flow);
    flow->function = function;
    Tidier tidier = {.module = module, .arena = arena};
    gather_nodes(&tidier, function);
    mark_running(&tidier);
    find_order(&tidier);
    lay_out_blocks(&tidier, flow);
    find_edges(&tidier, &flow->cfg);
    find_nests(&tidier, flow);
    Id *values = NEW_UNSET(arena, Id, flow->cfg.count);
    for (uint32_t node = 0; node < flow->cfg.count; node++) {
        FOR_EACH_PHI(phi, module, flow->cfg.blocks[node]) {
            if (!phi_is_in_order(flow, phi, node)) order_phi(module, flow, phi, node, values);
        }
    }
    return flow;
}

const Dominators *flow_dominators(Optimizer *optimizer, Flow *flow) {
    if (!flow->dominators.parent) flow->dominators = cfg_dominators(optimizer->flow_arena, &flow->cfg);
    return &flow->dominators;
}

void flow_changed(Optimizer *optimizer) {
    if (optimizer->flow) arena_close(optimizer->flow_arena);
    optimizer->flow = NULL;
}

Builder add_block(Module *module, Block *after, uint32_t location) {
    Block *block = ir_new_block(module);
    ir_insert_block(module, after->function, after, block);
    return (Builder){module, block, 0, location};
}

Id chosen_target(const Module *module, const Inst *terminator) {
    uint64_t value;
    if (terminator->op != OpBranchConditional && terminator->op != OpSwitch) return 0;
    if (!constant_value(module, terminator->operands[0], &value)) return 0;
    if (terminator->op == OpBranchConditional) return terminator->operands[value ? BRANCH_TRUE : BRANCH_FALSE];
    uint32_t width = type_width(module, ir_type_id(module, terminator->operands[SWITCH_SELECTOR]));
    uint32_t literal_words = width > 32 ? 2 : 1;
    for (uint32_t i = SWITCH_CASES; i < terminator->count; i += literal_words + 1) {
        uint64_t literal = terminator->operands[i] | (width > 32 ? (uint64_t)terminator->operands[i + 1] << 32 : 0);
        if (truncate_bits(literal, width) == value) return terminator->operands[i + literal_words];
    }
    return terminator->operands[SWITCH_DEFAULT];
}
