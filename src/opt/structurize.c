// Gives any control flow the structure that a shader has, without copying a block.
//
// A block that has one way in goes inside the branch that leads to it. One with more follows its dominator's
// code; and one that a loop leaves for follows that loop. A jump to such a follower notes its target in a variable,
// and then falls out of the selections around it, or breaks from its loop. A follower that some other jump falls
// past is guarded by a test of that variable.
//
// So invocations that part meet again as early as they can, and a barrier that all reach is reached together.
#include "opt/edit.h"
#include "opt/loops.h"

typedef struct Region {
    uint32_t loop;            // the innermost that holds the block, which may be its own
    uint32_t arrivals;        // forward edges to it
    uint32_t inside, outside; // its last follower within its loop, and beyond it; 0 if none
    uint32_t earlier;         // the follower before this one

    // Counts of jumps.
    uint32_t falling;   // out of the block, what it leads to and its followers
    uint32_t breaking;  // from its loop
    uint32_t returning; // to it as a header, from loops within
    uint32_t ending;    // that fall to the end of its loop's body

    bool is_header, is_follower, is_guarded;
    Id front;       // the label at which it is entered
    Id after;       // the label to which its jumps fall
    Id next, merge; // of its loop
} Region;

typedef struct Shaper {
    Optimizer *optimizer;
    Module *module;
    const Flow *flow;
    const Dominators *tree;
    const uint32_t *outer_loops;
    Region *regions;
    Id target; // the variable; 0 if nothing tests it, and so every path is one that there was before
    Words sequence;
} Shaper;

// Each becomes a variable that its predecessors store, so that edges can move freely.
static void demote_phis(Module *module, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_PHI(phi, module, block) {
            Id variable = add_local(module, function, phi->type);
            if (!ir_is_decorated(module, phi)) ir_get(module, variable)->annotations = phi->annotations;
            for (const Id *pair = phi->operands; pair != phi->operands + phi->count; pair += 2) {
                Builder builder = builder_at_end(module, ir_block(module, pair[PHI_BLOCK]));
                BUILD(&builder, OpStore, 0, variable, pair[PHI_VALUE]);
            }
            ir_rewrite(module, phi, OpLoad, WORDS(variable));
        }
    }
}

// Where ways meet only to go on, as at the `return` of `if (a || b) return;`, there would be a follower that other
// jumps must be guarded from. The last blocks come first, so that no chain of such blocks is followed twice.
static void bypass_empty_joins(Optimizer *optimizer, const Flow *flow) {
    const Module *module = optimizer->module;
    bool changed = false;
    for (uint32_t node = flow->cfg.count; node-- > 0;) {
        FOR_EACH_TARGET(target, ir_terminator(module, flow->cfg.blocks[node])) {
            const Block *join = ir_block(module, *target);
            const Inst *first = ir_get(module, join->insts.first);
            if (first->op != OpBranch || join->index <= node || only_predecessor(flow, join->index) != NO_NODE)
                continue;
            if (label_index(module, first->operands[BRANCH_TARGET]) <= join->index) continue;
            *target = first->operands[BRANCH_TARGET];
            changed = true;
        }
    }
    if (changed) flow_changed(optimizer);
}

// ---- Where each block goes ----

// For a jump from inside a loop. Only its header is a way into a loop, so there is no need to look deeper.
static bool stays_in_loop(const Shaper *shaper, uint32_t loop, uint32_t target) {
    return shaper->outer_loops[target] == loop;
}

static void place(Shaper *shaper, uint32_t node) {
    Region *region = &shaper->regions[node];
    FOR_EACH_EDGE(source, shaper->flow->cfg.predecessors, node) {
        region->arrivals += *source < node;
        region->is_header |= *source >= node;
    }
    region->loop = region->is_header ? node : shaper->outer_loops[node];
    region->front = shaper->flow->cfg.blocks[node]->id;
    if (!node) return;
    uint32_t *list = &shaper->regions[shaper->tree->parent[node]].inside;
    region->is_follower = region->arrivals > 1;
    for (uint32_t left = shaper->regions[shaper->tree->parent[node]].loop; left != shaper->outer_loops[node];
         left = shaper->outer_loops[left]) {
        list = &shaper->regions[left].outside;
        region->is_follower = true;
    }
    if (!region->is_follower) return;
    region->earlier = *list;
    *list = node;
}

