// Splits a local struct, array or matrix into a variable for each part that is reached by constant indexes,
// and turns accesses to a vector's components into operations on the whole. build_ssa does the rest.
//
// One sweep grows a tree of the parts of each variable that are pointed to; a second rewrites the accesses.
#include "opt/edit.h"
#include "opt/effects.h"

// A load or store of a whole aggregate becomes one for each of its pieces, so these have few.
enum { MOST_PIECES = 128, DEEPEST_SPLIT = 16 };

typedef struct Part {
    Id type;
    uint32_t root, parent, index, depth; // parts are numbered from 1
    uint32_t piece;                      // the part, at or above this one, that has a variable; 0 if it is split
    uint32_t piece_count;                // of a root
    Id variable, initializer;
    bool is_pinned;  // it must stay in one piece of memory
    bool is_covered; // it is loaded or stored whole, alone or with more
    bool has_parts, has_components;
} Part;

// A pointer's scratch holds its part, and these.
enum { PointsInside = 1U << 30, PointsToComponent = 1U << 29, PART_MASK = PointsToComponent - 1 };

typedef struct Splitter {
    Optimizer *optimizer;
    Module *module;
    Function *function;
    VEC(Part) parts;
    Map children; // by parent and index
    VEC(Inst *) phis, declares;
} Splitter;

static uint32_t target_of(const Module *module, Id pointer) {
    const Inst *inst = ir_get(module, pointer);
    return (inst->op == OpVariable && inst->parent) || inst_is_chain(inst) ? inst->scratch : 0;
}

static Part *part_at(const Splitter *splitter, uint32_t target) { return &splitter->parts.data[target & PART_MASK]; }

static uint32_t child_of(Splitter *splitter, uint32_t parent, uint32_t index) {
    uint32_t *child = map_at(splitter->optimizer->arena, &splitter->children, map_key(parent, index));
    if (*child) return *child;
    Part *above = part_at(splitter, parent);
    above->has_parts = true;
    Part part = {.type = type_part(splitter->module, above->type, index),
                 .root = above->root,
                 .parent = parent,
                 .index = index,
                 .depth = above->depth + 1};
    *child = splitter->parts.count;
    VEC_PUSH(splitter->optimizer->arena, &splitter->parts, part);
    return *child;
}

// A kernel may step from a pointer to one part to any other.
static void pin(Splitter *splitter, uint32_t target) {
    Part *part = part_at(splitter, target);
    (splitter->optimizer->is_structured ? part : part_at(splitter, part->root))->is_pinned = true;
}

static uint32_t follow_chain(Splitter *splitter, const Inst *chain) {
    const Module *module = splitter->module;
    uint32_t target = target_of(module, chain->operands[CHAIN_BASE]);
    for (uint32_t i = CHAIN_INDEXES; target && !(target & PointsInside) && i < chain->count; i++) {
        Part *part = part_at(splitter, target);
        uint64_t index;
        bool is_constant = constant_value(module, chain->operands[i], &index);
        bool is_within = is_constant && index < type_part_count(module, part->type);
        if (ir_op(module, part->type) == OpTypeVector && (is_within || !is_constant)) {
            part->has_components = true;
            return target | PointsToComponent;
        }
        if (is_within && part->depth < DEEPEST_SPLIT) {
            target = child_of(splitter, target, (uint32_t)index);
        } else {
            pin(splitter, target);
            target |= PointsInside;
        }
    }
    if (target & PointsToComponent) pin(splitter, target); // a chain of no indexes
    return target;
}

static void note_variable(Splitter *splitter, Inst *variable) {
    const Module *module = splitter->module;
    Part part = {.type = type_pointee(module, variable->type), .root = splitter->parts.count, .variable = variable->id};
    variable->scratch = 0;
    if (!type_part_count(module, part.type) || place_of(splitter->optimizer, variable->id).traits & TraitVolatile)
        return;
    if (variable->count > VARIABLE_INITIALIZER) {
        part.initializer = variable->operands[VARIABLE_INITIALIZER];
        part.is_covered = true;
    }
    variable->scratch = part.root;
    VEC_PUSH(splitter->optimizer->arena, &splitter->parts, part);
}

