// Turns the local variables that are only loaded and stored into values, by Cytron and others' method: phis
// on the iterated dominance frontier of the stores, then one walk of the dominator tree.
//
// A variable whose first access is a store that dominates all the others, as is true of most that the source
// declares in an inner scope, gets no phi outside that store's reach. That keeps deep nests linear.
#include "opt/edit.h"
#include "opt/effects.h"

// As many as an instruction's 65,535 words hold.
enum { MOST_PHI_PAIRS = 32766 };

// Lists of numbers, all in one array.
typedef struct Link {
    uint32_t value, next;
} Link;

typedef struct Local {
    Inst *variable;
    Id value;          // while renaming; 0 if undefined
    uint32_t stores;   // list of the blocks that store it
    uint32_t declares; // list of its DebugDeclares
    uint32_t scope;    // the block of a first store that dominates all accesses; else NO_NODE
    bool is_accessed, is_read_across_blocks, stays;
} Local;

typedef struct Undo {
    uint32_t local;
    Id value;
} Undo;

typedef struct Promoter {
    Optimizer *optimizer;
    Module *module;
    Arena *arena;
    Flow *flow;
    const Dominators *tree;
    VEC(Local) locals; // from 1: a variable's scratch, and that of each of its phis
    VEC(Link) links;
    uint32_t *frontiers; // a list for each block
    VEC(Undo) undos;
    VEC(Inst *) users;     // the loads, stores and debug instructions that name a local
    uint32_t *first_users; // where each block's are among those
} Promoter;

#define FOR_EACH_ITEM(item, promoter, list) \
    for (Link item = (promoter)->links.data[list]; item.value != NO_NODE; item = (promoter)->links.data[item.next])

static inline void prepend(Promoter *promoter, uint32_t *list, uint32_t value) {
    VEC_PUSH(promoter->arena, &promoter->links, (Link){value, *list});
    *list = promoter->links.count - 1;
}

static uint32_t head_of(const Promoter *promoter, uint32_t list) { return promoter->links.data[list].value; }

static Local *local_at(const Promoter *promoter, Id pointer) {
    const Inst *inst = ir_get(promoter->module, pointer);
    return inst->op == OpVariable && inst->parent ? &promoter->locals.data[inst->scratch] : NULL;
}

static void note_access(Promoter *promoter, Local *local, bool is_store, uint32_t node) {
    if (!local->is_accessed && is_store) local->scope = node;
    else if (local->scope != NO_NODE && !dominates(promoter->tree, local->scope, node)) local->scope = NO_NODE;
    local->is_accessed = true;
    if (head_of(promoter, local->stores) == node) return;
    if (is_store) prepend(promoter, &local->stores, node);
    else local->is_read_across_blocks = true;
}

static void note_use(Promoter *promoter, Inst *inst, const Id *use, Local *local, uint32_t node) {
    bool is_access = use == inst->operands && ((inst->op == OpLoad && access_is_plain(inst, LOAD_ACCESS)) ||
                                               (inst->op == OpStore && access_is_plain(inst, STORE_ACCESS)));
    if (!is_access && !inst_is_debug_use(inst)) {
        local->stays = true;
        return;
    }
    if (!promoter->users.count || VEC_LAST(&promoter->users) != inst) VEC_PUSH(promoter->arena, &promoter->users, inst);
    if (is_access) note_access(promoter, local, inst->op == OpStore, node);
    else if (inst_is_debug(inst, ShaderDebugDeclare)) prepend(promoter, &local->declares, inst->id);
    // Under --relax-struct-store, what is stored need not have the variable's type.
    if (inst->op == OpStore && type_pointee(promoter->module, local->variable->type) !=
                                   ir_type_id(promoter->module, inst->operands[STORE_VALUE])) {
        local->stays = true;
    }
}

static void add_variable(Promoter *promoter, Inst *variable) {
    Local local = {.variable = variable, .scope = NO_NODE};
    local.stays = ir_decoration(promoter->module, variable->id, DecorationVolatile);
    if (variable->count > VARIABLE_INITIALIZER) local.value = variable->operands[VARIABLE_INITIALIZER];
    variable->scratch = promoter->locals.count;
    VEC_PUSH(promoter->arena, &promoter->locals, local);
}

static void find_locals(Promoter *promoter) {
    const Module *module = promoter->module;
    promoter->first_users = NEW_UNSET(promoter->arena, uint32_t, promoter->flow->cfg.count + 1);
    FOR_EACH_BLOCK(block, promoter->flow->function) {
        promoter->first_users[block->index] = promoter->users.count;
        FOR_EACH_INST(inst, module, block->insts) {
            inst->scratch = 0;
            if (inst->op == OpVariable) {
                add_variable(promoter, inst);
                continue;
            }
            FOR_EACH_USE_OF(use, module, inst, OpVariable) {
                Local *local = local_at(promoter, *use);
                if (local) note_use(promoter, inst, use, local, block->index);
            }
        }
    }
    promoter->first_users[promoter->flow->cfg.count] = promoter->users.count;
}

