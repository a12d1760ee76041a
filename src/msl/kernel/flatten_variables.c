// Which variables keep their types, and the arrays of units that the others become: see flatten.h.
#include "ir/report.h"
#include "msl/kernel/flatten.h"
#include "opt/effects.h"

enum { LONGEST_TABLE = UINT16_MAX, LARGEST_VARIABLE = 1 << 30 };

// ---- Those that keep their types ----

// LLVM lets an inner index run on into the next row, and C++ does not.
static bool stays_inside(const Module *module, const Inst *chain) {
    Id type = pointee_of(module, chain->operands[CHAIN_BASE]);
    uint32_t first = CHAIN_INDEXES + inst_is_pointer_chain(chain);
    if (inst_is_pointer_chain(chain) && !is_constant_zero(module, chain->operands[CHAIN_INDEXES])) return false;
    for (uint32_t i = first; i < chain->count; i++) {
        uint64_t index = 0;
        bool is_outermost = i == first && ir_op(module, chain->operands[CHAIN_BASE]) == OpVariable;
        if (!constant_value(module, chain->operands[i], &index) && !is_outermost) return false;
        if (index >= type_part_count(module, type) || is_wide_vector(module, type)) return false;
        type = type_part(module, type, (uint32_t)index);
    }
    return true;
}

static bool is_typed_use(const Module *module, const Inst *inst, const Id *use) {
    if (use != inst->operands) return false;
    if (inst->op == OpLoad) return access_is_plain(inst, LOAD_ACCESS);
    if (inst->op == OpStore) return access_is_plain(inst, STORE_ACCESS);
    return (inst_is_chain(inst) || inst_is_pointer_chain(inst)) && stays_inside(module, inst);
}

static bool is_variable_or_chain(const Inst *inst) {
    return IS_ONE_OF(inst->op, OpVariable, OpAccessChain, OpInBoundsAccessChain, OpPtrAccessChain,
                     OpInBoundsPtrAccessChain);
}

// A pointer's scratch is the variable that it is a chain into, or 0.
static Id root_of(const Module *module, Id pointer) {
    const Inst *inst = ir_get(module, pointer);
    return is_variable_or_chain(inst) ? inst->scratch : 0;
}

static void mark_if_typed(Flattener *flattener, Inst *pointer) {
    Id root = root_of(flattener->module, pointer->id);
    if (!root || !ir_get(flattener->module, root)->scratch) return;
    flattener->is_typed[pointer->id] = true;
    if (inst_is_global(pointer)) keep_pointee(flattener, pointer, pointee_of(flattener->module, pointer->id));
    if (!inst_is_pointer_chain(pointer)) return;
    ir_erase_operands(pointer, CHAIN_INDEXES, 1);
    pointer->op = OpAccessChain;
}

static inline void note_uses(Flattener *flattener, Inst *inst) {
    Module *module = flattener->module;
    if (op_takes_only_numbers(inst->op)) return;
    bool uses_variable = false;
    FOR_EACH_USE(use, inst) {
        uses_variable |= ir_op(module, *use) == OpVariable;
        Id root = root_of(module, *use);
        if (root && !is_typed_use(module, inst, use)) ir_get(module, root)->scratch = 0;
    }
    if (uses_variable) VEC_PUSH(flattener->msl->arena, &flattener->users, inst);
}

void find_typed_variables(Flattener *flattener) {
    Module *module = flattener->module;
    flattener->typed_limit = module->id_count;
    flattener->is_typed = NEW_ARRAY(flattener->msl->arena, bool, module->id_count);
    FOR_EACH_INST(variable, module, module->sections[SectionGlobals]) {
        if (variable->op != OpVariable) continue;
        bool is_table = variable->operands[VARIABLE_STORAGE] == StorageClassUniformConstant &&
                        c_extent(&flattener->layout, pointee_of(module, variable->id)).alignment;
        variable->scratch = is_table ? 0 : variable->id;
    }
    VEC(Inst *) pointers = {0}, phis = {0};
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (inst->op == OpPhi) { // whose operands may not have been met
            if (is_pointer(module, inst->id)) VEC_PUSH(flattener->msl->arena, &phis, inst);
            continue;
        }
        if (is_variable_or_chain(inst)) {
            inst->scratch = inst->op == OpVariable ? inst->id : root_of(module, inst->operands[CHAIN_BASE]);
            if (inst->scratch) VEC_PUSH(flattener->msl->arena, &pointers, inst);
        }
        note_uses(flattener, inst);
    }
    FOR_EACH_ITEM(Inst *, phi, phis) note_uses(flattener, *phi);
    FOR_EACH_INST(variable, module, module->sections[SectionGlobals]) mark_if_typed(flattener, variable);
    FOR_EACH_ITEM(Inst *, pointer, pointers) mark_if_typed(flattener, *pointer);
}

