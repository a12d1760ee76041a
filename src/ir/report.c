#include "ir/report.h"

#include "binary/decode.h"
#include "binary/stream.h"
#include "ir/annotations.h"
#include "ir/debug.h"
#include "ir/types.h"

// A message stays readable whatever the module holds.
enum { MOST_TYPE_DEPTH = 4, MOST_OPERANDS = 24, MOST_STRING_BYTES = 80 };

static void write_string(Text *text, const char *string) {
    size_t length = 0;
    for (; string[length] && length < MOST_STRING_BYTES; length++) {
        uint8_t byte = (uint8_t)string[length];
        if (byte < ' ' || byte == 0x7f) text_format(text, "\\x%02x", byte);
        else text_char(text, (char)byte);
    }
    if (string[length]) text_add(text, "...");
}

static void write_number(Text *text, const Inst *type, const uint32_t *words) {
    uint32_t width = type->operands[NUMBER_WIDTH];
    uint64_t bits = number_bits(words, width);
    if (type->op == OpTypeFloat && width == 32) text_format(text, "%g", (double)(SingleBits){.bits = words[0]}.value);
    else if (type->op == OpTypeFloat) text_format(text, "0x%llx", (unsigned long long)bits);
    else if (type->operands[INT_SIGNEDNESS]) text_signed(text, sign_extend(bits, MIN(width, 64)));
    else text_unsigned(text, bits);
}

static void write_scalar_type(Text *text, const Inst *type) {
    uint32_t width = type->operands[NUMBER_WIDTH];
    text_add(text, type->op == OpTypeFloat ? "float" : type->operands[INT_SIGNEDNESS] ? "int" : "uint");
    if (width != 32) text_unsigned(text, width);
}

static void write_name(Text *text, const Module *module, Id id, uint32_t depth);

static bool spell_out(Text *text, const Module *module, const Inst *inst, uint32_t depth) {
    switch (inst->op) {
    case OpTypeVoid: text_add(text, "void"); break;
    case OpTypeBool: text_add(text, "bool"); break;
    case OpConstantTrue: text_add(text, "true"); break;
    case OpConstantFalse: text_add(text, "false"); break;
    case OpTypeInt:
    case OpTypeFloat: write_scalar_type(text, inst); break;
    case OpTypeVector:
    case OpTypeMatrix:
        text_format(text, "%s%u", inst->op == OpTypeVector ? "v" : "mat", inst->operands[TYPE_LENGTH]);
        write_name(text, module, inst->operands[TYPE_ELEMENT], depth);
        break;
    case OpTypePointer:
        text_format(text, "_ptr_%s_", grammar_enumerant_name(KindStorageClass, inst->operands[POINTER_STORAGE]));
        write_name(text, module, inst->operands[POINTER_POINTEE], depth);
        break;
    case OpTypeArray:
    case OpTypeRuntimeArray:
        text_add(text, inst->op == OpTypeArray ? "_arr_" : "_runtimearr_");
        write_name(text, module, inst->operands[TYPE_ELEMENT], depth);
        if (inst->op == OpTypeRuntimeArray) break;
        text_char(text, '_');
        write_name(text, module, inst->operands[TYPE_LENGTH], depth);
        break;
    case OpConstant:
        write_name(text, module, inst->type, depth);
        text_char(text, '_');
        write_number(text, ir_get(module, inst->type), inst->operands);
        break;
    default: return false;
    }
    return true;
}

// What the input calls it; 0 if Smelt made it.
static uint32_t input_number(const Module *module, const Inst *inst) {
    if (inst->op == OpUndefined) return inst->scratch;
    return inst->id && inst->id < module->loaded_count ? module->origins[inst->id].number : 0;
}

static void write_name(Text *text, const Module *module, Id id, uint32_t depth) {
    const Inst *inst = ir_get(module, ir_resolve(module, id));
    const char *name = source_map_name(module->source_map, input_number(module, inst));
    if (!name) name = ir_name(module, inst->id);
    if (name && *name) {
        write_string(text, name);
    } else if (depth < MOST_TYPE_DEPTH && spell_out(text, module, inst, depth + 1)) {
        return;
    } else if (inst->op == OpUndefined || input_number(module, inst)) {
        if (inst->op == OpTypeStruct) text_add(text, "_struct_");
        text_unsigned(text, input_number(module, inst));
    } else {
        text_format(text, "new%u", inst->id);
    }
}

static void write_id(Text *text, const Module *module, Id id) {
    text_char(text, '%');
    write_name(text, module, id, 0);
}

const char *ir_describe_id(const Module *module, Id id) {
    Text text = {.arena = module->arena};
    write_id(&text, module, id);
    return text_string(&text);
}

