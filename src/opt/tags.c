// For a target with no generic pointers: those that are left become 64-bit integers, an address with its space in
// the top two bits, and an access through one becomes a switch on those. Global memory has the tag 0, so null is 0.
#include "analysis/c_layout.h"
#include "ir/report.h"
#include "opt/address_spaces.h"

enum { TAG_SHIFT = 62, LONGEST_SEARCH = 32 };
static const StorageClass spaces[] = {StorageClassCrossWorkgroup, StorageClassWorkgroup,
                                      StorageClassFunction}; // by tag

typedef struct Tagger {
    Optimizer *optimizer;
    Module *module;
    Function *function;
    Id word;       // the type
    Map is_kernel; // by function
    VEC(Inst *) accesses;
} Tagger;

static Id word_constant(const Tagger *tagger, uint64_t value) {
    return constant_scalar(tagger->module, tagger->word, value);
}

static uint64_t tag_of(StorageClass storage) {
    return storage == StorageClassWorkgroup ? 1 : storage == StorageClassFunction ? 2 : 0;
}

static Id read_tag(const Tagger *tagger, Builder *builder, Id pointer) {
    return BUILD(builder, OpShiftRightLogical, tagger->word, pointer, word_constant(tagger, TAG_SHIFT));
}

static Id has_tag(const Tagger *tagger, Builder *builder, Id pointer, StorageClass storage) {
    Id tag = read_tag(tagger, builder, pointer);
    return BUILD(builder, OpIEqual, type_bool(tagger->module), tag, word_constant(tagger, tag_of(storage)));
}

Id build_untagged(Builder *builder, Id tagged) {
    Id word = type_int(builder->module, 64, false);
    return BUILD(builder, OpBitwiseAnd, word, tagged,
                 constant_scalar(builder->module, word, truncate_bits(UINT64_MAX, TAG_SHIFT)));
}

static Id untag(Builder *builder, Id pointer, Id type) {
    return BUILD(builder, OpConvertUToPtr, type, build_untagged(builder, pointer));
}

// A variable or a kernel's argument in local memory may well have the address 0, and is not null for that.
// `steps` bounds the search, and so the recursion.
static bool may_be_null(const Tagger *tagger, Id pointer, uint32_t *steps) {
    const Module *module = tagger->module;
    const Inst *inst = ir_get(module, pointer);
    if (!*steps) return true;
    --*steps;
    if (inst->op == OpVariable || inst->op == OpInBoundsPtrAccessChain) return false;
    if (inst->op == OpFunctionParameter) return !map_get(&tagger->is_kernel, inst->parent);
    if (inst_is_chain(inst) || IS_ONE_OF(inst->op, OpPtrAccessChain, OpBitcast, OpCopyObject))
        return ir_type_of(module, inst->operands[0])->op != OpTypePointer ||
               may_be_null(tagger, inst->operands[0], steps);
    if (inst->op != OpSelect && inst->op != OpPhi) return true;
    FOR_EACH_USE(use, inst) {
        if (ir_type_of(module, *use)->op == OpTypePointer && may_be_null(tagger, *use, steps)) return true;
    }
    return false;
}

Id build_tagged(Builder *builder, Id pointer, bool can_be_null) {
    Module *module = builder->module;
    Id word = type_int(module, 64, false), address = BUILD(builder, OpConvertPtrToU, word, pointer);
    uint64_t tag = tag_of(storage_of(module, pointer));
    if (!tag) return address;
    Id zero = constant_scalar(module, word, 0);
    Id tagged = BUILD(builder, OpBitwiseOr, word, address, constant_scalar(module, word, tag << TAG_SHIFT));
    if (!can_be_null) return tagged;
    return BUILD(builder, OpSelect, word, BUILD(builder, OpIEqual, type_bool(module), address, zero), zero, tagged);
}

static uint64_t size_of(const Tagger *tagger, const Inst *user, Id type) {
    CExtent extent = c_extent(tagger->optimizer->c_layout, type);
    if (!extent.alignment) {
        ir_fail(tagger->module, SMELT_UNSUPPORTED, user, "a generic pointer steps over %s, which has no size",
                ir_describe_id(tagger->module, type));
    }
    return extent.size;
}

static Id resize(const Tagger *tagger, Builder *builder, Op op, Id value, Id type) {
    bool is_wide =
        is_generic(tagger->module, value) || type_width(tagger->module, ir_type_id(tagger->module, value)) == 64;
    bool wants_wide = type_is_generic(tagger->module, type) || type_width(tagger->module, type) == 64;
    return BUILD(builder, is_wide == wants_wide ? OpCopyObject : op, type, value);
}

