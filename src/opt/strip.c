// Takes out what does not bear on how the module runs: debug information, or all that is non-semantic.
#include "opt/optimizer.h"

typedef bool SetFilter(ExtSet set);

typedef bool InstFilter(const Module *module, const Inst *inst, SetFilter *sets);

static bool strip_list(Module *module, List list, InstFilter *goes, SetFilter *sets) {
    bool changed = false;
    FOR_EACH_INST(inst, module, list) {
        if (!inst->ext_set || !goes(module, inst, sets)) continue;
        ir_remove(module, inst);
        changed = true;
    }
    return changed;
}

// Wherever an extended instruction can be.
static bool strip_instructions(Module *module, InstFilter *goes, SetFilter *sets) {
    bool changed = strip_list(module, module->sections[SectionGlobals], goes, sets);
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) changed |= strip_list(module, block->insts, goes, sets);
    }
    return strip_list(module, module->sections[SectionTrailing], goes, sets) || changed;
}

static bool is_stripped(const Module *module, const Inst *inst, SetFilter *is_wanted) {
    if (is_wanted(inst->ext_set)) return true;
    if (!ext_set_is_non_semantic(inst->ext_set)) return false;
    FOR_EACH_USE(use, inst) {
        if (ir_op(module, *use) == (Op)OpRemoved) return true;
    }
    return false;
}

static bool strip_sets(Module *module, SetFilter *is_wanted) {
    for (uint32_t i = 0; i < module->locations.count; i++) {
        Location *location = &module->locations.data[i];
        if (is_wanted(ir_get(module, location->debug_line)->ext_set)) location->debug_line = 0;
        if (is_wanted(ir_get(module, location->debug_scope)->ext_set)) location->debug_scope = 0;
    }
    if (!strip_list(module, module->sections[SectionImports], is_stripped, is_wanted)) return false;
    strip_instructions(module, is_stripped, is_wanted);
    return true;
}

static bool has_foreign_commentary(const Module *module) {
    FOR_EACH_INST(import, module, module->sections[SectionImports]) {
        if (ext_set_is_non_semantic(import->ext_set) && !ext_set_is_debug_info(import->ext_set)) return true;
    }
    return false;
}

// Each round takes those that named what the last one took.
static void strip_mentions(Module *module, InstFilter *goes) {
    for (bool goes_on = has_foreign_commentary(module); goes_on;)
        goes_on = strip_instructions(module, goes, ext_set_is_non_semantic);
}

// Inlining and linking move code ahead of other functions, and store puts what stood between functions after them all.
// Passes also trust that only a phi names a later value.
static bool would_look_ahead(const Module *module, const Inst *inst, SetFilter *is_wanted) {
    if (!is_wanted(inst->ext_set)) return false;
    bool is_in_code = inst->parent && !ext_set_is_debug_info(inst->ext_set);
    FOR_EACH_USE(use, inst) {
        const Inst *named = ir_get(module, *use);
        if (named->op == (Op)OpRemoved || (is_in_code && inst_stands_among_functions(named))) return true;
    }
    return is_in_code && inst->op == OpExtInstWithForwardRefsKHR;
}

void strip_mentions_of_order(Module *module) { strip_mentions(module, would_look_ahead); }

// A value is kept alive by the code that mentions it. A block is not, and nor is what is mentioned from outside.
static bool would_dangle(const Module *module, const Inst *inst, SetFilter *is_wanted) {
    if (!is_wanted(inst->ext_set)) return false;
    FOR_EACH_USE(use, inst) {
        const Inst *named = ir_get(module, *use);
        if (named->op == OpLabel || (!inst->parent && named->parent && named->op != OpFunction)) return true;
    }
    return would_look_ahead(module, inst, is_wanted);
}

void strip_mentions_of_code(Module *module) { strip_mentions(module, would_dangle); }

static bool strip_annotations(Module *module, bool (*drop)(const Inst *note, const void *argument)) {
    bool changed = false;
    for (Id id = 1, end = module->id_count; id < end; id++) {
        Inst *inst = ir_get(module, id);
        if (!inst->annotations || !inst_is_in_module(inst)) continue;
        Id kept = ir_filter_annotations(module, inst->annotations, drop, NULL);
        changed |= kept != inst->annotations;
        inst->annotations = kept;
    }
    return changed;
}

static bool strip_extension(Module *module, const char *name) {
    bool changed = false;
    FOR_EACH_INST(extension, module, module->sections[SectionExtensions]) {
        if (strcmp(inst_string(extension, 0), name) != 0) continue;
        ir_remove(module, extension);
        changed = true;
    }
    return changed;
}

static bool strip_unused_extensions(Module *module) {
    FOR_EACH_INST(import, module, module->sections[SectionImports]) {
        if (ext_set_is_non_semantic(import->ext_set)) return false;
    }
    bool changed = strip_extension(module, "SPV_KHR_non_semantic_info");
    return strip_extension(module, "SPV_KHR_relaxed_extended_instruction") || changed;
}

// Strings stay if an instruction still uses them, as a call of printf does its format.
static bool strip_sources(Module *module) {
    FOR_EACH_INST(inst, module, module->sections[SectionSources]) inst->scratch = false;
    for (Id id = 1; id < module->id_count; id++) {
        const Inst *inst = ir_get(module, id);
        if (!inst_is_in_module(inst) || inst->section == SectionSources || inst->op == OpLine) continue;
        FOR_EACH_USE(use, inst) ir_get(module, *use)->scratch = true;
    }
    bool changed = module->sections[SectionProcesses].first != 0;
    FOR_EACH_INST(inst, module, module->sections[SectionProcesses]) ir_remove(module, inst);
    FOR_EACH_INST(inst, module, module->sections[SectionSources]) {
        changed |= !inst->scratch;
        if (!inst->scratch) ir_remove(module, inst);
    }
    return changed;
}

static bool is_name(const Inst *note, const void *unused) {
    (void)unused;
    return annotation_is_name(note);
}

bool strip_debug(Optimizer *optimizer) {
    Module *module = optimizer->module;
    for (uint32_t i = 0; i < module->locations.count; i++) module->locations.data[i].line = 0;
    bool changed = strip_sets(module, ext_set_is_debug_info);
    changed |= strip_annotations(module, is_name);
    changed |= strip_sources(module);
    return strip_unused_extensions(module) || changed;
}

static bool is_for_reflection(const Inst *note, const void *unused) {
    (void)unused;
    return annotation_is(note, DecorationUserSemantic) || annotation_is(note, DecorationUserTypeGOOGLE) ||
           annotation_is(note, DecorationCounterBuffer);
}

// HLSL's extension also brings OpDecorateId and OpDecorateString to the versions that lack them.
static bool has_annotation_past_version(const Module *module) {
    for (Id id = 1; id < module->id_count; id++) {
        const Inst *inst = ir_get(module, id);
        if (!inst_is_in_module(inst)) continue;
        FOR_EACH_ANNOTATION(note, module, inst) {
            if (grammar_op(note->op)->availability.first_version > module->version) return true;
        }
    }
    return false;
}

bool strip_non_semantic(Optimizer *optimizer) {
    Module *module = optimizer->module;
    bool changed = strip_sets(module, ext_set_is_non_semantic);
    changed |= strip_annotations(module, is_for_reflection);
    if (!has_annotation_past_version(module)) changed |= strip_extension(module, "SPV_GOOGLE_hlsl_functionality1");
    changed |= strip_extension(module, "SPV_GOOGLE_user_type");
    return strip_unused_extensions(module) || changed;
}