// Returns how many jumps fall past the followers, given how many fall to the first.
static uint32_t pass_followers(Shaper *shaper, uint32_t last, uint32_t falling) {
    for (uint32_t node = last; node; node = shaper->regions[node].earlier)
        VEC_PUSH(shaper->optimizer->arena, &shaper->sequence, node);
    while (shaper->sequence.count) {
        Region *follower = &shaper->regions[VEC_POP(&shaper->sequence)];
        follower->is_guarded = falling > follower->arrivals;
        falling += follower->falling - follower->arrivals;
    }
    return falling;
}

typedef enum Way { WayInside, WayFall, WayBreak, WayContinue } Way;

static Way way_to(const Shaper *shaper, uint32_t node, uint32_t target) {
    uint32_t loop = shaper->regions[node].loop;
    if (target == loop) return WayContinue;
    if (target <= node || !stays_in_loop(shaper, loop, target)) return WayBreak;
    return shaper->regions[target].is_follower ? WayFall : WayInside;
}

static uint32_t falling_by(const Shaper *shaper, uint32_t node, uint32_t target) {
    Way way = way_to(shaper, node, target);
    return way == WayInside ? shaper->regions[target].falling : way == WayFall;
}

static void count_jumps(Shaper *shaper, uint32_t node) {
    Region *region = &shaper->regions[node];
    FOR_EACH_EDGE(target, shaper->flow->cfg.successors, node) {
        region->falling += falling_by(shaper, node, *target);
        if (way_to(shaper, node, *target) != WayBreak) continue;
        shaper->regions[region->loop].breaking++;
        if (*target <= node) shaper->regions[*target].returning++;
    }
    region->falling = pass_followers(shaper, region->inside, region->falling);
    if (!region->is_header) return;
    region->ending = region->falling;
    region->falling = pass_followers(shaper, region->outside, region->ending - region->returning + region->breaking);
}

static bool needs_target(const Shaper *shaper) {
    for (const Region *region = shaper->regions; region < shaper->regions + shaper->flow->cfg.count; region++) {
        if (region->is_guarded || (region->returning && region->returning != region->ending)) return true;
    }
    return false;
}

// ---- The new blocks ----

static Builder new_block(const Shaper *shaper, uint32_t near) {
    Block *block = shaper->flow->cfg.blocks[near];
    return add_block(shaper->module, block, ir_terminator(shaper->module, block)->location);
}

// A block that only leads on to `label`, or nowhere if that is 0.
static Id passage(const Shaper *shaper, uint32_t near, Id label) {
    Builder builder = new_block(shaper, near);
    build(&builder, label ? OpBranch : OpUnreachable, 0, &label, label != 0);
    return builder.block->id;
}

static Id is_target(const Shaper *shaper, Builder *builder, uint32_t node) {
    Id target = build_load(builder, shaper->target);
    return BUILD(builder, OpIEqual, type_bool(shaper->module), target, constant_uint32(shaper->module, node));
}

// Returns the label to which jumps fall to reach the first of them.
static Id chain_followers(Shaper *shaper, uint32_t last, Id after) {
    for (uint32_t node = last; node; node = shaper->regions[node].earlier) {
        Region *follower = &shaper->regions[node];
        follower->after = follower->is_guarded ? passage(shaper, node, after) : after;
        after = follower->front;
        if (!follower->is_guarded) continue;
        Builder guard = new_block(shaper, node);
        Id is_next = is_target(shaper, &guard, node);
        BUILD(&guard, OpSelectionMerge, 0, follower->after, SelectionControlNone);
        BUILD(&guard, OpBranchConditional, 0, is_next, follower->front, follower->after);
        after = guard.block->id;
    }
    return after;
}

// Returns the label at the end of the body.
static Id close_loop(Shaper *shaper, uint32_t node) {
    Region *region = &shaper->regions[node];
    region->merge = passage(shaper, node, chain_followers(shaper, region->outside, region->after));
    region->next = passage(shaper, node, region->front);
    Builder header = {shaper->module, ir_block(shaper->module, region->front), 0, 0};
    BUILD(&header, OpLoopMerge, 0, region->merge, region->next, LoopControlNone);
    BUILD(&header, OpBranch, 0, shaper->flow->cfg.blocks[node]->id);
    if (region->returning == region->ending) return region->next;
    if (!region->returning) return region->merge;
    Builder end = new_block(shaper, node);
    BUILD(&end, OpBranchConditional, 0, is_target(shaper, &end, node), region->next, region->merge);
    return end.block->id;
}