static void find_frontiers(Promoter *promoter) {
    const Cfg *cfg = &promoter->flow->cfg;
    promoter->frontiers = NEW_ARRAY(promoter->arena, uint32_t, cfg->count);
    for (uint32_t node = 0; node < cfg->count; node++) {
        if (graph_degree(&cfg->predecessors, node) < 2) continue;
        FOR_EACH_EDGE(source, cfg->predecessors, node) {
            if (!is_reachable(promoter->tree, *source)) continue;
            for (uint32_t runner = *source; runner != promoter->tree->parent[node];
                 runner = promoter->tree->parent[runner]) {
                if (head_of(promoter, promoter->frontiers[runner]) == node) break;
                prepend(promoter, &promoter->frontiers[runner], node);
            }
        }
    }
}

static void add_phi(Promoter *promoter, const Local *local, uint32_t node) {
    Module *module = promoter->module;
    const Cfg *cfg = &promoter->flow->cfg;
    Block *block = cfg->blocks[node];
    Inst *phi = ir_new_unset(module, OpPhi, type_pointee(module, local->variable->type), 0);
    phi_resize(module, phi, graph_degree(&cfg->predecessors, node));
    Id *pair = phi->operands;
    FOR_EACH_EDGE(source, cfg->predecessors, node) {
        pair[PHI_VALUE] = is_reachable(promoter->tree, *source) ? 0 : constant_undef(module, phi->type);
        pair[PHI_BLOCK] = cfg->blocks[*source]->id;
        pair += 2;
    }
    phi->scratch = local->variable->scratch;
    // A choice between resources is an error if it stays, and the message should name the variable.
    bool is_named = optimizer_has(promoter->optimizer, OptimizeKeepNames) ||
                    (type_traits(promoter->optimizer, phi->type) & TraitOpaque);
    phi->annotations = inherited_annotations(module, local->variable, is_named);
    ir_insert(module, block, block->insts.first, phi);
}

// `seen` holds for each block the last local that needed a phi there.
static void place_phis(Promoter *promoter, Local *local, uint32_t *seen, Words *work) {
    uint32_t number = local->variable->scratch;
    work->count = 0;
    FOR_EACH_ITEM(store, promoter, local->stores) VEC_PUSH(promoter->arena, work, store.value);
    uint32_t store_count = work->count;
    for (uint32_t i = 0; i < work->count; i++) {
        FOR_EACH_ITEM(join, promoter, promoter->frontiers[work->data[i]]) {
            if (seen[join.value] == number) continue;
            if (local->scope != NO_NODE &&
                (join.value == local->scope || !dominates(promoter->tree, local->scope, join.value)))
                continue;
            seen[join.value] = number;
            VEC_PUSH(promoter->arena, work, join.value);
        }
    }
    // There is no phi of images and the like, unless on the way to being rid of them.
    uint8_t traits = type_traits(promoter->optimizer, type_pointee(promoter->module, local->variable->type));
    local->stays =
        work->count > store_count && (traits & TraitOpaque) && !optimizer_has(promoter->optimizer, OptimizeLegalize);
    for (uint32_t i = store_count; i < work->count; i++) {
        local->stays |= graph_degree(&promoter->flow->cfg.predecessors, work->data[i]) > MOST_PHI_PAIRS;
    }
    for (uint32_t i = store_count; !local->stays && i < work->count; i++) add_phi(promoter, local, work->data[i]);
}

static Id current_value(Promoter *promoter, const Local *local) {
    if (local->value) return local->value;
    return constant_undef(promoter->module, type_pointee(promoter->module, local->variable->type));
}

// Tells the debugger of a variable's new value.
static void describe_value(Promoter *promoter, const Local *local, Builder builder) {
    Module *module = promoter->module;
    FOR_EACH_ITEM(declare, promoter, local->declares) {
        Inst *note = ir_clone(module, ir_get(module, declare.value));
        note->operands[EXT_NUMBER] = ShaderDebugValue;
        note->operands[DEBUG_VALUE_VALUE] = local->value;
        // The declaration's scope says which inlined instance of the variable is meant.
        Location place = module->locations.data[builder.location];
        Id scope = module->locations.data[note->location].debug_scope;
        note->location = builder.location;
        if (place.debug_scope != scope)
            note->location = ir_add_location(module, (Location){place.line, place.debug_line, scope});
        ir_insert(module, builder.block, builder.before, note);
    }
}

static void assign(Promoter *promoter, Local *local, Id value) {
    VEC_PUSH(promoter->arena, &promoter->undos, (Undo){local->variable->scratch, local->value});
    local->value = value;
}

