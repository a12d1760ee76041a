// Binds in rounds. A round turns instructions into calls of imports, and links the functions for those, whose own
// instructions are the next round's. Ids only grow, so one pass over them meets every instruction, old or new.
#include "base/text.h"
#include "ir/report.h"
#include "kernel/builtins.h"
#include "kernel/libclc_source.h"
#include "kernel/mangle.h"
#include "kernel/supply.h"
#include "link/describe.h"
#include "opt/optimize.h"

// A function that the module calls, and that libclc must define.
typedef struct Import {
    const char *name;
    Id function;
    smelt_diagnostic where; // it was first needed
} Import;

typedef struct Binder {
    Linker *linker;
    Module *module;
    Arena *arena;
    LibclcSource source;
    VEC(Import) imports;
    Table by_name; // places in `imports`, from 1
    Map is_mended; // by instruction
    uint32_t linked_count;
    Map is_changed; // by function
} Binder;

bool is_native_by_default(const Inst *inst) {
    return inst->operands[EXT_NUMBER] == OpenclFma || inst->operands[EXT_NUMBER] == OpenclRsqrt;
}

static bool is_native(const Binder *binder, const Inst *inst) {
    const LibclcOptions *options = &binder->source.options;
    if (inst->operands[EXT_NUMBER] == OpenclSqrt || inst->operands[EXT_NUMBER] == OpenclPrintf) return true;
    return options->is_native ? options->is_native(options->user, binder->module, inst) : is_native_by_default(inst);
}

// ---- Calls ----

static Id declare_function(Binder *binder, const char *name, const Inst *inst) {
    Module *module = binder->module;
    Words types = {0};
    VEC_PUSH(binder->arena, &types, inst->type);
    for (uint32_t i = EXT_ARGUMENTS; i < inst->count; i++) {
        VEC_PUSH(binder->arena, &types, ir_type_id(module, inst->operands[i]));
    }
    Id signature = ir_intern(module, OpTypeFunction, 0, types.data, types.count);
    Function *function = ir_add_function(module, ir_new(module, OpFunction, inst->type, WORDS(0, signature)));
    set_symbol(module, function->id, arena_format(binder->arena, LIBCLC_PREFIX "%s", name), LinkageTypeImport);
    return function->id;
}

static Id function_for(Binder *binder, const char *name, const Inst *inst) {
    uint32_t hash = hash_bytes(name, strlen(name));
    Probe probe = table_probe(&binder->by_name, hash);
    for (uint32_t place; (place = probe_next(&probe));) {
        const Import *import = &binder->imports.data[place - 1];
        if (strcmp(import->name, name) == 0) return ir_resolve(binder->module, import->function);
    }
    VEC_PUSH(binder->arena, &binder->imports,
             (Import){name, declare_function(binder, name, inst), ir_where(binder->module, inst)});
    table_insert(binder->arena, &binder->by_name, hash, binder->imports.count);
    return VEC_LAST(&binder->imports).function;
}

// The name of the library's function that has this instruction, or NULL.
static const char *owner_in_library(const Module *module, const Inst *inst) {
    return after_prefix(symbol_name(module, ir_block(module, inst->parent)->function->id), LIBCLC_PREFIX);
}

static void bind(Binder *binder, Inst *inst) {
    Module *module = binder->module;
    ir_resolve_operands(module, inst);
    if (is_native(binder, inst)) return;
    *map_at(binder->arena, &binder->is_changed, ir_block(module, inst->parent)->function->id) = true;
    check_vector_lengths(module, inst);
    if (drop_signs(module, inst)) return;
    if (supply_by_formula(module, inst) || supply_vector_access(module, inst) || supply_gamma(module, inst)) return;
    if (adapt_to_libclc(module, inst)) return;
    const char *owner = owner_in_library(module, inst);
    if (!owner && mend_library_call(binder->arena, module, inst, &binder->is_mended)) return;
    const char *name = mangle_instruction(binder->arena, module, inst);
    if (owner && strcmp(owner, name) == 0) return; // the library leaves it to the driver
    Id function = function_for(binder, name, inst);
    ir_remove_decoration(module, inst->id, DecorationFPFastMathMode);
    inst->operands[EXT_NUMBER] = function;
    ir_rewrite(module, inst, OpFunctionCall, &inst->operands[EXT_NUMBER], inst->count - EXT_NUMBER);
}

