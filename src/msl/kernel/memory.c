// Flat memory in Metal's terms: its address spaces, the addresses of variables and tables, and accesses that C++
// would otherwise take to be of different objects, since they are of different types.
#include "msl/kernel/kernel.h"

enum { LONGEST_DERIVATION = 16 };

// These are the classes in which shaders have their device and constant memory.
static uint32_t metal_storage(const Module *module, const Inst *pointer_type) {
    uint32_t storage = pointer_type->operands[POINTER_STORAGE];
    Op pointee = ir_op(module, pointer_type->operands[POINTER_POINTEE]);
    if (storage == StorageClassCrossWorkgroup) return StorageClassPhysicalStorageBuffer;
    return storage == StorageClassUniformConstant && pointee != OpTypeSampler ? StorageClassUniform : storage;
}

void choose_address_spaces(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op == OpTypePointer) inst->operands[POINTER_STORAGE] = metal_storage(module, inst);
    }
    ir_forget_interned(module);
}

// ---- Aliasing ----

// A bit for each of Metal's address spaces.
static uint32_t space_bit(const Module *module, Id pointer) {
    switch (storage_of(module, pointer)) {
    case StorageClassPhysicalStorageBuffer: return 1;
    case StorageClassUniform: return 2;
    case StorageClassWorkgroup: return 4;
    default: return 8;
    }
}

// Whether it only takes the address of the first unit of a variable.
static bool is_decay(const Module *module, const Inst *inst) {
    if (inst->op != OpBitcast || ir_op(module, inst->operands[0]) != OpVariable) return false;
    const Inst *type = ir_get(module, pointee_of(module, inst->operands[0]));
    return is_array(type) && type->operands[TYPE_ELEMENT] == pointee_of(module, inst->id);
}

static bool is_pun(const Module *module, const Inst *inst) {
    bool casts = inst->op == OpConvertUToPtr || inst->op == OpBitcast;
    return casts && is_pointer(module, inst->id) && !is_decay(module, inst);
}

// Whether it is known to point into a variable or a kernel's argument, with the type that that has.
static bool has_own_type(const Msl *msl, Id pointer) {
    const Module *module = msl->module;
    const Inst *inst = ir_get(module, pointer);
    for (int i = 0; i < LONGEST_DERIVATION && inst_is_pointer_chain(inst); i++)
        inst = ir_operand(module, inst, CHAIN_BASE);
    if (inst->op == OpFunctionParameter) return kernel_of(msl, inst->parent);
    return inst->op == OpVariable || inst->op == OpAccessChain || is_decay(module, inst);
}

static void lower_access(Msl *msl, Inst *inst, uint32_t punned_spaces) {
    Module *module = msl->module;
    bool is_load = inst->op == OpLoad;
    Id pointer = inst->operands[LOAD_POINTER], type = pointee_of(module, pointer);
    uint32_t first = is_load ? LOAD_ACCESS : STORE_ACCESS;
    Form form = {is_load ? "smelt_load($)" : "smelt_store($, $)", .flags = is_load ? FORM_READS : FORM_WRITES,
                 .helper = is_load ? HelperLoad : HelperStore};
    if (inst->count > first && inst->operands[first] & MemoryAccessVolatile) {
        const char *place = arena_format(msl->arena, "((volatile %s smelt_any<%s>*)$)->value",
                                         address_space(storage_of(module, pointer)), scalar_name(module, type));
        form = is_load ? (Form){place} : (Form){arena_format(msl->arena, "%s = $", place), Loosest};
        form.flags = FORM_READS | FORM_WRITES;
    } else if (!(punned_spaces & space_bit(module, pointer)) || has_own_type(msl, pointer) ||
               (ir_op(module, type) == OpTypeInt && type_width(module, type) == 8)) {
        return;
    }
    use_helper(msl, HelperAny);
    become_form(msl, inst, form, inst->operands, first);
}

// ---- Variables ----

static bool takes_address(const Inst *inst, const Id *use) {
    return use != inst->operands || (inst->op != OpLoad && inst->op != OpStore && inst->op != OpAccessChain);
}