static void rename_store(Promoter *promoter, Local *local, Inst *store) {
    Module *module = promoter->module;
    Inst *value = ir_get(module, ir_resolve(module, store->operands[STORE_VALUE]));
    assign(promoter, local, value->id);
    if (optimizer_has(promoter->optimizer, OptimizeKeepNames) && !value->annotations && !inst_is_global(value) &&
        !ir_is_decorated(module, local->variable)) {
        value->annotations = local->variable->annotations;
    }
    if (local->declares) describe_value(promoter, local, builder_before(module, store));
    ir_remove(module, store);
}

static void rename_instruction(Promoter *promoter, Inst *inst) {
    Module *module = promoter->module;
    bool is_debug = op_is_extended(inst->op);
    Local *local = local_at(promoter, inst->operands[is_debug ? DEBUG_VALUE_VALUE : LOAD_POINTER]);
    if (!local || local->stays) return;
    if (inst->op == OpLoad) replace_value(module, inst, current_value(promoter, local));
    else if (inst->op == OpStore) rename_store(promoter, local, inst);
    else if (inst_is_debug(inst, ShaderDebugValue)) ir_remove(module, inst);
    else if (local->variable->count > VARIABLE_INITIALIZER)
        describe_value(promoter, local, builder_before(module, inst));
}

static uint32_t position_among_predecessors(const Cfg *cfg, uint32_t source, uint32_t node) {
    const uint32_t *sources = &cfg->predecessors.targets[cfg->predecessors.starts[node]];
    uint32_t low = 0;
    for (uint32_t high = graph_degree(&cfg->predecessors, node); high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(sources[middle] <= source ? &low : &high) = middle;
    }
    return low;
}

static void rename_block(Promoter *promoter, Block *block) {
    Module *module = promoter->module;
    const Cfg *cfg = &promoter->flow->cfg;
    Builder top = {0};
    FOR_EACH_PHI(phi, module, block) {
        if (!phi->scratch) continue;
        Local *local = &promoter->locals.data[phi->scratch];
        assign(promoter, local, phi->id);
        if (local->declares && !top.module) top = builder_at_start(module, block);
        if (local->declares) describe_value(promoter, local, top);
    }
    for (uint32_t i = promoter->first_users[block->index]; i < promoter->first_users[block->index + 1]; i++)
        rename_instruction(promoter, promoter->users.data[i]);
    FOR_EACH_EDGE(next, cfg->successors, block->index) {
        uint32_t position = position_among_predecessors(cfg, block->index, *next);
        FOR_EACH_PHI(phi, module, cfg->blocks[*next]) {
            Id *value = &phi->operands[2 * position + PHI_VALUE];
            *value = phi->scratch ? current_value(promoter, &promoter->locals.data[phi->scratch])
                                  : ir_resolve(module, *value);
        }
    }
}

static void rename_all(Promoter *promoter) {
    const Cfg *cfg = &promoter->flow->cfg;
    const Dominators *tree = promoter->tree;
    uint32_t *preorder = NEW_UNSET(promoter->arena, uint32_t, tree->size[0]);
    uint32_t *undo_counts = NEW_UNSET(promoter->arena, uint32_t, cfg->count); // at the end of each block
    for (uint32_t node = 0; node < cfg->count; node++) {
        if (is_reachable(tree, node)) preorder[tree->enter[node]] = node;
    }
    for (uint32_t i = 0; i < tree->size[0]; i++) {
        uint32_t node = preorder[i];
        while (i && promoter->undos.count > undo_counts[tree->parent[node]]) {
            Undo undo = VEC_POP(&promoter->undos);
            promoter->locals.data[undo.local].value = undo.value;
        }
        rename_block(promoter, cfg->blocks[node]);
        undo_counts[node] = promoter->undos.count;
    }
}

bool build_ssa(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (!has_locals(module, function)) return false;
    Promoter promoter = {.optimizer = optimizer, .module = module, .arena = optimizer->arena};
    promoter.flow = flow_of(optimizer, function);
    promoter.tree = flow_dominators(optimizer, promoter.flow);
    VEC_PUSH(promoter.arena, &promoter.locals, (Local){0});
    VEC_PUSH(promoter.arena, &promoter.links, (Link){.value = NO_NODE});
    find_locals(&promoter);

    uint32_t *seen = NEW_ARRAY(promoter.arena, uint32_t, promoter.flow->cfg.count);
    Words work = {0};
    bool has_work = false;
    for (uint32_t number = 1; number < promoter.locals.count; number++) {
        Local *local = &promoter.locals.data[number];
        if (!local->stays && local->is_read_across_blocks) {
            if (!promoter.frontiers) find_frontiers(&promoter);
            place_phis(&promoter, local, seen, &work);
        }
        has_work |= !local->stays;
    }
    if (!has_work) return false;
    rename_all(&promoter);
    for (uint32_t number = 1; number < promoter.locals.count; number++) {
        const Local *local = &promoter.locals.data[number];
        if (local->stays) continue;
        FOR_EACH_ITEM(declare, &promoter, local->declares) ir_remove(module, ir_get(module, declare.value));
        ir_remove(module, local->variable);
    }
    return optimizer->is_unresolved = true;
}
