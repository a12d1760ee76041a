#include "msl/print/printer.h"

static Record *record_of(const Printer *printer, Id type) {
    return &printer->records.data[map_get(&printer->record_places, type) - 1];
}

static const char *name_struct(Printer *printer, const Inst *type) {
    Msl *msl = printer->msl;
    const Shape *shape = shape_of(msl, type);
    const char *wish = !shape                                                   ? wished_name(printer, type->id)
                       : shape->order && has_option(msl, SMELT_MSL_STRIP_NAMES) ? NULL
                                                                                : shape->spelling;
    VEC_PUSH(msl->arena, &printer->structs, type->id);
    VEC_PUSH(msl->arena, &printer->records, (Record){0});
    *map_at(msl->arena, &printer->record_places, type->id) = printer->records.count;
    return claim_name(&msl->names, wish, "Struct", PROGRAM_SCOPE);
}

static void print_element(Printer *printer, Text *text, const Inst *array) {
    const Shape *shape = shape_of(printer->msl, array);
    bool is_wrapped = shape && (shape->stride || shape->is_descriptors);
    if (is_wrapped) {
        use_helper(printer->msl, shape->stride ? HelperStrided : HelperDescriptor);
        text_add(text, shape->stride ? "smelt_strided<" : "smelt_descriptor<");
    }
    text_add(text, spell_type(printer, array->operands[TYPE_ELEMENT]));
    if (is_wrapped && shape->stride) {
        text_add(text, ", ");
        text_unsigned(text, shape->stride);
    }
    if (is_wrapped) text_char(text, '>');
}

void print_in_space(Printer *printer, Text *text, Id pointee, StorageClass storage, const char *declarator) {
    const char *spelling = spell_type(printer, pointee);
    bool is_pointer = ir_op(printer->module, pointee) == OpTypePointer; // whose own space comes first
    text_add(text, is_pointer ? spelling : address_space(storage));
    text_char(text, ' ');
    text_add(text, is_pointer ? address_space(storage) : spelling);
    text_add(text, declarator);
}

void print_alignment(const Printer *printer, Text *text, Id id) {
    const uint32_t *alignment =
        has_kernels(printer->msl) ? ir_decoration(printer->module, id, DecorationAlignment) : NULL;
    if (alignment) text_format(text, "alignas(%u) ", *alignment);
}

static void note_pointee(Printer *printer, const Inst *type) {
    while (is_array(type)) type = ir_operand(printer->module, type, TYPE_ELEMENT);
    if (type->op == OpTypeStruct && printer->msl->has_pointer_values)
        record_of(printer, type->id)->is_pointed_to = true;
}

static void print_type(Printer *printer, Text *text, const Inst *type) {
    const Module *module = printer->module;
    const Shape *shape = shape_of(printer->msl, type);
    switch (type->op) {
    case OpTypeVector:
        if (shape) text_add(text, "packed_");
        text_add(text, scalar_name(module, type->id));
        text_unsigned(text, type->operands[TYPE_LENGTH]);
        break;
    case OpTypeMatrix:
        text_add(text, scalar_name(module, type->operands[TYPE_ELEMENT]));
        text_unsigned(text, type->operands[TYPE_LENGTH]);
        text_char(text, 'x');
        text_unsigned(text, type_components(module, type->operands[TYPE_ELEMENT]));
        break;
    case OpTypeArray:
    case OpTypeRuntimeArray:
        if (shape && shape->is_descriptors) {
            text_add(text, "const device ");
            print_element(printer, text, type);
            text_char(text, '*');
            break;
        }
        text_add(text, "array<");
        print_element(printer, text, type);
        text_add(text, ", ");
        text_unsigned(text, MAX(type_part_count(module, type->id), 1));
        text_char(text, '>');
        break;
    case OpTypePointer:
        if (shape && shape->is_const) text_add(text, "const ");
        print_in_space(printer, text, type->operands[POINTER_POINTEE], type->operands[POINTER_STORAGE], "*");
        note_pointee(printer, ir_operand(module, type, POINTER_POINTEE));
        break;
    default:
        JOB_ASSERT(module->job, type->op == OpTypeCooperativeMatrixKHR);
        text_format(text, "simdgroup_%s8x8", scalar_name(module, type->operands[TYPE_ELEMENT]));
    }
}