// ---- Initializers ----

typedef struct Contents {
    uint8_t *bytes; // zero to begin with
    Inst *table;    // which has an operand only where a specialization constant is a whole unit
} Contents;

// Returns the first part that is neither that nor a plain number, or NULL.
static const Inst *write_constant(const Flattener *flattener, const Inst *constant, Contents contents,
                                  uint64_t offset) {
    const Module *module = flattener->module;
    Id unit = type_part(module, contents.table->type, 0);
    uint64_t bits;
    if (constant->op == OpConstantNull || constant->op == OpUndef) return NULL;
    if (constant_value(module, constant->id, &bits)) {
        for (uint64_t i = 0; i < MIN(size_of(flattener, constant->type), sizeof bits); i++)
            contents.bytes[offset + i] = (uint8_t)(bits >> i * 8);
        return NULL;
    }
    if (op_is_spec_constant(constant->op) && constant->type == unit && offset % size_of(flattener, unit) == 0) {
        contents.table->operands[offset / size_of(flattener, unit)] = constant->id;
        return constant->op == OpSpecConstant ? NULL : constant;
    }
    if (constant->op != OpConstantComposite && constant->op != OpSpecConstantComposite) return constant;
    for (uint32_t i = 0; i < constant->count; i++) {
        uint64_t start = offset + c_offset(&flattener->layout, constant->type, i);
        const Inst *misfit = write_constant(flattener, ir_operand(module, constant, i), contents, start);
        if (misfit) return misfit;
    }
    return NULL;
}

static Id read_constant(Module *module, Id unit, const uint8_t *bytes) {
    uint32_t count = type_components(module, unit), size = type_width(module, unit) / 8;
    Id parts[WIDEST_VECTOR] = {0};
    for (uint32_t part = 0; part < count; part++) {
        uint64_t bits = 0;
        for (uint32_t i = 0; i < size; i++) bits |= (uint64_t)*bytes++ << i * 8;
        parts[part] = constant_scalar(module, type_scalar(module, unit)->id, bits);
    }
    return count == 1 ? parts[0] : ir_intern(module, OpConstantComposite, unit, parts, count);
}

static void flatten_initializer(Flattener *flattener, Inst *variable, Id array) {
    Msl *msl = flattener->msl;
    Module *module = flattener->module;
    Id unit = type_part(module, array, 0);
    uint32_t count = type_part_count(module, array);
    uint64_t each = size_of(flattener, unit);
    if (count > LONGEST_TABLE) {
        refuse(msl, variable, "a constant of more than %d bytes is not translated to Metal",
               LONGEST_TABLE * LARGEST_WORD);
        return;
    }
    Inst *table = ir_new_unset(module, OpConstantComposite, array, count);
    Contents contents = {NEW_ARRAY(msl->arena, uint8_t, (count * each)), table};
    memset(table->operands, 0, count * sizeof(Id));
    const Inst *misfit = write_constant(flattener, ir_operand(module, variable, VARIABLE_INITIALIZER), contents, 0);
    if (misfit && op_is_pointer_type(ir_op(module, misfit->type)))
        refuse(msl, variable, "a table in Metal holds no address: keep indexes or offsets in it");
    else if (misfit)
        refuse(msl, variable,
               "a table in Metal holds specialization constants only as its elements: fix them with --spec");
    for (uint32_t i = 0; i < count; i++) {
        if (!table->operands[i]) table->operands[i] = read_constant(module, unit, contents.bytes + i * each);
        inst_kinds(table)[i] = KindIdRef;
    }
    ir_insert_global(module, SectionGlobals, 0, table);
    table->annotations = variable->annotations;
    variable->operands[VARIABLE_INITIALIZER] = table->id;
}

// ---- The others ----

