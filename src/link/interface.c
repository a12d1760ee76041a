// Linking brings variables within an entry point's reach that its own module did not have.
#include "ir/operands.h"
#include "link/link.h"

typedef struct Reach {
    Module *module;
    Arena *arena;
    Ids *uses;      // by function: the functions and globals that it names, once each
    bool *leads_on; // by id: it is a function or a variable, or a constant that holds one
    Id *seen_by;    // by id: the function or the entry point that met it last
} Reach;

static void find_leads(Reach *reach) {
    const Module *module = reach->module;
    FOR_EACH_FUNCTION(function, module) reach->leads_on[function->id] = true;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) reach->leads_on[inst->id] = op_is_variable(inst->op);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!IS_ONE_OF(inst->op, OpSpecConstantOp, OpConstantComposite, OpSpecConstantComposite)) continue;
        FOR_EACH_USE(use, inst) reach->leads_on[inst->id] |= reach->leads_on[*use];
    }
}

static inline void meet(Reach *reach, Ids *list, Id id, Id visitor) {
    if (!reach->leads_on[id] || reach->seen_by[id] == visitor) return;
    reach->seen_by[id] = visitor;
    VEC_PUSH(reach->arena, list, id);
}

static void find_uses(Reach *reach, const Function *function) {
    Ids *uses = &reach->uses[ir_get(reach->module, function->id)->function_index];
    FOR_EACH_INST_IN(inst, reach->module, function) {
        FOR_EACH_USE(use, inst) meet(reach, uses, *use, function->id);
    }
}

// Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
static bool must_be_listed(const Module *module, const Inst *inst) {
    if (!op_is_variable(inst->op)) return false;
    StorageClass storage = inst->operands[VARIABLE_STORAGE];
    return module->version >= SPIRV_1_4 || storage == StorageClassInput || storage == StorageClassOutput;
}

static void complete_interface(Reach *reach, Inst *entry, Ids *reached, Words *operands) {
    Module *module = reach->module;
    uint32_t first = entry_interface(entry);
    reached->count = operands->count = 0;
    for (uint32_t i = 0; i < first; i++) VEC_PUSH(reach->arena, operands, entry->operands[i]);
    for (uint32_t i = first; i < entry->count; i++) meet(reach, reached, entry->operands[i], entry->id);
    uint32_t listed_count = reached->count;
    meet(reach, reached, entry->operands[ENTRY_FUNCTION], entry->id);
    for (uint32_t i = 0; i < reached->count; i++) {
        const Inst *inst = ir_get(module, reached->data[i]);
        if (i < listed_count || must_be_listed(module, inst)) VEC_PUSH(reach->arena, operands, inst->id);
        FOR_EACH_USE(use, inst) meet(reach, reached, *use, entry->id);
        Ids uses = inst->op == OpFunction ? reach->uses[inst->function_index] : (Ids){0};
        for (uint32_t j = 0; j < uses.count; j++) meet(reach, reached, uses.data[j], entry->id);
    }
    ir_rewrite(module, entry, OpEntryPoint, operands->data, operands->count);
}

void complete_interfaces(Module *module) {
    Arena *arena = arena_open(module->job);
    Reach reach = {module, arena, NEW_ARRAY(arena, Ids, module->functions.count),
                   NEW_ARRAY(arena, bool, module->id_count), NEW_ARRAY(arena, Id, module->id_count)};
    find_leads(&reach);
    FOR_EACH_FUNCTION(function, module) find_uses(&reach, function);
    Ids reached = {0};
    Words operands = {0};
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op == OpEntryPoint) complete_interface(&reach, entry, &reached, &operands);
    }
    arena_close(arena);
}

bool interfaces_are_full(const Module *module) {
    uint32_t count = 0;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) count += must_be_listed(module, inst);
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op == OpEntryPoint && entry->count - entry_interface(entry) < count) return false;
    }
    return true;
}