static const char *make_spelling(Printer *printer, const Inst *type) {
    switch (type->op) {
    case OpTypeVoid:
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat: return scalar_name(printer->module, type->id);
    case OpTypeSampler: return "sampler";
    case OpMslTypeSpelled: return shape_of(printer->msl, type)->spelling;
    case OpTypeStruct: return name_struct(printer, type);
    default: {
        Text text = {.arena = printer->msl->arena};
        print_type(printer, &text, type);
        return text_string(&text);
    }
    }
}

const char *spell_type(Printer *printer, Id type) {
    if (!printer->spellings[type]) printer->spellings[type] = make_spelling(printer, ir_get(printer->module, type));
    return printer->spellings[type];
}

// ---- Structs ----

static const char **name_members(Printer *printer, const Inst *type) {
    Msl *msl = printer->msl;
    const Shape *shape = shape_of(msl, type);
    const Traits *traits = shape ? NULL : member_traits(msl->arena, printer->module, type);
    const char **names = NEW_UNSET(msl->arena, const char *, type->count);
    for (uint32_t i = 0; i < type->count; i++) spell_type(printer, type->operands[i]); // so that no member hides one
    for (uint32_t i = 0; i < type->count; i++) {
        const char *wish = has_option(msl, SMELT_MSL_STRIP_NAMES) ? NULL
                           : shape                                ? shape->fields[i].name
                                                                  : traits[i].name;
        names[i] = claim_name(&printer->member_names, wish, NULL, type->id);
        if (names[i]) continue;
        Text text = {.arena = msl->arena};
        text_add(&text, "_m");
        text_unsigned(&text, i);
        names[i] = claim_name(&printer->member_names, text_string(&text), NULL, type->id);
    }
    return names;
}

const char *member_name(Printer *printer, const Inst *type, uint32_t member) {
    spell_type(printer, type->id);
    const char **names = record_of(printer, type->id)->members;
    if (!names) {
        names = name_members(printer, type);
        record_of(printer, type->id)->members = names;
    }
    return names[member];
}

static void print_member(Printer *printer, const Inst *type, uint32_t member, const Field *field) {
    Text *text = &printer->types;
    const Inst *part = ir_operand(printer->module, type, member);
    bool is_c_array = part->op == OpTypeRuntimeArray || field->is_c_array;
    if (field->padding) {
        text_add(text, "    char _pad");
        text_unsigned(text, member);
        text_char(text, '[');
        text_unsigned(text, field->padding);
        text_add(text, "];\n");
    }
    text_add(text, "    ");
    if (is_c_array) print_element(printer, text, part);
    else text_add(text, spell_type(printer, part->id));
    text_char(text, ' ');
    text_add(text, member_name(printer, type, member));
    if (field->attribute) {
        text_add(text, " [[");
        text_add(text, field->attribute);
        text_add(text, is_c_array ? "]] " : "]]");
    }
    if (is_c_array) {
        text_char(text, '[');
        text_unsigned(text, MAX(type_part_count(printer->module, part->id), 1));
        text_char(text, ']');
    }
    text_add(text, ";\n");
}

static void define(Printer *printer, const Inst *type) {
    static const Field plain = {0};
    while (is_array(type)) type = ir_operand(printer->module, type, TYPE_ELEMENT);
    if (type->op == OpTypePointer && shape_of(printer->msl, type))
        type = ir_operand(printer->module, type, POINTER_POINTEE);
    if (type->op != OpTypeStruct) return;
    const char *name = spell_type(printer, type->id);
    if (record_of(printer, type->id)->is_defined) return;
    record_of(printer, type->id)->is_defined = true;
    for (uint32_t i = 0; i < type->count; i++) define(printer, ir_operand(printer->module, type, i));

    const Shape *shape = shape_of(printer->msl, type);
    text_add(&printer->types, "struct ");
    text_add(&printer->types, name);
    text_add(&printer->types, " {\n");
    for (uint32_t place = 0; place < type->count; place++) {
        uint32_t member = shape && shape->order ? shape->order[place] : place;
        const Field *field = shape ? &shape->fields[member] : &plain;
        if (!field->is_overlaid) print_member(printer, type, member, field);
    }
    text_add(&printer->types, "};\n\n");
}

void define_structs(Printer *printer) {
    for (uint32_t i = 0; i < printer->structs.count; i++)
        define(printer, ir_get(printer->module, printer->structs.data[i]));
}