// The label that takes an edge where it must go, from within a construct whose jumps fall to `after`. A block's only
// edge needs no block of its own to jump from.
static Id lead_to(Shaper *shaper, uint32_t node, uint32_t target, Id after) {
    Way way = way_to(shaper, node, target);
    if (way == WayInside) {
        shaper->regions[target].after = after;
        return shaper->regions[target].front;
    }
    if (way != WayFall) {
        const Region *loop = &shaper->regions[shaper->regions[node].loop];
        after = way == WayBreak ? loop->merge : loop->next;
    }
    bool is_only = graph_degree(&shaper->flow->cfg.successors, node) == 1;
    Builder jump = is_only ? builder_at_end(shaper->module, shaper->flow->cfg.blocks[node]) : new_block(shaper, node);
    if (way != WayContinue && shaper->target)
        BUILD(&jump, OpStore, 0, shaper->target, constant_uint32(shaper->module, target));
    if (is_only) return after;
    BUILD(&jump, OpBranch, 0, after);
    return jump.block->id;
}

// Of two arms of which one never falls, the other need not be inside the selection. Returns it, or NO_NODE.
static uint32_t arm_to_follow(const Shaper *shaper, uint32_t node) {
    const Graph *graph = &shaper->flow->cfg.successors;
    if (graph_degree(graph, node) != 2) return NO_NODE;
    const uint32_t *arms = &graph->targets[graph->starts[node]];
    uint32_t best = NO_NODE;
    for (int i = 0; i < 2; i++) {
        if (falling_by(shaper, node, arms[!i])) continue;
        if (way_to(shaper, node, arms[i]) != WayInside && way_to(shaper, node, arms[i]) != WayFall) continue;
        if (best == NO_NODE || shaper->tree->size[arms[i]] > shaper->tree->size[best]) best = arms[i];
    }
    return best;
}

// `labels` is room for an id for each block.
static void shape(Shaper *shaper, uint32_t node, Id *labels) {
    Module *module = shaper->module;
    const Graph *graph = &shaper->flow->cfg.successors;
    Region *region = &shaper->regions[node];
    Id after = chain_followers(shaper, region->inside, region->is_header ? close_loop(shaper, node) : region->after);
    Block *block = shaper->flow->cfg.blocks[node];
    if (graph_degree(graph, node) == 1)
        branch_to(module, block, lead_to(shaper, node, graph->targets[graph->starts[node]], after));
    if (graph_degree(graph, node) < 2) return;

    uint32_t following = arm_to_follow(shaper, node);
    Id merge = passage(shaper, node, following == NO_NODE ? after : lead_to(shaper, node, following, after));
    FOR_EACH_EDGE(target, *graph, node)
        labels[*target] = *target == following ? merge : lead_to(shaper, node, *target, merge);
    Inst *terminator = ir_terminator(module, block);
    FOR_EACH_TARGET(target, terminator) *target = labels[label_index(module, *target)];
    Builder builder = builder_before(module, terminator);
    BUILD(&builder, OpSelectionMerge, 0, merge, SelectionControlNone);
}

bool structurize(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (optimizer->is_structured || !function->first->next) return false;
    drop_structure(optimizer, function);
    const Flow *given = flow_of(optimizer, function);
    demote_phis(module, function);
    bypass_empty_joins(optimizer, given);
    make_reducible(optimizer, function);

    Flow *flow = flow_of(optimizer, function);
    uint32_t count = flow->cfg.count;
    Shaper shaper = {.optimizer = optimizer, .module = module, .flow = flow, .tree = flow_dominators(optimizer, flow)};
    shaper.outer_loops = find_loops(optimizer, flow);
    shaper.regions = NEW_ARRAY(optimizer->arena, Region, count);
    for (uint32_t node = 0; node < count; node++) {
        place(&shaper, node);
        if (shaper.regions[node].is_header) shaper.regions[node].front = new_block(&shaper, node).block->id;
    }
    for (uint32_t node = count; node-- > 0;) count_jumps(&shaper, node);
    if (needs_target(&shaper)) {
        shaper.target = add_local(module, function, type_uint32(module));
        if (optimizer_has(optimizer, OptimizeKeepNames)) ir_set_name(module, shaper.target, NO_MEMBER, "target");
    }
    Id *labels = NEW_UNSET(optimizer->arena, Id, count);
    for (uint32_t node = 0; node < count; node++) shape(&shaper, node, labels);
    flow_changed(optimizer);
    if (shaper.target) mend_dominance(optimizer, function);
    return true;
}

void drop_structure(Optimizer *optimizer, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        Inst *hint = ir_get(optimizer->module, ir_terminator(optimizer->module, block)->previous);
        if (hint->op != OpSelectionMerge && hint->op != OpLoopMerge && hint->op != OpLoopControlINTEL) continue;
        ir_remove(optimizer->module, hint);
        flow_changed(optimizer);
    }
}
