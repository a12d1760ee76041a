// printf adds a record to a buffer, for the host to decode: see records.h. A format that is known here is listed in
// the reflection, and the record has its number. Any other goes into the record itself.
#include "msl/kernel/kernel.h"
#include "msl/kernel/records.h"
#include "opt/effects.h"

enum { MOST_ITEMS = 200 }; // each item nests a template deeper

// NULL unless the pointer is to the start of a constant string of ASCII, which any host can keep.
static const char *find_text(Msl *msl, Id pointer) {
    Module *module = msl->module;
    const Inst *inst = ir_get(module, pointer);
    uint64_t bits;
    for (; inst->op == OpBitcast || inst_is_chain(inst) || inst_is_pointer_chain(inst);
         inst = ir_operand(module, inst, CHAIN_BASE)) {
        for (uint32_t i = CHAIN_INDEXES; i < inst->count; i++) {
            if (!constant_value(module, inst->operands[i], &bits) || bits) return NULL;
        }
    }
    if (inst->op != OpVariable || inst->count <= VARIABLE_INITIALIZER) return NULL;
    const Inst *bytes = ir_operand(module, inst, VARIABLE_INITIALIZER);
    Text text = {.arena = msl->arena};
    for (uint32_t i = 0; bytes->op == OpConstantComposite && i < bytes->count; i++) {
        Id byte = bytes->operands[i];
        if (!constant_value(module, byte, &bits) || type_width(module, ir_type_id(module, byte)) != 8 ||
            bits > INT8_MAX)
            break;
        if (!bits) return text_string(&text);
        text_char(&text, (char)bits);
    }
    return NULL;
}

static Id number_format(Msl *msl, const char *format) {
    Arena *kept = msl->module->job->kept;
    uint32_t hash = hash_bytes(format, strlen(format));
    Probe probe = table_probe(&msl->format_places, hash);
    for (uint32_t place; (place = probe_next(&probe));) {
        if (strcmp(msl->formats.data[place - 1], format) == 0) return constant_uint32(msl->module, place - 1);
    }
    VEC_PUSH(kept, &msl->formats, arena_string(kept, format, strlen(format)));
    table_insert(msl->arena, &msl->format_places, hash, msl->formats.count);
    return constant_uint32(msl->module, msl->formats.count - 1);
}

static Id build_text(Builder *builder, Id pointer) {
    Module *module = builder->module;
    return BUILD(builder, OpBitcast, type_pointer(module, StorageClassUniformConstant, type_int(module, 8, false)),
                 pointer);
}

// A scalar as one of the kinds of item.
static Id build_item(Msl *msl, Builder *builder, const Inst *call, Id value, bool wants_text) {
    Module *module = msl->module;
    Id type = ir_type_id(module, value), wide = type_int(module, 64, false);
    uint32_t width = type_width(module, type);
    if (is_pointer(module, value)) {
        if (wants_text && storage_of(module, value) == StorageClassUniformConstant) return build_text(builder, value);
        return BUILD(builder, OpConvertPtrToU, wide, value);
    }
    if (!width) refuse(msl, call, "printf takes only numbers, vectors of them and pointers");
    if (type_is_integer(module, type))
        return width < 32 ? BUILD(builder, OpUConvert, type_uint32(module), value) : value;
    if (width == 64) return BUILD(builder, OpBitcast, wide, value);
    return width == 32 ? value : BUILD(builder, OpFConvert, type_float(module, 32), value);
}

// As next_specifier, but past each %%. `format` may be NULL.
static const char *skip_to_value(const char *format, Specifier *specifier) {
    while (format) {
        format = next_specifier(format, specifier);
        if (specifier->letter != '%') break;
    }
    return format;
}

void expand_printf(Msl *msl, Inst *call) {
    Module *module = msl->module;
    Builder builder = builder_before(module, call);
    const char *format = find_text(msl, call->operands[PRINTF_FORMAT]), *rest = format;
    if (storage_of(module, call->operands[PRINTF_FORMAT]) != StorageClassUniformConstant)
        refuse(msl, call, "the format of printf must be in constant memory");
    Ids operands = {0};
    for (uint32_t i = 0; i < PRINTF_FORMAT; i++) VEC_PUSH(msl->arena, &operands, call->operands[i]);
    VEC_PUSH(msl->arena, &operands,
             format ? number_format(msl, format) : build_text(&builder, call->operands[PRINTF_FORMAT]));
    for (uint32_t i = PRINTF_VALUES; i < call->count; i++) {
        Specifier specifier = {.letter = format ? '\0' : 's'}; // an unknown format may print any pointer as text
        rest = skip_to_value(rest, &specifier);
        Id value = call->operands[i];
        uint32_t count = type_components(module, ir_type_id(module, value));
        for (uint32_t j = 0; j < count && operands.count <= MOST_ITEMS; j++) {
            Id scalar = count > 1 ? build_extract(&builder, value, j) : value;
            VEC_PUSH(msl->arena, &operands, build_item(msl, &builder, call, scalar, specifier.letter == 's'));
        }
    }
    if (operands.count > MOST_ITEMS) refuse(msl, call, "one printf takes fewer than %d numbers in Metal", MOST_ITEMS);
    ir_rewrite(module, call, OpExtInst, operands.data, operands.count);
}

void lower_printf(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    if (!msl->printf_buffer)
        msl->printf_buffer = new_global(msl, StorageClassStorageBuffer, type_uint32(module), "printed");
    inst->operands[EXT_NUMBER] = msl->printf_buffer; // which so comes just before the items
    become_form(msl, inst, rule->form, &inst->operands[EXT_NUMBER], inst->count - EXT_NUMBER);
}