// Its own unit, unless that is less aligned than it must be, or too small for so long a table. An alignment that no
// word has is left as a decoration, for the printer.
static Id choose_storage(Flattener *flattener, const Inst *variable) {
    Module *module = flattener->module;
    Id type = pointee_of(module, variable->id), unit = unit_of(flattener, type);
    CExtent extent = c_extent(&flattener->layout, type);
    const uint32_t *asked = ir_decoration(module, variable->id, DecorationAlignment);
    uint64_t alignment = MAX(extent.alignment, asked ? *asked & (0 - *asked) : 1);
    bool is_table = variable->count > VARIABLE_INITIALIZER;
    bool is_filling = !asked && size_of(flattener, unit) == 1 && extent.size > 1; // as LLVM makes for a memset
    if (is_table && (is_filling || extent.size / size_of(flattener, unit) > LONGEST_TABLE)) alignment = LARGEST_WORD;
    if (size_of(flattener, unit) < MIN(alignment, LARGEST_WORD)) unit = type_word(module, MIN(alignment, LARGEST_WORD));
    ir_remove_decoration(module, variable->id, DecorationAlignment);
    if (alignment > size_of(flattener, unit))
        ir_decorate(module, variable->id, NO_MEMBER, WORDS(DecorationAlignment, (uint32_t)alignment));
    uint64_t count = MAX(round_up(extent.size, size_of(flattener, unit)) / size_of(flattener, unit), 1);
    if (count == 1 && !is_table) return unit;
    return ir_intern(module, OpTypeArray, 0, WORDS(unit, constant_uint32(module, (uint32_t)count)));
}

static void retype_initializer(Flattener *flattener, Inst *variable, Id type) {
    StorageClass storage = variable->operands[VARIABLE_STORAGE];
    if (storage == StorageClassUniformConstant) {
        flatten_initializer(flattener, variable, type);
    } else if (storage != StorageClassCrossWorkgroup) { // which has been refused
        check_starts_null(flattener->msl, variable);
        variable->operands[VARIABLE_INITIALIZER] = constant_null(flattener->module, type);
    }
}

static void flatten_variable(Flattener *flattener, Inst *variable) {
    Module *module = flattener->module;
    StorageClass storage = variable->operands[VARIABLE_STORAGE];
    if (storage == StorageClassWorkgroup && variable->count > VARIABLE_INITIALIZER &&
        ir_operand(module, variable, VARIABLE_INITIALIZER)->op == OpUndef)
        ir_erase_operands(variable, VARIABLE_INITIALIZER, 1);
    if (storage == StorageClassCrossWorkgroup)
        refuse(flattener->msl, variable, "Metal has no global variables at program scope: pass a buffer instead");
    else if (storage == StorageClassUniformConstant && variable->count <= VARIABLE_INITIALIZER)
        refuse(flattener->msl, variable, "the constant %s is imported, and has no value",
               ir_describe_id(module, variable->id));
    if (is_typed(flattener, variable->id)) {
        ir_remove_decoration(module, variable->id, DecorationAlignment);
        return;
    }

    CExtent extent = c_extent(&flattener->layout, pointee_of(module, variable->id));
    if (!extent.alignment || extent.size > LARGEST_VARIABLE) {
        refuse(flattener->msl, variable, "this variable has its address taken, and is opaque or larger than %d bytes",
               LARGEST_VARIABLE);
        return;
    }
    Id type = storage == StorageClassInput ? pointee_of(module, variable->id) : choose_storage(flattener, variable);
    if (variable->count > VARIABLE_INITIALIZER) retype_initializer(flattener, variable, type);
    keep_pointee(flattener, variable, type);
}

// Each function sees them through a cast, which has the type that the variable had.
static void cast_variables(Flattener *flattener) {
    Module *module = flattener->module;
    Builder *builders = NEW_ARRAY(flattener->msl->arena, Builder, module->functions.count);
    Map casts = {0}; // by function and variable
    FOR_EACH_ITEM(Inst *, user, flattener->users) {
        const Function *function = ir_block(module, (*user)->parent)->function;
        Builder *builder = &builders[ir_get(module, function->id)->function_index];
        FOR_EACH_USE(use, *user) {
            if (ir_op(module, *use) != OpVariable || is_typed(flattener, *use)) continue;
            if (!builder->module) *builder = builder_at_start(module, function->first);
            Id *cast = map_at(flattener->msl->arena, &casts, map_key(function->id, *use));
            if (!*cast) *cast = BUILD(builder, OpBitcast, ir_type_id(module, *use), *use);
            *use = *cast;
        }
    }
}

void flatten_variables(Flattener *flattener) {
    Module *module = flattener->module;
    FOR_EACH_INST(variable, module, module->sections[SectionGlobals]) {
        if (variable->op == OpVariable) flatten_variable(flattener, variable);
    }
    FOR_EACH_FUNCTION(function, module) {
        if (!function->first) continue;
        FOR_EACH_INST(variable, module, function->first->insts) {
            if (variable->op == OpVariable) flatten_variable(flattener, variable);
        }
    }
    cast_variables(flattener);
}