static void pin_operands(Splitter *splitter, const Inst *inst, const Id *except) {
    FOR_EACH_USE(use, inst) {
        uint32_t target = use == except ? 0 : target_of(splitter->module, *use);
        if (target) pin(splitter, target);
    }
}

static void note_access(Splitter *splitter, const Inst *inst) {
    uint32_t target = target_of(splitter->module, inst->operands[LOAD_POINTER]);
    bool is_plain = access_is_plain(inst, inst->op == OpLoad ? LOAD_ACCESS : STORE_ACCESS);
    if (target && is_plain) part_at(splitter, target)->is_covered = true;
    if (inst->op == OpStore || !is_plain) pin_operands(splitter, inst, is_plain ? inst->operands : NULL);
}

// A copy to or from a local becomes a load and a store.
static bool expand_copy(Splitter *splitter, Inst *copy) {
    Module *module = splitter->module;
    Id target = copy->operands[COPY_TARGET], source = copy->operands[COPY_SOURCE];
    Id type = type_pointee(module, ir_type_id(module, target));
    if (copy->count > COPY_ACCESS || !type || type != type_pointee(module, ir_type_id(module, source))) return false;
    if (place_of(splitter->optimizer, target).storage != StorageClassFunction &&
        place_of(splitter->optimizer, source).storage != StorageClassFunction) {
        return false;
    }
    Builder builder = builder_before(module, copy);
    Id value = build_load(&builder, source);
    ir_rewrite(module, copy, OpStore, WORDS(target, value));
    note_access(splitter, ir_get(module, value));
    note_access(splitter, copy);
    return true;
}

static bool find_parts(Splitter *splitter) {
    Module *module = splitter->module;
    Arena *arena = splitter->optimizer->arena;
    bool changed = false;
    FOR_EACH_INST_IN(inst, module, splitter->function) {
        if (inst->op == OpLoad || inst->op == OpStore) note_access(splitter, inst);
        else if (inst_is_chain(inst)) inst->scratch = follow_chain(splitter, inst);
        else if (inst->op == OpVariable) note_variable(splitter, inst);
        else if (inst->op == OpPhi) VEC_PUSH(arena, &splitter->phis, inst);
        else if (inst_is_debug_use(inst)) VEC_PUSH(arena, &splitter->declares, inst);
        else if (inst->op == OpCopyMemory && expand_copy(splitter, inst)) changed = true;
        else if (!op_takes_only_numbers(inst->op)) pin_operands(splitter, inst, NULL);
    }
    for (uint32_t i = 0; i < splitter->phis.count; i++) pin_operands(splitter, splitter->phis.data[i], NULL);
    return changed;
}

static bool should_split(Splitter *splitter, Part *part) {
    if (part->is_pinned || !part->has_parts) return false;
    if (part->initializer && !constant_part(splitter->module, part->initializer, 0)) return false;
    if (!part->is_covered) return true;
    uint32_t *pieces = &part_at(splitter, part->root)->piece_count,
             count = type_part_count(splitter->module, part->type);
    if (count > MOST_PIECES - *pieces) return false;
    *pieces += count;
    return true;
}

// The name of the innermost member that holds the part, or NULL. A look-up walks all of a struct's names.
static const char *member_name_of(const Splitter *splitter, const Part *part) {
    const Module *module = splitter->module;
    for (; part->parent; part = part_at(splitter, part->parent)) {
        const Inst *type = ir_get(module, part_at(splitter, part->parent)->type);
        if (type->op != OpTypeStruct) continue;
        return type->count <= MOST_PIECES ? ir_member_name(module, type->id, part->index) : NULL;
    }
    return NULL;
}

