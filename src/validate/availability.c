// Whether the module's version, capabilities and extensions allow each instruction and enumerant, as the
// grammar says.
#include "validate/rules.h"

// The recursion is only as deep as the grammar chains capabilities.
static void declare_capability(Validator *v, Capability capability) {
    v->capabilities[capability / 64] |= (uint64_t)1 << (capability % 64);
    Range implied = grammar_enumerant(KindCapability, capability)->availability.capabilities;
    for (uint32_t i = 0; i < implied.count; i++) declare_capability(v, grammar_capabilities[implied.first + i]);
}

static void check_header(Validator *v, const void *unused) {
    (void)unused;
    uint32_t version = v->module->version;
    REQUIRE_THOROUGH(v, version <= v->environment->spirv_version, "the module is SPIR-V %u.%u, which %s does not take",
                     version >> 8, version & 0xff, v->environment->name);
    List models = v->module->sections[SectionMemoryModel];
    REQUIRE(v, models.first, "the module has no OpMemoryModel");
    v->inst = inst_of(v, models.last);
    REQUIRE(v, models.first == models.last, "the module has a second OpMemoryModel");
}

void read_declarations(Validator *v) {
    const Module *module = v->module;
    FOR_EACH_INST(inst, module, module->sections[SectionCapabilities]) {
        declare_capability(v, inst->operands[inst->count - 1]);
    }
    FOR_EACH_INST(inst, module, module->sections[SectionExtensions]) {
        v->extensions[grammar_find_extension(inst_string(inst, inst->op != OpExtension))] = true;
    }
    FOR_EACH_INST(inst, module, module->sections[SectionMemoryModel]) {
        v->addressing = inst->operands[MODEL_ADDRESSING];
        v->memory_model = inst->operands[MODEL_MEMORY];
    }
    v->is_shader = has(v, CapabilityShader);
    if (v->is_shader && v->is_thorough) {
        v->limited_contents = (has(v, CapabilityInt8) ? 0 : HoldsInt8) | (has(v, CapabilityInt16) ? 0 : HoldsInt16) |
                              (has(v, CapabilityFloat16) ? 0 : HoldsHalf);
    }
    run_check(v, NULL, check_header, NULL);
}

void require_capability(Validator *v, Capability capability, const char *what) {
    REQUIRE_THOROUGH(v, has(v, capability), "%s needs the capability %s", what,
                     grammar_enumerant_name(KindCapability, capability));
}

static void require_any_capability(Validator *v, Range choices, const char *name) {
    const uint16_t *capabilities = &grammar_capabilities[choices.first];
    for (uint32_t i = 0; i < choices.count; i++) {
        if (has(v, capabilities[i])) return;
    }
    Text names = {.arena = v->arena};
    for (uint32_t i = 0; i < choices.count; i++) {
        text_format(&names, "%s%s", i ? " or " : "", grammar_enumerant_name(KindCapability, capabilities[i]));
    }
    REFUSE(v, "%s needs the capability %s", name, text_string(&names));
}

static void require_version_or_extension(Validator *v, const Availability *needs, const char *name) {
    const uint16_t *extensions = &grammar_extensions[needs->extensions.first];
    for (uint32_t i = 0; i < needs->extensions.count; i++) {
        if (v->extensions[extensions[i]]) return;
    }
    Text choices = {.arena = v->arena};
    if (needs->first_version != VERSION_NONE) text_format(&choices, "SPIR-V 1.%u", needs->first_version & 0xffU);
    for (uint32_t i = 0; i < needs->extensions.count; i++) {
        text_format(&choices, "%s%s", choices.length ? " or " : "the extension ",
                    grammar_extension_names[extensions[i]]);
    }
    REQUIRE(v, choices.length, "%s is reserved", name);
    REFUSE(v, "%s needs %s", name, text_string(&choices));
}

static void require_not_removed(Validator *v, const Availability *needs, const char *name) {
    REQUIRE(v, v->module->version <= needs->last_version, "%s was removed after SPIR-V 1.%u", name,
            needs->last_version & 0xffU);
}

