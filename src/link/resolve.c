// Gives each name one definition.
#include "base/text.h"
#include "ir/builder.h"
#include "link/describe.h"

typedef struct Resolver {
    const Linker *linker;
    Module *module;
    Arena *arena;
    Table chosen;    // by name: the symbol that the others of that name give way to
    Map needs_casts; // the imports whose calls pass other pointers than the definition takes
    bool moves_variable;
} Resolver;

// Which of two symbols of one name stays. A weak one is LinkOnceODR, or the like.
typedef enum Strength { Imported, Weak, Strong } Strength;

static Strength strength(const Module *module, Id symbol) {
    LinkageType linkage = symbol_linkage(module, symbol);
    return linkage == LinkageTypeImport ? Imported : linkage == LinkageTypeExport ? Strong : Weak;
}

// The place of the chosen symbol of this one's name. That is the symbol itself if it is the first.
static Id *chosen_for(Resolver *resolver, Id symbol) {
    const char *name = symbol_name(resolver->module, symbol);
    uint32_t hash = hash_bytes(name, strlen(name));
    for (;; table_insert(resolver->arena, &resolver->chosen, hash, symbol)) {
        Probe probe = table_probe(&resolver->chosen, hash);
        for (Id id; (id = probe_next(&probe));) {
            if (strcmp(symbol_name(resolver->module, id), name) == 0) return &probe.found->value;
        }
    }
}

static bool have_same_type(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type) return false;
    return a->op != OpFunction || a->operands[FUNCTION_TYPE] == b->operands[FUNCTION_TYPE];
}

static void report_clash(const Resolver *resolver, const char *what, const char *flag, Id first, Id second) {
    const Module *module = resolver->module;
    const char *ours = describe_signature(module, first), *theirs = describe_signature(module, second);
    if (strcmp(ours, theirs) == 0 && !have_same_type(ir_get(module, first), ir_get(module, second))) {
        theirs = arena_format(module->arena, "%s; they have %s", theirs, describe_difference(module, first, second));
    }
    job_report(module->job, SMELT_INVALID_INPUT, (smelt_diagnostic){.flag = flag},
               "%s %s: %s %s it as %s, and %s defines it as %s", describe_symbol(module, first), what,
               link_unit_name(resolver->linker, first), strength(module, first) == Imported ? "imports" : "defines",
               ours, link_unit_name(resolver->linker, second), theirs);
}

// Whether two functions differ only in what their pointers point to, and not in the storage classes.
static bool differ_in_pointees(const Module *module, const Inst *a, const Inst *b) {
    if (a->op != OpFunction || b->op != OpFunction) return false;
    const Inst *left = ir_operand(module, a, FUNCTION_TYPE), *right = ir_operand(module, b, FUNCTION_TYPE);
    if (left->op != OpTypeFunction || right->op != OpTypeFunction || left->count != right->count) return false;
    for (uint32_t i = 0; i < left->count; i++) {
        const Inst *ours = ir_operand(module, left, i), *theirs = ir_operand(module, right, i);
        if (ours == theirs) continue;
        if (!op_is_pointer_type(ours->op) || !op_is_pointer_type(theirs->op)) return false;
        if (ours->operands[POINTER_STORAGE] != theirs->operands[POINTER_STORAGE]) return false;
    }
    return true;
}

// Whether `symbol` can give way to `chosen`. Says why not, unless both are imports, which may then stay apart.
static bool can_give_way(Resolver *resolver, const Inst *symbol, const Inst *chosen) {
    const Module *module = resolver->module;
    if (strength(module, symbol->id) == Strong) {
        report_clash(resolver, "is defined twice", NULL, chosen->id, symbol->id);
        return false;
    }
    if (have_same_type(symbol, chosen)) return true;
    if (strength(module, chosen->id) == Imported) return false;
    bool can_cast = differ_in_pointees(module, symbol, chosen);
    if (can_cast && resolver->linker->allows_pointer_mismatch) {
        *map_at(resolver->arena, &resolver->needs_casts, symbol->id) = true;
        return true;
    }
    report_clash(resolver, "has mismatched types", can_cast ? "--allow-pointer-mismatch" : NULL, symbol->id,
                 chosen->id);
    return false;
}

static void cast_pointers(Module *module, Inst *call, const Inst *signature) {
    Builder builder = builder_before(module, call);
    for (uint32_t i = CALL_ARGUMENTS; i < MIN(call->count, signature->count); i++) {
        Id type = signature->operands[SIGNATURE_PARAMETERS + i - CALL_ARGUMENTS];
        if (ir_type_id(module, ir_resolve(module, call->operands[i])) == type) continue;
        call->operands[i] = BUILD(&builder, OpBitcast, type, call->operands[i]);
    }
    if (call->type == signature->operands[SIGNATURE_RESULT]) return;
    Id result = build(&builder, OpFunctionCall, signature->operands[SIGNATURE_RESULT], call->operands, call->count);
    ir_rewrite(module, call, OpBitcast, WORDS(result));
}

static void cast_at_calls(const Resolver *resolver) {
    Module *module = resolver->module;
    for (Id id = 1, end = module->id_count; id < end; id++) {
        Inst *call = ir_get(module, id);
        if (call->op != OpFunctionCall || !map_get(&resolver->needs_casts, call->operands[CALL_FUNCTION])) continue;
        const Inst *callee = ir_get(module, ir_resolve(module, call->operands[CALL_FUNCTION]));
        cast_pointers(module, call, ir_operand(module, callee, FUNCTION_TYPE));
    }
}

static void give_way(Resolver *resolver, Inst *symbol, Id chosen) {
    Module *module = resolver->module;
    if (symbol->op == OpFunction) {
        ir_remove_function(module, ir_function(module, symbol->id));
        symbol->function_index = 0;
    } else {
        resolver->moves_variable |= chosen > symbol->id;
    }
    ir_replace(module, symbol, chosen);
}

void resolve_symbols(Linker *linker) {
    Module *module = linker->module;
    Resolver resolver = {.linker = linker, .module = module, .arena = arena_open(module->job)};
    Ids symbols = find_symbols(resolver.arena, module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Id *chosen = chosen_for(&resolver, symbols.data[i]);
        if (strength(module, symbols.data[i]) > strength(module, *chosen)) *chosen = symbols.data[i];
    }
    for (uint32_t i = 0; i < symbols.count; i++) {
        Inst *symbol = ir_get(module, symbols.data[i]), *chosen = ir_get(module, *chosen_for(&resolver, symbol->id));
        if (symbol != chosen && can_give_way(&resolver, symbol, chosen)) give_way(&resolver, symbol, chosen->id);
    }
    job_stop_on_error(module->job);
    if (resolver.needs_casts.count) cast_at_calls(&resolver);
    ir_resolve_module(module);
    if (resolver.moves_variable) order_variables(module);
    arena_close(resolver.arena);
}
