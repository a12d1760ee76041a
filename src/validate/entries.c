// Entry points: their functions, what they reach, and their interfaces.
#include "validate/entries.h"

typedef struct Entries {
    Entry entry;
    Table names;
    Id *listed_by, *used_by; // by variable: the latest entry point to do so
} Entries;

static void check_declaration(Validator *v, const void *unused) {
    (void)unused;
    const Inst *function = inst_of(v, operand(v, ENTRY_FUNCTION));
    REQUIRE(v, function->op == OpFunction, "%s is not a function", name_of(v, function->id));
    REQUIRE_RULE(v, "None-04633", op_of(v, function->type) == OpTypeVoid, "an entry point must return void");
    REQUIRE_RULE(v, "None-04633",
                 operand(v, ENTRY_MODEL) == ExecutionModelKernel ||
                     !ir_function(v->module, function->id)->parameters.first,
                 "a shader's entry point cannot have parameters");
    REQUIRE_THOROUGH(v, !facts_of(v, function->id)->is_called, "an entry point cannot also be called");
    REQUIRE_THOROUGH(v, !is_decorated(v, function->id, DecorationLinkageAttributes),
                     "an entry point cannot have LinkageAttributes");
    for (uint32_t i = entry_interface(v->inst); i < v->inst->count; i++) {
        const Inst *variable = inst_of(v, operand(v, i));
        REQUIRE(v, is_variable(variable) && inst_is_global(variable),
                "the interface lists %s, which is not a global variable", name_of(v, variable->id));
    }
}

static void check_name(Validator *v, const void *argument) {
    Entries *entries = (Entries *)argument;
    const char *name = inst_string(v->inst, ENTRY_NAME);
    uint32_t hash = hash_bytes(name, strlen(name));
    Probe probe = table_probe(&entries->names, hash);
    for (Id id; (id = probe_next(&probe));) {
        const Inst *other = inst_of(v, id);
        REQUIRE(v,
                other->operands[ENTRY_MODEL] != operand(v, ENTRY_MODEL) ||
                    strcmp(inst_string(other, ENTRY_NAME), name) != 0,
                "another entry point has the same name and execution model");
    }
    table_insert(v->arena, &entries->names, hash, v->inst->id);
}

static void find_used_variables(Validator *v, Entries *entries) {
    Entry *entry = &entries->entry;
    entry->used.count = 0;
    entry->function->visit = entry->inst->id;
    entry->functions.count = 0;
    VEC_PUSH(v->arena, &entry->functions, entry->function->id);
    for (uint32_t next = 0; next < entry->functions.count; next++) {
        const FunctionFacts *function = facts_of(v, entry->functions.data[next]);
        for (uint32_t i = 0; i < function->callees.count; i++) {
            FunctionFacts *callee = facts_of(v, function->callees.data[i]);
            if (callee->visit != entry->inst->id) VEC_PUSH(v->arena, &entry->functions, callee->id);
            callee->visit = entry->inst->id;
        }
        for (uint32_t i = 0; i < function->globals.count; i++) {
            Id variable = function->globals.data[i];
            if (entries->used_by[variable] != entry->inst->id) VEC_PUSH(v->arena, &entry->used, variable);
            entries->used_by[variable] = entry->inst->id;
        }
    }
}

static bool belongs_in_interface(const Validator *v, Id variable) {
    return is_since(v, SPIRV_1_4) || IS_ONE_OF(type_of(v, variable)->storage, StorageClassInput, StorageClassOutput);
}

static void check_listing(Validator *v, const void *argument) {
    Entries *entries = (Entries *)argument;
    Entry *entry = &entries->entry;
    Id self = entry->inst->id;
    entry->variables.count = 0;
    for (uint32_t i = entry_interface(v->inst); i < v->inst->count; i++) {
        Id variable = operand(v, i);
        REQUIRE(v, belongs_in_interface(v, variable),
                "before SPIR-V 1.4, the interface lists only inputs and outputs, and %s is neither",
                name_of(v, variable));
        REQUIRE(v, entries->listed_by[variable] != self || !is_since(v, SPIRV_1_4), "the interface lists %s twice",
                name_of(v, variable));
        if (entries->listed_by[variable] != self || is_decorated(v, variable, DecorationBuiltIn))
            VEC_PUSH(v->arena, &entry->variables, variable);
        entries->listed_by[variable] = self;
    }
    for (uint32_t i = 0; i < entry->used.count; i++) {
        Id variable = entry->used.data[i];
        if (entries->listed_by[variable] == self) continue;
        REQUIRE(v, !belongs_in_interface(v, variable), "the entry point uses %s, but its interface does not list it",
                name_of(v, variable));
        VEC_PUSH(v->arena, &entry->variables, variable);
    }
}

static void check_single_variables(Validator *v, const void *argument) {
    const Entry *entry = argument;
    Map firsts = {0};
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        Id variable = entry->variables.data[i];
        StorageClass storage = type_of(v, variable)->storage;
        const StorageRule *rule = storage_rule(v, storage);
        if (!rule || (!rule->single_rule && storage != StorageClassTaskPayloadWorkgroupEXT)) continue;
        if (storage == StorageClassPushConstant && has(v, CapabilityPushConstantBanksNV)) continue;
        Id *first = map_at(v->arena, &firsts, storage);
        if (*first) {
            refuse_by(v, rule->single_rule, NULL, "an entry point can have only one variable in %s, but has %s and %s",
                      storage_name(storage), name_of(v, *first), name_of(v, variable));
        }
        *first = variable;
    }
}