static bool is_exempt_from_capability(const Validator *v, OperandKind kind, uint32_t value) {
    switch (kind) {
    case KindCapability: return v->inst->op == OpCapability; // there the grammar lists what it implies
    case KindBuiltIn: // gl_PerVertex declares these whether or not the shader uses them
        return IS_ONE_OF(value, BuiltInPointSize, BuiltInClipDistance, BuiltInCullDistance);
    case KindGroupOperation: return v->extensions[SPV_AMD_shader_ballot] && value <= GroupOperationExclusiveScan;
    default: return false;
    }
}

static void check_enumerant(Validator *v, OperandKind kind, uint32_t value) {
    const Enumerant *enumerant = grammar_enumerant(kind, value);
    const Availability *needs = &enumerant->availability;
    if (needs->capabilities.count && !is_exempt_from_capability(v, kind, value)) {
        require_any_capability(v, needs->capabilities, enumerant->name);
    }
    require_not_removed(v, needs, enumerant->name);
    bool capability_suffices = needs->first_version == VERSION_NONE && !needs->extensions.count;
    if (!is_since(v, needs->first_version) && !capability_suffices) {
        require_version_or_extension(v, needs, enumerant->name);
    }
}

static void check_opcode(Validator *v, const OpInfo *info) {
    const Availability *needs = &info->availability;
    bool is_amd_group = info->opcode >= OpGroupIAddNonUniformAMD && info->opcode <= OpGroupSMaxNonUniformAMD;
    if (needs->capabilities.count && !(is_amd_group && v->extensions[SPV_AMD_shader_ballot])) {
        require_any_capability(v, needs->capabilities, info->name);
    }
    require_not_removed(v, needs, info->name);
    // Whoever may declare a capability may use its instructions.
    bool capability_suffices = needs->capabilities.count && info->opcode != OpTerminateInvocation;
    if (!is_since(v, needs->first_version) && !capability_suffices) require_version_or_extension(v, needs, info->name);
}

// What has passed is noted, unless that was only as the operand of OpCapability.
static void check_choice(Validator *v, OperandKind kind, uint32_t value) {
    uint64_t key = map_key(kind, value),
             *known = &v->available_choices[(kind * 7 + value) % COUNT_OF(v->available_choices)];
    if (*known == key) return;
    if (grammar_kinds[kind].category == CategoryEnum) check_enumerant(v, kind, value);
    else
        for (uint32_t bits = value; bits; bits &= bits - 1) check_enumerant(v, kind, bits & (0 - bits));
    if (kind != KindCapability) *known = key;
}

static void check_availability(Validator *v) {
    const Inst *inst = v->inst;
    const OpInfo *info = grammar_op(inst->op);
    bool is_core = inst->op < COUNT_OF(v->available_below);
    if (!is_core || !v->available_below[inst->op]) check_opcode(v, info);
    bool has_no_choices =
        IS_ONE_OF(inst->op, OpCompositeExtract, OpCompositeInsert, OpVectorShuffle, OpPhi, OpName, OpConstant);
    if (is_core) v->available_below[inst->op] = has_no_choices ? UINT32_MAX : info->leading_ids + 1U;
    const uint8_t *kinds = inst_kinds(inst);
    uint32_t first = info->leading_ids;
    bool has_one_choice = is_core && first < inst->count && inst->op != OpCapability;
    for (uint32_t i = first; i < inst->count; i++) {
        bool is_choice = grammar_kinds[kinds[i]].category >= CategoryEnum;
        if (is_choice) check_choice(v, kinds[i], inst->operands[i]);
        has_one_choice &= is_choice == (i == first);
    }
    if (has_one_choice) v->last_choices[inst->op] = map_key(inst->count, inst->operands[first]);
}

// An instruction with only ids for operands is available if its opcode is. Most of the others, such as aligned loads,
// make the same choice as the one before them.
static bool is_known_available(const Validator *v, const Inst *inst) {
    uint32_t below = inst->op < COUNT_OF(v->available_below) ? v->available_below[inst->op] : 0;
    return inst->count < below ||
           (below && v->last_choices[inst->op] == map_key(inst->count, inst->operands[below - 1]));
}

void check_availability_onward(Validator *v, const void *argument) {
    for (Id *next = (Id *)argument; *next < v->module->loaded_count; ++*next) {
        v->inst = inst_of(v, *next);
        if (!is_known_available(v, v->inst)) check_availability(v);
    }
}
