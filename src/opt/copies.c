// Does away with local arrays and structs that are only copies: each is stored whole just once, and then read.
// split_variables leaves these when their indexes are computed.
//
// A copy of memory that does not change afterwards is read from there. A copy of a constant gets that as its
// initializer, which is not run again in a loop, and all copies of one constant become one variable.
#include "opt/edit.h"
#include "opt/effects.h"

// Instructions have positions, in the order of the layout. Only a loop leads back to an earlier one.
typedef struct Local {
    Inst *variable, *store;
    uint32_t last_write;
    bool escapes;         // it is put to a use that is not followed
    bool is_no_copy;      // it has other stores, or a use that the store does not dominate
    bool reads_aggregate; // so its source must have just its type
} Local;

// The scratch of a pointer is the number of its local, from 1. That of a load is the earliest position that may
// run after it.
typedef struct Copier {
    Optimizer *optimizer;
    Module *module;
    Flow *flow;
    VEC(Local) locals;
    VEC(Inst *) phis, debug_uses;
    Map tables; // by constant: the variable that it initializes
} Copier;

static uint32_t number_of(const Module *module, Id pointer) {
    const Inst *inst = ir_get(module, pointer);
    return (inst->op == OpVariable && inst->parent) || inst_is_chain(inst) ? inst->scratch : 0;
}

// Local 0 stands for all other memory, and what is noted of it is never read.
static Local *local_of(const Copier *copier, Id pointer) {
    return &copier->locals.data[number_of(copier->module, pointer)];
}

static void note_read(Copier *copier, const Inst *inst) {
    Local *local = local_of(copier, inst->operands[LOAD_POINTER]);
    if (!local->variable || local->is_no_copy) return;
    const Module *module = copier->module;
    local->reads_aggregate |= inst->op == OpLoad && type_is_aggregate(module, inst->type);
    local->is_no_copy = !local->store || !dominates(flow_dominators(copier->optimizer, copier->flow),
                                                    block_index_of(module, local->store), block_index_of(module, inst));
}

static void note_store(Copier *copier, Inst *store, uint32_t position) {
    Local *local = local_of(copier, store->operands[STORE_POINTER]);
    local->is_no_copy |= local->store || ir_operand(copier->module, store, STORE_POINTER) != local->variable;
    local->store = store;
    local->last_write = position;
    local_of(copier, store->operands[STORE_VALUE])->escapes = true;
}

static void note_variable(Copier *copier, Inst *variable) {
    variable->scratch = copier->locals.count;
    Local local = {.variable = variable, .escapes = place_of(copier->optimizer, variable->id).traits & TraitVolatile};
    VEC_PUSH(copier->optimizer->arena, &copier->locals, local);
}

static void note_inst(Copier *copier, Inst *inst, uint32_t position, uint32_t earliest_after) {
    Arena *arena = copier->optimizer->arena;
    if (inst->op == OpVariable) {
        note_variable(copier, inst);
    } else if (inst_is_chain(inst) || (inst->op == OpLoad && access_is_plain(inst, LOAD_ACCESS))) {
        inst->scratch = inst->op == OpLoad ? earliest_after : number_of(copier->module, inst->operands[CHAIN_BASE]);
        note_read(copier, inst);
    } else if (inst->op == OpImageTexelPointer) {
        note_read(copier, inst);
    } else if (inst->op == OpStore && access_is_plain(inst, STORE_ACCESS)) {
        note_store(copier, inst, position);
    } else if (inst->op == OpPhi) {
        VEC_PUSH(arena, &copier->phis, inst);
    } else if (inst_is_debug_use(inst)) {
        VEC_PUSH(arena, &copier->debug_uses, inst);
    } else {
        FOR_EACH_USE(use, inst) local_of(copier, *use)->escapes = true;
    }
}

static void find_locals(Copier *copier) {
    const Module *module = copier->module;
    uint32_t position = 0, earliest_after = 0;
    FOR_EACH_BLOCK(block, copier->flow->function) {
        bool is_in_loop = copier->flow->nests[block->index].loop != NO_NODE;
        if (!is_in_loop) earliest_after = position + 1;
        is_in_loop |= is_loop_header(module, block);
        FOR_EACH_INST(inst, module, block->insts) {
            position++;
            note_inst(copier, inst, position, is_in_loop ? earliest_after : position);
        }
    }
    for (uint32_t i = 0; i < copier->phis.count; i++) {
        FOR_EACH_USE(use, copier->phis.data[i]) local_of(copier, *use)->escapes = true;
    }
}

