#include "msl/dialect.h"

void become_form(Msl *msl, Inst *inst, Form form, const Id *operands, uint32_t count) {
    if (form.helper) use_helper(msl, form.helper);
    ir_allocate_operands(msl->module, inst, FORM_ARGUMENTS + count);
    uint8_t *kinds = inst_kinds(inst);
    inst->op = OpMslForm;
    inst->ext_set = ExtSetNone;
    inst->operands[FORM_PLACE] = msl->forms.count;
    kinds[FORM_PLACE] = KindLiteralInteger;
    inst->id_mask &= ~(1U << FORM_PLACE);
    for (uint32_t i = 0; i < count; i++) {
        inst->operands[FORM_ARGUMENTS + i] = operands[i];
        kinds[FORM_ARGUMENTS + i] = KindIdRef;
    }
    VEC_PUSH(msl->arena, &msl->forms, form);
}

Inst *new_form(Msl *msl, Form form, Id type, const Id *operands, uint32_t count) {
    Inst *inst = ir_new_unset(msl->module, OpMslForm, type, 0);
    become_form(msl, inst, form, operands, count);
    return inst;
}

Id build_form(Msl *msl, Builder *builder, Form form, Id type, const Id *operands, uint32_t count) {
    Inst *inst = new_form(msl, form, type, operands, count);
    ir_insert(msl->module, builder->block, builder->before, inst);
    return inst->id;
}

void become_form_as(Msl *msl, Inst *inst, Id type, Form form, const Id *operands, uint32_t count) {
    if (type == inst->type) {
        become_form(msl, inst, form, operands, count);
        return;
    }
    Builder builder = builder_before(msl->module, inst);
    ir_rewrite(msl->module, inst, OpMslConvert, WORDS(build_form(msl, &builder, form, type, operands, count)));
}

void become_value(Msl *msl, Inst *inst, Id value) {
    Module *module = msl->module;
    if (ir_type_id(module, value) == inst->type) become_form(msl, inst, (Form){"$", .flags = FORM_CHEAP}, WORDS(value));
    else ir_rewrite(module, inst, OpMslConvert, WORDS(value));
}

Builder builder_for_use(Module *module, const Inst *user, const Id *use) {
    return user->op == OpPhi ? builder_at_end(module, ir_block(module, use[PHI_BLOCK])) : builder_before(module, user);
}

Id build_built_in(Msl *msl, Builder *builder, BuiltIn built_in, uint32_t count) {
    Id type = type_vector(msl->module, type_uint32(msl->module), count);
    return build_load(builder, built_in_variable(msl, built_in, type));
}

Id build_convert(Builder *builder, Id type, Id value) {
    Module *module = builder->module;
    const Inst *inst = ir_get(module, value);
    if (inst->type == type) return value;
    if (type_is_integer(module, type) && type_is_integer(module, inst->type)) {
        uint32_t width = type_width(module, inst->type);
        uint64_t bits;
        if (constant_value(module, value, &bits)) {
            return constant_splat(module, type,
                                  is_signed(module, inst->type) ? (uint64_t)sign_extend(bits, width) : bits);
        }
        bool undoes = inst->op == OpMslConvert && !inst->annotations && width == type_width(module, type);
        if (undoes && ir_type_id(module, inst->operands[0]) == type) return inst->operands[0];
        if (inst->op == OpConstantComposite && inst->count <= 4) {
            Id parts[4], scalar = type_scalar(module, type)->id;
            uint32_t count = 0;
            while (count < inst->count && constant_value(module, inst->operands[count], &bits)) {
                parts[count] = build_convert(builder, scalar, inst->operands[count]);
                count++;
            }
            if (count == inst->count) return ir_intern(module, OpConstantComposite, type, parts, count);
        }
    }
    return BUILD(builder, OpMslConvert, type, value);
}

Id build_signed(Builder *builder, Id value, bool is_signed) {
    Module *module = builder->module;
    return build_convert(builder, type_with_sign(module, ir_type_id(module, value), is_signed), value);
}

Id build_swizzle(Msl *msl, Builder *builder, Id value, uint32_t first, uint32_t count) {
    static const char *const texts[3][4] = {{"", "", "$.xy", "$.xyz"}, {"", "", "$.yz", "$.yzw"}, {"", "", "$.zw"}};
    Module *module = msl->module;
    const Inst *whole = ir_get(module, value);
    uint32_t components = type_components(module, whole->type);
    if (count == components) return value;
    if (count == 1) {
        bool is_listed = whole->op == OpConstantComposite || whole->op == OpCompositeConstruct;
        return is_listed && whole->count == components ? whole->operands[first] : build_extract(builder, value, first);
    }
    Id type = type_vector(module, type_scalar(module, whole->type)->id, count);
    return build_form(msl, builder, (Form){texts[first][count], .flags = FORM_CHEAP}, type, WORDS(value));
}