static Id add_offsets(const Tagger *tagger, Builder *builder, const Inst *chain) {
    const Module *module = tagger->module;
    Id sum = chain->operands[CHAIN_BASE], type = type_pointee(module, ir_type_id(module, sum));
    for (uint32_t i = CHAIN_INDEXES; i < chain->count; i++) {
        uint64_t member = 0;
        Id step;
        size_of(tagger, chain, type);
        bool descends = i > CHAIN_INDEXES || inst_is_chain(chain);
        if (descends && ir_op(module, type) == OpTypeStruct) {
            constant_value(module, chain->operands[i], &member);
            step = word_constant(tagger, c_offset(tagger->optimizer->c_layout, type, (uint32_t)member));
        } else {
            Id index = resize(tagger, builder, OpSConvert, chain->operands[i], tagger->word);
            step = BUILD(builder, OpIMul, tagger->word, index,
                         word_constant(tagger, size_of(tagger, chain, descends ? type_part(module, type, 0) : type)));
        }
        if (descends) type = type_part(module, type, (uint32_t)member);
        sum = BUILD(builder, OpIAdd, tagger->word, sum, step);
    }
    return sum;
}

static Id choose_semantics(const Tagger *tagger, Builder *builder, const Inst *inst) {
    Id result = constant_scalar(tagger->module, inst->type, 0);
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        Id is_there = has_tag(tagger, builder, inst->operands[0], spaces[i]);
        result = BUILD(builder, OpSelect, inst->type, is_there,
                       constant_scalar(tagger->module, inst->type, semantics_of_space(spaces[i])), result);
    }
    return result;
}

static Id difference(const Tagger *tagger, Builder *builder, const Inst *inst) {
    Id bytes = BUILD(builder, OpISub, tagger->word, inst->operands[0], inst->operands[1]);
    uint64_t size = size_of(tagger, inst, type_pointee(tagger->module, ir_type_id(tagger->module, inst->operands[0])));
    return resize(tagger, builder, OpSConvert, BUILD(builder, OpSDiv, tagger->word, bytes, word_constant(tagger, size)),
                  inst->type);
}

// The same result from integers; 0 if the instruction has no need to change, or reaches memory.
static Id compute(const Tagger *tagger, const Inst *inst) {
    Module *module = tagger->module;
    Builder builder = builder_before(module, inst);
    Id first = inst->count ? inst->operands[0] : 0;
    switch (inst->op) {
    case OpPtrCastToGeneric:
        return build_tagged(&builder, first, may_be_null(tagger, first, &(uint32_t){LONGEST_SEARCH}));
    case OpGenericCastToPtr: return untag(&builder, first, inst->type);
    case OpGenericCastToPtrExplicit: {
        Id is_there = has_tag(tagger, &builder, first, storage_of(module, inst->id));
        return untag(&builder, BUILD(&builder, OpSelect, tagger->word, is_there, first, word_constant(tagger, 0)),
                     inst->type);
    }
    case OpGenericPtrMemSemantics: return choose_semantics(tagger, &builder, inst);
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: return is_generic(module, first) ? add_offsets(tagger, &builder, inst) : 0;
    case OpConvertPtrToU:
    case OpConvertUToPtr:
        return is_generic(module, first) || is_generic(module, inst->id)
                   ? resize(tagger, &builder, OpUConvert, first, inst->type)
                   : 0;
    case OpPtrEqual:
    case OpPtrNotEqual:
        return is_generic(module, first)
                   ? build(&builder, inst->op == OpPtrEqual ? OpIEqual : OpINotEqual, inst->type, inst->operands, 2)
                   : 0;
    case OpPtrDiff: return is_generic(module, first) ? difference(tagger, &builder, inst) : 0;
    default: return 0;
    }
}

static Id *generic_access(const Module *module, Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (is_generic(module, *use) && accesses_through(inst, (uint32_t)(use - inst->operands))) return use;
    }
    return NULL;
}

static void switch_on_space(Tagger *tagger, Inst *inst) {
    Module *module = tagger->module;
    uint32_t operand = (uint32_t)(generic_access(module, inst) - inst->operands);
    Id pointer = inst->operands[operand], labels[COUNT_OF(spaces)];
    Id result =
        inst->type && ir_op(module, inst->type) != OpTypeVoid ? add_local(module, tagger->function, inst->type) : 0;
    Builder head = builder_before(module, inst);
    Block *tail = ir_split_block(module, inst);
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        Builder arm = add_block(module, tail->previous, inst->location);
        Inst *copy = ir_clone(module, inst);
        copy->operands[operand] = untag(&arm, pointer, type_in_space(module, ir_type_id(module, pointer), spaces[i]));
        ir_insert(module, arm.block, 0, copy);
        if (result) BUILD(&arm, OpStore, 0, result, copy->id);
        BUILD(&arm, OpBranch, 0, tail->id);
        if (generic_access(module, copy)) VEC_PUSH(tagger->optimizer->arena, &tagger->accesses, copy);
        labels[i] = arm.block->id;
    }
    head.before = 0;
    Id tag = BUILD(&head, OpUConvert, type_uint32(module), read_tag(tagger, &head, pointer));
    BUILD(&head, OpSwitch, 0, tag, labels[0], 1, labels[1], 2, labels[2]);
    if (result) ir_rewrite(module, inst, OpLoad, WORDS(result));
    else ir_remove(module, inst);
}

