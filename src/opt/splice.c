// The surgery of inlining one call.
#include "opt/edit.h"
#include "opt/effects.h"
#include "opt/inline.h"

typedef struct Site {
    Module *module;
    Arena *arena;
    Location location; // of the call
    Id inlined_at;     // made on first need
    Map rebased;       // the callee's DebugScopes and DebugInlinedAts, as seen through this call
    uint32_t last_location, last_rebased;
} Site;

static Id add_inlined_at(Module *module, const Inst *model, uint32_t line, Id scope, Id parent) {
    const uint32_t words[] = {model->operands[EXT_SET], ShaderDebugInlinedAt, line, scope, parent};
    Inst *inst = ir_new(module, OpExtInst, model->type, words, COUNT_OF(words) - !parent);
    ir_insert_global(module, SectionGlobals, 0, inst);
    return inst->id;
}

static Id optional_operand(const Inst *inst, uint32_t index) { return index < inst->count ? inst->operands[index] : 0; }

static Id site_inlined_at(Site *site) {
    if (site->inlined_at) return site->inlined_at;
    Module *module = site->module;
    const Inst *scope = ir_get(module, site->location.debug_scope);
    uint32_t line = site->location.line ? ir_get(module, site->location.line)->operands[LINE_LINE] : 0;
    if (site->location.debug_line) line = ir_get(module, site->location.debug_line)->operands[DEBUG_LINE_START];
    else if (scope->ext_set == ExtSetShaderDebug) line = constant_uint32(module, line);
    return site->inlined_at = add_inlined_at(module, scope, line, scope->operands[DEBUG_SCOPE_SCOPE],
                                             optional_operand(scope, DEBUG_SCOPE_INLINED_AT));
}

// A copy of a chain of DebugInlinedAts, with this call at its far end.
static Id rebase_chain(Site *site, Id chain) {
    Module *module = site->module;
    Ids pending = {0};
    for (; inst_is_debug(ir_get(module, chain), ShaderDebugInlinedAt) && !map_get(&site->rebased, chain);
         chain = optional_operand(ir_get(module, chain), DEBUG_INLINED_PARENT)) {
        *map_at(site->arena, &site->rebased, chain) = site_inlined_at(site); // for now, against a cycle
        VEC_PUSH(site->arena, &pending, chain);
    }
    Id result = map_get(&site->rebased, chain);
    if (!result) result = site_inlined_at(site);
    while (pending.count) {
        const Inst *link = ir_get(module, VEC_POP(&pending));
        result = add_inlined_at(module, link, link->operands[DEBUG_INLINED_LINE], link->operands[DEBUG_INLINED_SCOPE],
                                result);
        *map_at(site->arena, &site->rebased, link->id) = result;
    }
    return result;
}

static Id rebase_scope(Site *site, Id id) {
    if (!site->location.debug_scope) return 0; // it would claim to be in a function that was never called
    Id known = map_get(&site->rebased, id);
    if (known) return known;
    const Inst *scope = ir_get(site->module, id);
    Id chain = rebase_chain(site, optional_operand(scope, DEBUG_SCOPE_INLINED_AT));
    Inst *rebased =
        ir_new(site->module, OpExtInst, scope->type,
               WORDS(scope->operands[EXT_SET], ShaderDebugScope, scope->operands[DEBUG_SCOPE_SCOPE], chain));
    return *map_at(site->arena, &site->rebased, id) = rebased->id;
}

static void rebase_location(Site *site, Inst *inst) {
    Location location = site->module->locations.data[inst->location];
    if (!location.debug_scope) return;
    if (inst->location != site->last_location) {
        location.debug_scope = rebase_scope(site, location.debug_scope);
        site->last_location = inst->location;
        site->last_rebased = ir_add_location(site->module, location);
    }
    inst->location = site->last_rebased;
}

static Block *cut(Module *module, Inst *first) {
    Inst *label = ir_get(module, first->parent);
    Block *tail = ir_cut_block(module, first);
    ir_get(module, tail->id)->scratch = 0;
    if (!label->scratch) label->scratch = tail->id;
    return tail;
}

static void end_with_branch(Module *module, Block *block, const Block *target, uint32_t location) {
    Builder builder = {module, block, 0, location};
    BUILD(&builder, OpBranch, 0, target->id);
}