// ---- Linking ----

static bool link_function(Binder *binder, const char *name) {
    Module *function = libclc_load(&binder->source, name);
    if (function && ir_has_capability(binder->module, CapabilityShader)) {
        job_fail(binder->module->job, SMELT_UNSUPPORTED,
                 "libclc's control flow is not structured, so it cannot join a module with the capability Shader");
    }
    if (function) link_absorb(binder->linker, function, binder->source.name);
    return function != NULL;
}

// Some producers leave a built-in as a call of its mangled name.
static void link_named_imports(Binder *binder) {
    Module *module = binder->module;
    Ids symbols = find_symbols(binder->arena, module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id id = symbols.data[i];
        const char *name = symbol_name(module, id);
        if (symbol_linkage(module, id) == LinkageTypeImport && strncmp(name, "_Z", 2) == 0 &&
            link_function(binder, name)) {
            set_symbol(module, id, arena_format(binder->arena, LIBCLC_PREFIX "%s", name), LinkageTypeImport);
        }
    }
}

static void link_new_imports(Binder *binder) {
    for (; binder->linked_count < binder->imports.count; binder->linked_count++) {
        Import import = binder->imports.data[binder->linked_count];
        if (link_function(binder, import.name)) continue;
        const char *plain = demangle(binder->arena, import.name);
        job_report(binder->module->job, SMELT_UNSUPPORTED, import.where, "%s has no %s, \"%s\"", binder->source.name,
                   plain, import.name);
    }
    job_stop_on_error(binder->module->job);
}

static void settle(Binder *binder, Id first) {
    if (first == binder->module->id_count) return;
    merge_declarations(binder->module, first);
    resolve_symbols(binder->linker);
}

static void remove_dead_functions(Module *module) {
    optimize(module, &(OptimizeOptions){.passes = (const char *const[]){"dead-functions"}, .pass_count = 1});
}

bool bind_libclc(Linker *linker, const LibclcOptions *options) {
    Module *module = linker->module;
    if (!module_pointer_bits(module)) return false;
    if (!options->is_pruned) remove_dead_functions(module);
    Arena *arena = arena_open(module->job);
    Binder binder = {.linker = linker, .module = module, .arena = arena};
    binder.source = (LibclcSource){.arena = arena, .options = *options, .pointer_bits = module_pointer_bits(module)};
    Id first_added = module->id_count;
    if (libclc_is_at_hand(&binder.source)) link_named_imports(&binder);
    settle(&binder, first_added);
    for (Id id = 1; id < module->id_count;) {
        for (; id < module->id_count; id++) {
            Inst *inst = ir_get(module, id);
            if (inst->op == OpExtInst && inst->ext_set == ExtSetOpencl && inst->parent) bind(&binder, inst);
        }
        link_new_imports(&binder);
        settle(&binder, id);
    }
    cache_close(&binder.source.options.cache, arena);
    FOR_EACH_FUNCTION(function, module) {
        if (map_get(&binder.is_changed, function->id)) ir_resolve_function(module, function);
    }
    arena_close(arena);
    if (module->id_count == first_added) return false;
    if (binder.source.name) { // libclc was opened, and may have brought functions and tables
        hide_exports(module, first_added);
        remove_dead_functions(module);
        complete_interfaces(module);
    }
    declare_capabilities_for_types(module);
    settle_linkage_capability(module);
    return true;
}

void forbid_contraction(Module *module) {
    Map has_said = {0};
    FOR_EACH_INST(mode, module, module->sections[SectionExecutionModes]) {
        // The second rules the first out, and gives way to decorations.
        if (mode->operands[MODE_MODE] == ExecutionModeContractionOff ||
            mode->operands[MODE_MODE] == ExecutionModeFPFastMathDefault) {
            *map_at(module->arena, &has_said, mode->operands[MODE_FUNCTION]) = true;
        }
    }
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op != OpEntryPoint || entry->operands[ENTRY_MODEL] != ExecutionModelKernel) continue;
        Id function = entry->operands[ENTRY_FUNCTION];
        if ((*map_at(module->arena, &has_said, function))++) continue;
        ir_insert_global(module, SectionExecutionModes, 0,
                         ir_new(module, OpExecutionMode, 0, WORDS(function, ExecutionModeContractionOff)));
    }
}