static void write_mask(Text *text, OperandKind kind, uint32_t mask) {
    if (!mask) text_add(text, "None");
    for (uint32_t bits = mask; bits; bits &= bits - 1) {
        text_format(text, "%s%s", bits == mask ? "" : "|", grammar_enumerant_name(kind, bits & (0 - bits)));
    }
}

// Returns how many words the operand takes.
static uint32_t write_operand(Text *text, const Module *module, const Inst *inst, uint32_t index) {
    OperandKind kind = inst_kinds(inst)[index];
    uint32_t word = inst->operands[index];
    const OpInfo *extended = kind == KindLiteralExtInstInteger ? grammar_ext_op(inst->ext_set, word) : NULL;
    if (kind == KindLiteralString) {
        text_char(text, '"');
        write_string(text, inst_string(inst, index));
        text_char(text, '"');
        return string_words(inst_string(inst, index));
    }
    if (kind == KindLiteralContextDependentNumber && inst->op != OpSwitch) {
        write_number(text, ir_get(module, inst->type), inst->operands);
        return inst->count;
    }
    if (kind_is_id(kind)) write_id(text, module, word);
    else if (extended) text_add(text, extended->name);
    else if (kind == KindLiteralSpecConstantOpInteger) text_add(text, grammar_op_name(word) + strlen("Op"));
    else if (grammar_kinds[kind].category == CategoryEnum) text_add(text, grammar_enumerant_name(kind, word));
    else if (grammar_kinds[kind].category == CategoryMask) write_mask(text, kind, word);
    else text_unsigned(text, word);
    return 1;
}

// The instruction as one line of assembly, with the module's names.
static const char *describe_instruction(const Module *module, const Inst *inst) {
    Text text = {.arena = module->arena};
    const OpInfo *info = grammar_op(inst->op);
    if (info ? info->has_result : inst->type != 0) {
        write_id(&text, module, inst->id);
        text_add(&text, " = ");
    }
    if (info) text_add(&text, info->name);
    else text_format(&text, "OpInternal%u", inst->op - OpRemoved);
    if (inst->type) {
        text_char(&text, ' ');
        write_id(&text, module, inst->type);
    }
    for (uint32_t index = 0, shown = 0; index < inst->count; shown++) {
        text_add(&text, shown == MOST_OPERANDS ? " ..." : " ");
        if (shown == MOST_OPERANDS) break;
        index += write_operand(&text, module, inst, index);
    }
    return text_string(&text);
}

// The first number or vector of this type that has a line; or else the type.
static const Inst *first_value_of(const Module *module, const Inst *number) {
    for (Id id = number->id + 1; id < module->loaded_count; id++) {
        const Inst *value = ir_get(module, id);
        if (!value->location) continue;
        const Inst *type = ir_get(module, value->type);
        if ((type->op == OpTypeVector ? type->operands[TYPE_ELEMENT] : value->type) == number->id) return value;
    }
    return number;
}

// A decoration, an entry point or an execution mode can have no line, and borrows that of what it is about.
static const Inst *bearer_of_line(const Module *module, const Inst *inst) {
    if ((inst->op == OpTypeFloat || inst->op == OpTypeInt) && !inst->location) return first_value_of(module, inst);
    const OpInfo *info = grammar_op(inst->op);
    if (!info || (info->op_class != ClassAnnotation && info->op_class != ClassModeSetting)) return inst;
    FOR_EACH_USE(subject, inst) return ir_get(module, *subject);
    return inst;
}

smelt_diagnostic ir_where(const Module *module, const Inst *inst) {
    if (!inst) return (smelt_diagnostic){0};
    SourcePosition position = ir_source_position(module, bearer_of_line(module, inst));
    if (!position.file && module->source_map && inst->id && inst->id < module->loaded_count) {
        position.line = module->source_map->lines.data[module->origins[inst->id].offset];
    }
    return (smelt_diagnostic){.file = position.file,
                              .line = position.line,
                              .column = position.column,
                              .instruction_index = inst->id < module->loaded_count ? inst->id : 0,
                              .instruction = describe_instruction(module, inst)};
}

void ir_error(const Module *module, smelt_status status, const Inst *inst, const char *format, ...) {
    smelt_diagnostic where = ir_where(module, inst);
    va_list arguments;
    va_start(arguments, format);
    job_vreport(module->job, status, where, format, arguments);
    va_end(arguments);
}

void ir_fail(const Module *module, smelt_status status, const Inst *inst, const char *format, ...) {
    smelt_diagnostic where = ir_where(module, inst);
    va_list arguments;
    va_start(arguments, format);
    job_vreport(module->job, status, where, format, arguments);
    va_end(arguments);
    job_unwind(module->job, status, NULL);
}