Id build_step(Builder *builder, Id pointer, Id index) {
    Module *module = builder->module;
    uint64_t member = 0;
    constant_value(module, index, &member);
    Id part = type_part(module, pointee_of(module, pointer), (uint32_t)member);
    return BUILD(builder, OpAccessChain, type_pointer(module, storage_of(module, pointer), part), pointer, index);
}

Id build_member(Builder *builder, Id pointer, uint32_t index) {
    return build_step(builder, pointer, constant_uint32(builder->module, index));
}

Id last_container(const Module *module, const Inst *chain) {
    Id type = pointee_of(module, chain->operands[CHAIN_BASE]);
    for (uint32_t i = CHAIN_INDEXES; i + 1 < chain->count; i++) {
        uint64_t member = 0;
        constant_value(module, chain->operands[i], &member);
        type = type_part(module, type, (uint32_t)member);
    }
    return type;
}

Id build_pointer_cast(Msl *msl, Builder *builder, Id pointer, Id pointee) {
    Id type = type_pointer(msl->module, storage_of(msl->module, pointer), pointee);
    return build_form(msl, builder, (Form){"(@)$", Unary, FORM_CHEAP}, type, WORDS(pointer));
}

Id build_pointer_offset(Msl *msl, Builder *builder, Id pointer, Id bytes, Id pointee) {
    Id start = build_pointer_cast(msl, builder, pointer, type_int(msl->module, 8, true));
    Form sum = {"$ + $", Sum, FORM_CHEAP};
    Id moved = build_form(msl, builder, sum, ir_type_id(msl->module, start), WORDS(start, bytes));
    return build_pointer_cast(msl, builder, moved, pointee);
}

// ---- Loops ----

Block *append_block(Module *module, Block *after) {
    Block *block = ir_new_block(module);
    ir_insert_block(module, after->function, after, block);
    return block;
}

CountedLoop begin_loop(Msl *msl, Builder *builder, Id first, Id end, Id stride) {
    Module *module = msl->module;
    Block *before = builder->block, *header = append_block(module, before), *body = append_block(module, header);
    Block *step = append_block(module, body), *merge = append_block(module, step);
    Id uint = type_uint32(module);
    BUILD(builder, OpBranch, 0, header->id);

    builder->block = header;
    Id index = BUILD(builder, OpPhi, uint, first, before->id, 0, step->id);
    Id goes_on = BUILD_OPERATOR(msl, builder, "$ < $", Relation, type_bool(module), index, end);
    BUILD(builder, OpLoopMerge, 0, merge->id, step->id, 0);
    BUILD(builder, OpBranchConditional, 0, goes_on, body->id, merge->id);
    ir_set_name(module, index, NO_MEMBER, "i");

    builder->block = step;
    *phi_value_from(ir_get(module, index), step->id) =
        build_form(msl, builder, (Form){"$ + $", Sum, FORM_COMPOUND}, uint, WORDS(index, stride));
    BUILD(builder, OpBranch, 0, header->id);
    builder->block = body;
    return (CountedLoop){index, header};
}

void end_loop(Msl *msl, Builder *builder, CountedLoop loop) {
    const Inst *merge = ir_merge(msl->module, loop.header);
    BUILD(builder, OpBranch, 0, merge->operands[LOOP_CONTINUE]);
    builder->block = ir_block(msl->module, merge->operands[MERGE_BLOCK]);
}

// ---- Types ----

Id new_shaped_type(Msl *msl, uint32_t op, const uint32_t *operands, uint32_t count, Shape shape) {
    Inst *type = ir_new(msl->module, op, 0, operands, count);
    type->scratch = msl->shapes.count;
    VEC_PUSH(msl->arena, &msl->shapes, arena_copy(msl->arena, &shape, sizeof shape));
    return type->id;
}

Id spelled_type(Msl *msl, const char *spelling) {
    return new_shaped_type(msl, OpMslTypeSpelled, NULL, 0, (Shape){.spelling = spelling});
}

const char *scalar_name(const Module *module, Id type) {
    static const char *const integers[2][4] = {{"uchar", "ushort", "uint", "ulong"}, {"char", "short", "int", "long"}};
    const Inst *scalar = type_scalar(module, type);
    uint32_t width = type_width(module, type);
    switch (scalar->op) {
    case OpTypeInt: return integers[is_signed(module, type)][width == 64 ? 3 : width / 16];
    case OpTypeFloat: return scalar->count > FLOAT_ENCODING ? "bfloat" : width == 16 ? "half" : "float";
    case OpTypeBool: return "bool";
    default: return "void";
    }
}

const char *address_space(StorageClass storage) {
    switch (storage) {
    case StorageClassUniform:
    case StorageClassPushConstant: return "constant";
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer: return "device";
    case StorageClassWorkgroup: return "threadgroup";
    default: return "thread";
    }
}

Id type_with_sign(Module *module, Id type, bool wants_sign) {
    if (!type_is_integer(module, type) || is_signed(module, type) == wants_sign) return type;
    return type_like(module, type, type_int(module, type_width(module, type), wants_sign));
}