// A change of layout is written as OpCopyLogical, or before SPIR-V 1.4 by taking the value apart and rebuilding it.
static const Inst *before_relayout(const Module *module, const Inst *value) {
    if (value->op == OpCopyLogical) return ir_operand(module, value, 0);
    if (value->op != OpCompositeConstruct || !value->count) return value;
    Id whole = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        const Inst *part = ir_operand(module, value, i);
        if (part->op != OpCompositeExtract || part->count != EXTRACT_INDEXES + 1) return value;
        if (part->operands[EXTRACT_INDEXES] != i || (whole && part->operands[EXTRACT_COMPOSITE] != whole)) return value;
        whole = part->operands[EXTRACT_COMPOSITE];
    }
    const Inst *type = ir_type_of(module, whole);
    bool is_alike = type->op == ir_op(module, value->type) && type_part_count(module, type->id) == value->count;
    return is_alike ? ir_get(module, whole) : value;
}

static bool reads_settled_memory(const Copier *copier, const Inst *load) {
    if (load->op != OpLoad || load->count > LOAD_ACCESS) return false;
    Id pointer = load->operands[LOAD_POINTER];
    const Local *source = local_of(copier, pointer);
    if (source->variable) return !source->escapes && source->last_write < load->scratch;
    return inst_effect(copier->optimizer, load) == EffectNone &&
           !ir_decoration(copier->module, pointer, DecorationNonUniform);
}

static void share_table(Copier *copier, Inst *variable, Id constant) {
    Id *table = map_at(copier->optimizer->arena, &copier->tables, constant);
    ir_rewrite(copier->module, variable, OpVariable, WORDS(StorageClassFunction, constant));
    if (ir_is_decorated(copier->module, variable)) return;
    if (*table && ir_type_id(copier->module, *table) == variable->type) ir_replace(copier->module, variable, *table);
    else *table = variable->id;
}

// Works out what to do with the local, but leaves a change of memory for later, so that each decision is made
// on the function as it was. Returns whether its store can go, and sets `source` if it is to be read from there.
static bool is_copy(const Copier *copier, const Local *local, Id *source) {
    const Module *module = copier->module;
    Id type = type_pointee(module, local->variable->type);
    if (local->escapes || local->is_no_copy || !local->store) return false;
    const Inst *value = ir_operand(module, local->store, STORE_VALUE);
    if (value->type != type) return false;
    if (op_is_constant(value->op)) return true;
    value = before_relayout(module, value);
    if ((local->reads_aggregate && value->type != type) || !reads_settled_memory(copier, value)) return false;
    *source = value->operands[LOAD_POINTER];
    return true;
}

static void rewrite_uses(Copier *copier) {
    Module *module = copier->module;
    for (uint32_t i = 0; i < copier->debug_uses.count; i++) {
        Inst *note = copier->debug_uses.data[i];
        if (ir_op(module, note->operands[DEBUG_VALUE_VALUE]) == (Op)OpReplaced) ir_remove(module, note);
    }
    FOR_EACH_INST_IN(inst, module, copier->flow->function) {
        ir_resolve_operands(module, inst);
        if (inst_is_chain(inst) && inst->scratch) retype_chain(module, inst);
    }
}

bool propagate_copies(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (!optimizer->is_structured || !has_locals(module, function)) return false;
    Copier copier = {.optimizer = optimizer, .module = module, .flow = flow_of(optimizer, function)};
    VEC_PUSH(optimizer->arena, &copier.locals, (Local){0});
    find_locals(&copier);

    Id *sources = NEW_ARRAY(optimizer->arena, Id, copier.locals.count);
    Words copies = {0};
    for (uint32_t number = 1; number < copier.locals.count; number++) {
        if (is_copy(&copier, &copier.locals.data[number], &sources[number]))
            VEC_PUSH(optimizer->arena, &copies, number);
    }
    for (uint32_t i = 0; i < copies.count; i++) {
        const Local *local = &copier.locals.data[copies.data[i]];
        if (sources[copies.data[i]]) ir_replace(module, local->variable, sources[copies.data[i]]);
        else share_table(&copier, local->variable, local->store->operands[STORE_VALUE]);
        ir_remove(module, local->store);
    }
    if (copies.count) rewrite_uses(&copier);
    return copies.count != 0;
}