// A pointer to the variable, or to its first unit.
static Id build_start(Msl *msl, Builder *builder, Id variable) {
    Module *module = msl->module;
    if (storage_of(module, variable) == StorageClassUniform) {
        Id table = ir_get(module, variable)->operands[VARIABLE_INITIALIZER];
        Id type = type_pointer(module, StorageClassUniform, type_part(module, ir_type_id(module, table), 0));
        return build_form(msl, builder, (Form){"&$[0]", Unary}, type, WORDS(table));
    }
    Id start = is_array(ir_get(module, pointee_of(module, variable))) ? build_member(builder, variable, 0) : variable;
    return build_form(msl, builder, (Form){"$"}, ir_type_id(module, start), WORDS(start));
}

// A local is declared, and its loads are moved, by what names it. So one whose address is taken is named only once,
// at the top of its function, and is then reached through that pointer.
static void take_addresses(Msl *msl, Function *function) {
    Module *module = msl->module;
    Builder builder = builder_at_start(module, function->first);
    Map starts = {0};
    FOR_EACH_INST_IN(inst, module, function) {
        FOR_EACH_USE(use, inst) {
            if (ir_op(module, *use) != OpVariable || !takes_address(inst, use) || map_get(&starts, *use)) continue;
            *map_at(msl->arena, &starts, *use) = build_start(msl, &builder, *use);
        }
    }
    if (!starts.count) return;
    FOR_EACH_BLOCK(block, function) {
        Id first = block == function->first ? builder.before : block->insts.first;
        for (Inst *inst = ir_get(module, first); inst->id; inst = inst->next) {
            FOR_EACH_USE(use, inst) {
                if (ir_op(module, *use) == OpVariable && map_get(&starts, *use)) *use = map_get(&starts, *use);
            }
            if (inst->op == OpBitcast && ir_type_id(module, inst->operands[0]) == inst->type)
                ir_replace(module, inst, inst->operands[0]);
        }
    }
    ir_resolve_function(module, function);
}

static inline bool takes_any_address(const Module *module, const Inst *inst) {
    FOR_EACH_USE_OF(use, module, inst, OpVariable) {
        if (takes_address(inst, use)) return true;
    }
    return false;
}

// An OpFunction's scratch says whether the function may take an address.
void lower_kernel_memory(Msl *msl) {
    Module *module = msl->module;
    uint32_t punned_spaces = 0;
    VEC(Inst *) accesses = {0};
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        bool takes_any = false;
        FOR_EACH_INST_IN(inst, module, (*routine)->function) {
            if (op_takes_only_numbers(inst->op)) continue;
            if (inst->op == OpLoad || inst->op == OpStore) VEC_PUSH(msl->arena, &accesses, inst);
            else if (is_pun(module, inst)) punned_spaces |= space_bit(module, inst->id);
            takes_any = takes_any || takes_any_address(module, inst);
        }
        ir_get(module, (*routine)->function->id)->scratch = takes_any;
    }
    FOR_EACH_ITEM(Inst *, access, accesses) {
        lower_access(msl, *access, punned_spaces);
        if (takes_any_address(module, *access))
            ir_get(module, ir_block(module, (*access)->parent)->function->id)->scratch = true;
    }
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        if (ir_get(module, (*routine)->function->id)->scratch) take_addresses(msl, (*routine)->function);
    }
}

// ---- Rules ----

// Whether it only makes an index as wide as an address, which C++ does by itself.
static bool is_extension(const Module *module, const Inst *inst) {
    Id from = inst->op == OpMslConvert ? ir_type_id(module, inst->operands[0]) : 0;
    return from && type_is_integer(module, from) && type_width(module, from) < 64 &&
           type_width(module, inst->type) == 64;
}

static void lower_step(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id steps = inst->operands[CHAIN_INDEXES];
    uint64_t bits;
    if (constant_value(module, steps, &bits) && bits <= INT32_MAX)
        steps = constant_scalar(module, type_int(module, 32, true), bits);
    else if (is_extension(module, ir_get(module, steps))) steps = ir_get(module, steps)->operands[0];
    else steps = build_signed(&builder, steps, true);
    become_form(msl, inst, rule->form, WORDS(inst->operands[CHAIN_BASE], steps));
}

static void lower_copy(Msl *msl, Inst *inst, const Rule *rule) {
    use_helper(msl, HelperAny);
    use_helper(msl, HelperLoad);
    use_helper(msl, HelperStore);
    lower_plain(msl, inst, rule);
}

const Rule kernel_memory_rules[] = {
    {OpPtrAccessChain, lower_step, {"$ + $", Sum}},
    {OpCopyMemorySized, lower_copy, {"smelt_copy($, $, $)", .flags = FORM_READS | FORM_WRITES, .helper = HelperCopy}},
    {0},
};