static void make_piece(Splitter *splitter, Part *part) {
    Module *module = splitter->module;
    const Inst *whole = ir_get(module, part_at(splitter, part->root)->variable);
    Inst *variable = ir_get(module, part->variable = add_local(module, splitter->function, part->type));
    bool keeps_names = optimizer_has(splitter->optimizer, OptimizeKeepNames);
    if (!variable->annotations) variable->annotations = inherited_annotations(module, whole, keeps_names);
    const char *member = keeps_names ? member_name_of(splitter, part) : NULL;
    if (member && *member) ir_set_name(module, variable->id, NO_MEMBER, member);
    if (part->initializer) ir_rewrite(module, variable, OpVariable, WORDS(StorageClassFunction, part->initializer));
    variable->location = whole->location;
    variable->scratch = 0;
}

// A part comes after its parent. Returns whether there is anything to rewrite.
static bool choose_pieces(Splitter *splitter) {
    bool has_work = false;
    for (uint32_t number = 1; number < splitter->parts.count; number++) {
        Part *part = part_at(splitter, number);
        const Part *parent = part_at(splitter, part->parent);
        if ((part->piece = parent->piece)) continue;
        part->is_covered |= parent->is_covered;
        if (parent->initializer) part->initializer = constant_part(splitter->module, parent->initializer, part->index);
        if (should_split(splitter, part)) {
            has_work = true;
            uint32_t count = part->is_covered ? type_part_count(splitter->module, part->type) : 0;
            for (uint32_t index = 0; index < count; index++) child_of(splitter, number, index);
            continue;
        }
        part->piece = number;
        has_work |= part->has_components && !part->is_pinned;
        if (part->parent) make_piece(splitter, part);
    }
    return has_work;
}

// These two recurse no deeper than DEEPEST_SPLIT.
static Id load_part(Splitter *splitter, Builder *builder, uint32_t number) {
    const Part *part = part_at(splitter, number);
    if (part->piece) return build_load(builder, part->variable);
    uint32_t count = type_part_count(splitter->module, part->type);
    Id values[MOST_PIECES];
    for (uint32_t i = 0; i < count; i++) values[i] = load_part(splitter, builder, child_of(splitter, number, i));
    return build(builder, OpCompositeConstruct, part->type, values, count);
}

static void store_part(Splitter *splitter, Builder *builder, uint32_t number, Id value) {
    const Part *part = part_at(splitter, number);
    if (part->piece) {
        BUILD(builder, OpStore, 0, part->variable, value);
        return;
    }
    for (uint32_t i = 0, count = type_part_count(splitter->module, part->type); i < count; i++) {
        store_part(splitter, builder, child_of(splitter, number, i), build_extract(builder, value, i));
    }
}

static bool is_free_component(const Splitter *splitter, uint32_t target) {
    const Part *part = part_at(splitter, target);
    return (target & PointsToComponent) && part->piece == (target & PART_MASK) && !part->is_pinned;
}

static void rewrite_component_access(Module *module, Inst *inst, const Part *vector) {
    const Inst *chain = ir_operand(module, inst, LOAD_POINTER);
    Id index = chain->operands[chain->count - 1];
    uint64_t fixed;
    bool is_fixed = constant_value(module, index, &fixed);
    Builder builder = builder_before(module, inst);
    Id whole = build_load(&builder, vector->variable);
    if (inst->op == OpLoad) {
        ir_rewrite(module, inst, is_fixed ? OpCompositeExtract : OpVectorExtractDynamic,
                   WORDS(whole, is_fixed ? (uint32_t)fixed : index));
        return;
    }
    Id value = inst->operands[STORE_VALUE];
    Id changed = is_fixed ? BUILD(&builder, OpCompositeInsert, vector->type, value, whole, (uint32_t)fixed)
                          : BUILD(&builder, OpVectorInsertDynamic, vector->type, whole, value, index);
    ir_rewrite(module, inst, OpStore, WORDS(vector->variable, changed));
}

static void rewrite_access(Splitter *splitter, Inst *inst) {
    Module *module = splitter->module;
    uint32_t target = target_of(module, inst->operands[LOAD_POINTER]);
    if (!target) return;
    if (is_free_component(splitter, target)) rewrite_component_access(module, inst, part_at(splitter, target));
    if (part_at(splitter, target)->piece) return;
    Builder builder = builder_before(module, inst);
    if (inst->op == OpLoad) {
        replace_value(module, inst, load_part(splitter, &builder, target));
    } else {
        store_part(splitter, &builder, target, inst->operands[STORE_VALUE]);
        ir_remove(module, inst);
    }
}

