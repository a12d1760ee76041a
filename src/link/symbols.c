// Reading and changing linkage.
#include "binary/decode.h"
#include "ir/operands.h"
#include "link/describe.h"

const char *symbol_name(const Module *module, Id id) {
    return (const char *)ir_decoration(module, id, DecorationLinkageAttributes);
}

LinkageType symbol_linkage(const Module *module, Id id) {
    const uint32_t *parameters = ir_decoration(module, id, DecorationLinkageAttributes);
    return parameters[string_words((const char *)parameters)];
}

void set_symbol(Module *module, Id id, const char *name, LinkageType linkage) {
    uint32_t count = string_words(name) + 2, *words = NEW_ARRAY(module->arena, uint32_t, count);
    words[0] = DecorationLinkageAttributes;
    memcpy(&words[1], name, strlen(name) + 1);
    words[count - 1] = linkage;
    ir_remove_decoration(module, id, DecorationLinkageAttributes);
    ir_decorate(module, id, NO_MEMBER, words, count);
}

Ids find_symbols(Arena *arena, const Module *module) {
    Ids symbols = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (op_is_variable(inst->op) && symbol_name(module, inst->id)) VEC_PUSH(arena, &symbols, inst->id);
    }
    FOR_EACH_FUNCTION(function, module) {
        if (symbol_name(module, function->id)) VEC_PUSH(arena, &symbols, function->id);
    }
    sort_words(symbols);
    return symbols;
}

void hide_exports(Module *module, Id first) {
    Arena *arena = arena_open(module->job);
    Ids symbols = find_symbols(arena, module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id id = symbols.data[i];
        if (id >= first && symbol_linkage(module, id) != LinkageTypeImport) {
            ir_remove_decoration(module, id, DecorationLinkageAttributes);
        }
    }
    arena_close(arena);
}

void settle_linkage_capability(Module *module) {
    bool is_needed = !module->sections[SectionEntryPoints].first;
    for (Id id = 1; !is_needed && id < module->id_count; id++) {
        is_needed = inst_is_in_module(ir_get(module, id)) && symbol_name(module, id); // whatever it decorates
    }
    if (is_needed && !ir_has_capability(module, CapabilityLinkage)) {
        ir_insert_global(module, SectionCapabilities, 0, ir_new(module, OpCapability, 0, WORDS(CapabilityLinkage)));
    }
    FOR_EACH_INST(inst, module, module->sections[SectionCapabilities]) {
        if (!is_needed && inst->op == OpCapability && inst->operands[0] == CapabilityLinkage) ir_remove(module, inst);
    }
}

void check_no_imports(const Linker *linker) {
    const Module *module = linker->module;
    Ids symbols = find_symbols(module->arena, module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id id = symbols.data[i];
        // The driver supplies a built-in.
        if (symbol_linkage(module, id) != LinkageTypeImport || ir_decoration(module, id, DecorationBuiltIn)) continue;
        job_report(module->job, SMELT_INVALID_INPUT, (smelt_diagnostic){.flag = "--allow-partial-linkage"},
                   "unresolved reference to %s: %s imports it as %s, and no input defines it",
                   describe_symbol(module, id), link_unit_name(linker, id), describe_signature(module, id));
    }
    job_stop_on_error(module->job);
}

void check_entry_points_differ(const Linker *linker) {
    const Module *module = linker->module;
    Table seen = {0};
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op != OpEntryPoint) continue;
        const char *name = inst_string(entry, ENTRY_NAME);
        uint32_t model = entry->operands[ENTRY_MODEL], hash = hash_word(hash_bytes(name, strlen(name)), model);
        Probe probe = table_probe(&seen, hash);
        for (Id id; (id = probe_next(&probe));) {
            const Inst *other = ir_get(module, id);
            if (other->operands[ENTRY_MODEL] != model || strcmp(inst_string(other, ENTRY_NAME), name) != 0) continue;
            job_report(module->job, SMELT_INVALID_INPUT, (smelt_diagnostic){0},
                       "the %s entry point \"%s\" is defined twice: in %s and in %s",
                       grammar_enumerant_name(KindExecutionModel, model), name, link_unit_name(linker, id),
                       link_unit_name(linker, entry->id));
            break;
        }
        table_insert(module->arena, &seen, hash, entry->id);
    }
    job_stop_on_error(module->job);
}