// SPV_KHR_workgroup_memory_explicit_layout: blocks in Workgroup all overlay the same memory.
static void check_workgroup_blocks(Validator *v, const void *argument) {
    const Entry *entry = argument;
    uint32_t count = 0, blocks = 0, aliased = 0;
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        const Inst *variable = inst_of(v, entry->variables.data[i]);
        if (as_type(v, variable->type)->storage != StorageClassWorkgroup) continue;
        REQUIRE(v, variable->op == OpVariable || !v->is_shader || (variable_data(v, variable)->marks & MarkBlock),
                "in a shader, the untyped variable %s in Workgroup must be a Block", name_of(v, variable->id));
        count++;
        blocks += !!(variable_data(v, variable)->marks & MarkBlock);
        aliased += is_decorated(v, variable->id, DecorationAliased);
    }
    if (!blocks || !is_since(v, SPIRV_1_4)) return;
    require_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR, "a Block in Workgroup");
    REQUIRE(v, blocks == count, "if one variable in Workgroup is a Block, all must be");
    REQUIRE(v, blocks == 1 || aliased == blocks, "if there are several Blocks in Workgroup, all must be Aliased");
}

static void check_per_primitive(Validator *v, const void *argument) {
    const Entry *entry = argument;
    for (uint32_t i = 0; v->is_vulkan && i < entry->variables.count; i++) {
        v->inst = inst_of(v, entry->variables.data[i]);
        REQUIRE(v,
                operand(v, VARIABLE_STORAGE) == StorageClassOutput ||
                    !is_decorated(v, v->inst->id, DecorationPerPrimitiveEXT),
                "in a mesh shader, only an output can be PerPrimitiveEXT");
    }
}

static void check_entry(Validator *v, Entries *entries, const Inst *inst) {
    Entry *entry = &entries->entry;
    entry->inst = inst;
    entry->function = facts_of(v, inst->operands[ENTRY_FUNCTION]);
    entry->stage = stage_of(inst->operands[ENTRY_MODEL]);
    run_check(v, inst, check_name, entries);
    run_check(v, inst, check_entry_modes, entry);
    find_used_variables(v, entries);
    run_check(v, inst, check_reach, entry);
    run_check(v, inst, check_listing, entries);
    run_check(v, inst, check_single_variables, entry);
    run_check(v, inst, check_workgroup_blocks, entry);
    if (entry->stage == StageMeshEXT) run_check(v, inst, check_per_primitive, entry);
    if (!v->is_vulkan) return;
    run_check(v, inst, check_locations, entry);
    run_check(v, inst, check_built_in_uses, entry);
    if (!v->is_only || v->has_faults) return;
    run_check(v, inst, advise_on_variables, entry);
    if (has(v, CapabilityTransformFeedback)) run_check(v, inst, advise_on_feedback, entry);
}

// Functions that no cycle reaches can be peeled off from the callers down; what remains is recursive.
static void check_recursion(Validator *v, const void *unused) {
    (void)unused;
    uint32_t count = v->module->functions.count, *callers = NEW_ARRAY(v->arena, uint32_t, count);
    Words ready = {0};
    for (const FunctionFacts *function = v->functions; function != v->functions + count; function++) {
        for (uint32_t i = 0; function->stages && i < function->callees.count; i++)
            callers[inst_of(v, function->callees.data[i])->function_index]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!callers[i] && v->functions[i].stages) VEC_PUSH(v->arena, &ready, i);
    }
    while (ready.count) {
        const Ids *callees = &v->functions[VEC_POP(&ready)].callees;
        for (uint32_t i = 0; i < callees->count; i++) {
            uint32_t callee = inst_of(v, callees->data[i])->function_index;
            if (!--callers[callee]) VEC_PUSH(v->arena, &ready, callee);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        v->inst = inst_of(v, v->functions[i].id);
        REQUIRE_VULKAN(v, "None-04634", !callers[i], "an entry point reaches this function through a cycle of calls");
    }
}

static void check_stage_mix(Validator *v, const void *stages) {
    Stages all = *(const Stages *)stages;
    REQUIRE_VULKAN(v, "MeshEXT-07102", !(all & (StageTaskEXT | StageMeshEXT)) || !(all & (StageTaskNV | StageMeshNV)),
                   "a module cannot have both EXT and NV task or mesh entry points");
    REQUIRE_VULKAN(v, "TileShadingQCOM-10686",
                   !has(v, CapabilityTileShadingQCOM) || !(all & ~(StageCompute | StageFragment)),
                   "the capability TileShadingQCOM is only for compute and fragment shaders");
}

void check_entry_points(Validator *v) {
    const Module *module = v->module;
    Map modes = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionExecutionModes]) run_check(v, inst, check_mode, &modes);
    Id limit = v->variables.count ? VEC_LAST(&v->variables) + 1 : 0;
    Entries entries = {.listed_by = NEW_ARRAY(v->arena, Id, limit), .used_by = NEW_ARRAY(v->arena, Id, limit)};
    Stages stages = 0;
    FOR_EACH_INST(inst, module, module->sections[SectionEntryPoints]) {
        if (inst->op != OpEntryPoint || !run_check(v, inst, check_declaration, NULL) || !v->is_thorough) continue;
        check_entry(v, &entries, inst);
        stages |= entries.entry.stage;
    }
    if (!v->is_vulkan) return;
    run_check(v, NULL, check_recursion, NULL);
    run_check(v, NULL, check_stage_mix, &stages);
}