// Chains are rewritten last to first, so that each still finds its base as it was.
static void rewrite_chain(Splitter *splitter, Inst *chain) {
    const Part *part = part_at(splitter, chain->scratch), *piece = part_at(splitter, part->piece);
    const Part *base = part_at(splitter, target_of(splitter->module, chain->operands[CHAIN_BASE]));
    if (!part->piece || is_free_component(splitter, chain->scratch)) {
        ir_remove(splitter->module, chain);
    } else if (!base->piece) {
        chain->operands[CHAIN_BASE] = piece->variable;
        ir_erase_operands(chain, CHAIN_INDEXES, piece->depth - base->depth);
        // A pointer type may be declared twice, and a call wants the very one of its parameter.
        bool keeps_type = piece->is_pinned && chain->type != ir_type_id(splitter->module, piece->variable);
        if (chain->count == CHAIN_INDEXES && !keeps_type) ir_replace(splitter->module, chain, piece->variable);
    }
}

// `words` hold a DebugDeclare's operands, and have room for an index for each level.
static void declare_pieces(Splitter *splitter, Builder *builder, uint32_t number, Words words, Id type) {
    const Part *part = part_at(splitter, number);
    if (part->piece) {
        words.data[DEBUG_VALUE_VALUE] = part->variable;
        build(builder, OpExtInst, type, words.data, words.count);
        return;
    }
    words.count++;
    for (uint32_t i = 0, count = MIN(type_part_count(splitter->module, part->type), MOST_PIECES); i < count; i++) {
        uint32_t child = map_get(&splitter->children, map_key(number, i));
        if (!child) continue;
        VEC_LAST(&words) = constant_uint32(splitter->module, i);
        declare_pieces(splitter, builder, child, words, type);
    }
}

static void rewrite_declare(Splitter *splitter, Inst *inst) {
    uint32_t target = target_of(splitter->module, inst->operands[DEBUG_VALUE_VALUE]);
    if (!target || (part_at(splitter, target)->piece && !is_free_component(splitter, target))) return;
    // Only the non-semantic set can declare a part of a variable.
    if (inst_is_ext(inst, ExtSetShaderDebug, ShaderDebugDeclare) && !(target & ~PART_MASK)) {
        Words words = {NEW_UNSET(splitter->optimizer->arena, uint32_t, inst->count + DEEPEST_SPLIT), inst->count, 0};
        memcpy(words.data, inst->operands, inst->count * sizeof *words.data);
        Builder builder = builder_before(splitter->module, inst);
        declare_pieces(splitter, &builder, target, words, inst->type);
    }
    ir_remove(splitter->module, inst);
}

bool split_variables(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (!has_locals(module, function)) return false;
    flow_of(optimizer, function); // so that a sweep meets a pointer before its uses
    Splitter splitter = {.optimizer = optimizer, .module = module, .function = function};
    VEC_PUSH(optimizer->arena, &splitter.parts, (Part){0});
    bool changed = find_parts(&splitter);
    if (!choose_pieces(&splitter)) return changed;

    for (uint32_t i = 0; i < splitter.declares.count; i++) rewrite_declare(&splitter, splitter.declares.data[i]);
    VEC(Inst *) chains = {0};
    FOR_EACH_INST_IN(inst, module, function) {
        if (inst->op == OpLoad || inst->op == OpStore) rewrite_access(&splitter, inst);
        else if (inst_is_chain(inst) && inst->scratch) VEC_PUSH(optimizer->arena, &chains, inst);
    }
    while (chains.count) rewrite_chain(&splitter, VEC_POP(&chains));
    for (uint32_t number = 1; number < splitter.parts.count; number++) {
        const Part *part = part_at(&splitter, number);
        if (!part->parent && !part->piece) ir_remove(module, ir_get(module, part->variable));
    }
    ir_resolve_function(module, function);
    return true;
}