// A loop's header must keep its OpLoopMerge, so all else but the phis moves to a block of its own.
static void empty_loop_header(Module *module, Block *header) {
    Inst *merge = ir_merge(module, header), *terminator = ir_terminator(module, header);
    ir_unlink(module, merge);
    Block *body = cut(module, ir_get(module, builder_at_start(module, header).before));
    ir_insert(module, header, 0, merge);
    end_with_branch(module, header, body, merge->location);
    Id after = merge->operands[MERGE_BLOCK], *next = &merge->operands[LOOP_CONTINUE];
    if (*next == header->id) {
        Block *latch = cut(module, terminator);
        end_with_branch(module, body, latch, merge->location);
        *next = latch->id;
        return;
    }
    FOR_EACH_TARGET(target, terminator) {
        if (*target == after || *target == *next || terminator->op == OpBranch) return;
    }
    // Two ways into the body make a selection, whose arms meet no sooner than at the continue target.
    Builder never = add_block(module, body, 0), builder = builder_before(module, terminator);
    build(&never, OpUnreachable, 0, NULL, 0);
    BUILD(&builder, OpSelectionMerge, 0, never.block->id, SelectionControlNone);
}

static Id copy_argument(Module *module, const Inst *call, Id pointer) {
    Builder builder = builder_before(module, call);
    Id copy = add_local(module, builder.block->function, type_pointee(module, ir_type_id(module, pointer)));
    ir_get(module, copy)->type = ir_type_id(module, pointer); // which may be one of several equal declarations
    BUILD(&builder, OpCopyMemory, 0, copy, pointer);
    return copy;
}

static void place_body(Optimizer *optimizer, const Inst *call, Function *callee, bool is_moved) {
    Module *module = optimizer->module;
    Block *head = ir_block(module, call->parent);
    const Id *argument = &call->operands[CALL_ARGUMENTS];
    FOR_EACH_INST(parameter, module, callee->parameters) {
        Id value = ir_resolve(module, *argument++);
        if (optimizer_has(optimizer, OptimizeKeepNames)) ir_name_argument(module, value, parameter->id);
        if (is_passed_by_value(module, parameter)) value = copy_argument(module, call, value);
        if (is_moved) replace_value(module, parameter, value);
        else parameter->scratch = value;
    }
    if (!is_moved) {
        copy_blocks(module, callee->first, callee->last, head);
        return;
    }
    while (callee->last) {
        Block *block = callee->last;
        ir_unlink_block(block);
        ir_insert_block(module, head->function, head, block);
    }
    ir_remove_function(module, callee);
}

// The variable goes to the caller's first block, and its initializer stays behind as a store.
static void hoist_variable(Module *module, Inst *variable, Function *caller) {
    Inst *hoisted = ir_clone(module, variable);
    hoisted->location = 0;
    ir_insert(module, caller->first, caller->first->insts.first, hoisted);
    if (variable->op == OpVariable && variable->count > VARIABLE_INITIALIZER) {
        Builder builder = builder_before(module, variable);
        BUILD(&builder, OpStore, 0, hoisted->id, variable->operands[VARIABLE_INITIALIZER]);
        ir_erase_operands(hoisted, VARIABLE_INITIALIZER, 1);
    }
    ir_replace(module, variable, hoisted->id);
}

// Whether it is about the callee as a function of its own.
static bool is_left_behind(const Module *module, const Inst *inst) {
    if (inst_is_debug(inst, ShaderDebugFunctionDefinition)) return true;
    if (!inst_is_debug(inst, ShaderDebugDeclare)) return false;
    Op declared = ir_op(module, ir_resolve(module, inst->operands[DEBUG_VALUE_VALUE]));
    return declared != OpVariable && declared != OpFunctionParameter;
}

Block *splice_call(Optimizer *optimizer, Inst *call, Function *callee, bool is_moved) {
    Module *module = optimizer->module;
    if (is_loop_header(module, ir_block(module, call->parent)))
        empty_loop_header(module, ir_block(module, call->parent));
    Block *head = ir_block(module, call->parent), *tail = cut(module, call->next);
    place_body(optimizer, call, callee, is_moved);
    end_with_branch(module, head, head->next, call->location);

    Site site = {.module = module, .arena = optimizer->arena, .location = module->locations.data[call->location]};
    Id result = 0;
    for (Block *block = head->next; block != tail; block = block->next) {
        ir_get(module, block->id)->scratch = 0;
        FOR_EACH_INST(inst, module, block->insts) {
            if (inst->location) rebase_location(&site, inst);
            if (op_is_variable(inst->op)) hoist_variable(module, inst, head->function);
            else if (inst->op == OpExtInst && is_left_behind(module, inst)) ir_remove(module, inst);
        }
        const Inst *terminator = ir_terminator(module, block);
        if (terminator->op == OpReturnValue) result = ir_resolve(module, terminator->operands[0]);
        if (terminator->op == OpReturnValue || terminator->op == OpReturn) branch_to(module, block, tail->id);
    }
    if (!result && ir_op(module, call->type) != OpTypeVoid) result = constant_undef(module, call->type);
    if (result) replace_value(module, call, result);
    else ir_remove(module, call);
    return tail;
}