// Refuses an instruction that needs its generic pointer as a pointer, and in that space.
static void check_takes_integer(const Module *module, const Inst *inst) {
    if (inst->op == OpBitcast && is_generic(module, inst->id) != is_generic(module, inst->operands[0])) {
        Id other = is_generic(module, inst->id) ? ir_type_id(module, inst->operands[0]) : inst->type;
        if (type_width(module, other) * type_components(module, other) != 64)
            ir_fail(module, SMELT_UNSUPPORTED, inst, "a generic pointer is cast to or from a type of another size");
    }
    if (IS_ONE_OF(grammar_op(inst->op)->op_class, ClassComposite, ClassControlFlow, ClassFunction, ClassExtension) ||
        IS_ONE_OF(inst->op, OpStore, OpVariable, OpSelect, OpBitcast)) {
        return;
    }
    FOR_EACH_USE(use, inst) {
        if (!is_generic(module, *use)) continue;
        ir_fail(module, SMELT_UNSUPPORTED, inst, "%s on a generic pointer whose space varies is not supported",
                grammar_op_name(inst->op));
    }
}

// Generic pointers keep their types, which say what they point to, until all functions are done.
static void tag_function(Tagger *tagger) {
    Module *module = tagger->module;
    FOR_EACH_INST(parameter, module, tagger->function->parameters) {
        if (!is_generic(module, parameter->id) || !is_passed_by_value(module, parameter)) continue;
        ir_fail(module, SMELT_UNSUPPORTED, parameter, "a ByVal parameter that is a generic pointer is not supported");
    }
    FOR_EACH_INST_IN(inst, module, tagger->function) {
        Id value = compute(tagger, inst);
        if (value) ir_rewrite(module, inst, OpCopyObject, WORDS(value));
        else if (generic_access(module, inst)) VEC_PUSH(tagger->optimizer->arena, &tagger->accesses, inst);
        else check_takes_integer(module, inst);
    }
    while (tagger->accesses.count)
        switch_on_space(tagger, VEC_POP(&tagger->accesses)); // last first, to cut each block once
}

static bool check_globals(const Optimizer *optimizer) {
    const Module *module = optimizer->module;
    bool has_any = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op == OpTypePointer && type_is_generic(module, inst->id)) {
            if (optimizer->c_layout->pointer_size != 8)
                ir_fail(module, SMELT_UNSUPPORTED, inst, "a generic pointer whose space varies needs 64-bit addresses");
            has_any = true;
        }
        if (type_is_generic(module, inst->type) && inst->op != OpConstantNull && inst->op != OpUndef) {
            ir_fail(module, SMELT_UNSUPPORTED, inst, "a constant that is a generic pointer is not supported");
        }
    }
    return has_any;
}

static bool is_about_pointers(const Inst *note, const void *unused) {
    (void)unused;
    return annotation_is(note, DecorationFuncParamAttr) || annotation_is(note, DecorationAlignment) ||
           annotation_is(note, DecorationMaxByteOffset) || annotation_is(note, DecorationRestrict) ||
           annotation_is(note, DecorationVolatile);
}

bool tag_generic_pointers(Optimizer *optimizer) {
    Module *module = optimizer->module;
    if (!optimizer->has_generic_pointers || !check_globals(optimizer)) return false;
    Tagger tagger = {.optimizer = optimizer, .module = module, .word = type_int(module, 64, false)};
    if (!ir_has_capability(module, CapabilityInt64)) {
        ir_insert_global(module, SectionCapabilities, 0, ir_new(module, OpCapability, 0, WORDS(CapabilityInt64)));
    }
    ir_unlink(module, ir_get(module, tagger.word));
    ir_insert_global(module, SectionGlobals, module->sections[SectionGlobals].first, ir_get(module, tagger.word));
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints])
        *map_at(optimizer->arena, &tagger.is_kernel, entry->operands[ENTRY_FUNCTION]) = true;
    FOR_EACH_FUNCTION(function, module) {
        tagger.function = function;
        tag_function(&tagger);
    }
    flow_changed(optimizer);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op == OpTypeForwardPointer && inst->operands[1] == StorageClassGeneric) ir_remove(module, inst);
        else if (inst->op == OpTypePointer && type_is_generic(module, inst->id)) ir_replace(module, inst, tagger.word);
    }
    ir_resolve_module(module);
    for (Id id = 1; id < module->id_count; id++) {
        Inst *inst = ir_get(module, id);
        if (inst->type == tagger.word && inst->parent && inst->annotations)
            inst->annotations = ir_filter_annotations(module, inst->annotations, is_about_pointers, NULL);
    }
    optimizer->has_generic_pointers = false;
    FOR_EACH_FUNCTION(function, module) place_sampled_images(optimizer, function);
    fold_spec_constants(optimizer); // function types may have become alike
    return true;
}
