// Debug printf, as Metal's logging. It has no meaning to the shader, so before MSL 3.2 it is dropped with a warning.
#include "ir/report.h"
#include "msl/raise/rules.h"

typedef struct Message {
    Msl *msl;
    Builder builder;
    Text form;
    Ids values;
} Message;

// Escapes all that could end the string, or be taken for a hole of the form.
static void add_character(Text *text, char character) {
    uint8_t byte = (uint8_t)character;
    if (byte == '\n') text_add(text, "\\n");
    else if (byte < ' ' || byte > '~' || strchr("\"\\$@?", byte)) text_format(text, "\\%03o", byte);
    else text_char(text, character);
}

// Writes a conversion that suits each component's type, with the flags and precision that were asked for. Returns
// what follows the conversion in the format.
static const char *add_conversion(Message *message, const char *format, Id value) {
    Module *module = message->msl->module;
    size_t flags = strspn(format, "-+ #0123456789.");
    const char *letter = format + flags + strspn(format + flags, "v234hl");
    Id type = ir_type_id(module, value);
    bool is_float = type_is_float(module, type), is_long = type_width(module, type) == 64;
    bool suits = *letter && strchr(is_float ? "aAeEfFgG" : "diouxX", *letter);
    char conversion = suits ? *letter : is_float ? 'f' : 'd';
    Id wide =
        is_float ? type_float(module, 32) : type_int(module, is_long ? 64 : 32, conversion == 'd' || conversion == 'i');
    for (uint32_t i = 0; i < type_components(module, type); i++) {
        text_format(&message->form, "%s%%%.*s%s%c", i ? ", " : "", (int)flags, format, is_long ? "l" : "", conversion);
        Id component =
            build_convert(&message->builder, wide, build_swizzle(message->msl, &message->builder, value, i, 1));
        VEC_PUSH(message->msl->arena, &message->values, component);
    }
    if (!*letter) return letter;
    return letter + (letter[0] == 'u' && letter[1] == 'l' ? 2 : 1);
}

static bool is_printable(const Module *module, Id value) {
    return type_width(module, ir_type_id(module, value)) ||
           type_scalar(module, ir_type_id(module, value))->op == OpTypeBool;
}

void lower_debug_printf(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    if (!has_feature(msl, FeatureLogging) || inst->count <= PRINTF_FORMAT ||
        ir_operand(module, inst, PRINTF_FORMAT)->op != OpString) {
        smelt_diagnostic where = ir_where(module, inst);
        where.severity = SMELT_WARNING;
        if (!msl->has_dropped_printf)
            job_report(module->job, SMELT_OK, where, "debug printf is dropped: it needs --msl-version 3.2");
        msl->has_dropped_printf = true;
        ir_remove(module, inst);
        return;
    }
    Message message = {msl, builder_before(module, inst), {.arena = msl->arena}};
    text_add(&message.form, "os_log_default.log(\"");
    uint32_t next = PRINTF_VALUES;
    for (const char *format = inst_string(ir_operand(module, inst, PRINTF_FORMAT), 0); *format;) {
        char character = *format++;
        if (character != '%') {
            add_character(&message.form, character);
        } else if (*format != '%' && next < inst->count && is_printable(module, inst->operands[next])) {
            format = add_conversion(&message, format, inst->operands[next++]);
        } else {
            text_add(&message.form, "%%");
            format += *format == '%';
        }
    }
    text_add(&message.form, message.values.count ? "\", $...)" : "\")");
    become_form(msl, inst, (Form){text_string(&message.form), .flags = FORM_WRITES}, message.values.data,
                message.values.count);
    msl->has_logging = true;
}
