// Makes a Private variable that only one entry point's own body uses a local of that function, which runs once.
#include "analysis/calls.h"
#include "opt/edit.h"
#include "opt/effects.h"

// The scratch of such a variable holds the function that uses it, or one of these. That of an access chain holds
// the variable that it points into, or 0.
#define UNUSED 0
#define SHARED UINT32_MAX

static Inst *variable_under(const Module *module, Id pointer) {
    Inst *inst = ir_get(module, pointer);
    if (inst_is_chain(inst)) inst = ir_get(module, inst->scratch);
    return inst->op == OpVariable && inst->operands[VARIABLE_STORAGE] == StorageClassPrivate ? inst : NULL;
}

static void note_uses(const Module *module, Inst *inst, Id user) {
    uint32_t pointer_count =
        inst->op == OpCopyMemory ? 2 : inst->op == OpLoad || inst->op == OpStore || inst_is_chain(inst);
    FOR_EACH_USE(use, inst) {
        Inst *variable = variable_under(module, *use);
        if (inst_is_chain(inst) && use == inst->operands) inst->scratch = variable ? variable->id : 0;
        if (!variable) continue;
        bool is_own =
            use < inst->operands + pointer_count && (variable->scratch == UNUSED || variable->scratch == user);
        variable->scratch = is_own ? user : SHARED;
    }
}

static void find_users(Optimizer *optimizer) {
    Module *module = optimizer->module;
    CallGraph graph = call_graph_build(optimizer->arena, module);
    bool *runs_once = NEW_ARRAY(optimizer->arena, bool, module->functions.count);
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op != OpEntryPoint) continue;
        uint32_t index = ir_operand(module, entry, ENTRY_FUNCTION)->function_index;
        runs_once[index] = !graph.call_counts[index];
    }
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!inst_is_debug(inst, ShaderDebugGlobalVariable)) note_uses(module, inst, SHARED);
    }
    FOR_EACH_FUNCTION(function, module) {
        if (!function->first) continue;
        flow_of(optimizer, function); // so that a chain is met before its uses, save by phis
        Id user = runs_once[ir_get(module, function->id)->function_index] ? function->id : SHARED;
        FOR_EACH_INST_IN(inst, module, function) {
            if (inst->op != OpPhi) note_uses(module, inst, user);
        }
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_PHI(phi, module, block) note_uses(module, phi, user);
        }
    }
}

static void localize(Module *module, Inst *variable) {
    Inst *local =
        ir_get(module, add_local(module, ir_function(module, variable->scratch), type_pointee(module, variable->type)));
    if (variable->count > VARIABLE_INITIALIZER) {
        ir_rewrite(module, local, OpVariable, WORDS(StorageClassFunction, variable->operands[VARIABLE_INITIALIZER]));
    }
    if (!local->annotations) local->annotations = inherited_annotations(module, variable, true);
    ir_replace(module, variable, local->id);
}

static void retype_chains(Module *module, Function *function) {
    FOR_EACH_INST_IN(inst, module, function) {
        ir_resolve_operands(module, inst);
        if (!inst_is_chain(inst) || ir_op(module, inst->scratch) != (Op)OpReplaced) continue;
        inst->type = type_pointer(module, StorageClassFunction, type_pointee(module, inst->type));
    }
}

bool localize_privates(Optimizer *optimizer) {
    Module *module = optimizer->module;
    VEC(Inst *) variables = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op != OpVariable || !variable_under(module, inst->id)) continue;
        bool stays = (place_of(optimizer, inst->id).traits & TraitVolatile) ||
                     ir_decoration(module, inst->id, DecorationLinkageAttributes);
        inst->scratch = stays ? SHARED : UNUSED;
        VEC_PUSH(optimizer->arena, &variables, inst);
    }
    if (!variables.count) return false;
    find_users(optimizer);
    bool changed = false;
    for (uint32_t i = 0; i < variables.count; i++) {
        if (variables.data[i]->scratch == UNUSED || variables.data[i]->scratch == SHARED) continue;
        localize(module, variables.data[i]);
        changed = true;
    }
    if (!changed) return false;
    FOR_EACH_FUNCTION(function, module) retype_chains(module, function);
    forget_removed_variables(module);
    return true;
}
