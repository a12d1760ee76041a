// Assembles an instruction's operands, as the grammar calls for them. The recursion is only as deep as
// the grammar nests parameters.
#include "binary/decode.h"
#include "text/assembler.h"

static const NumberType word_type = {NumberUnsigned, 32};

bool assemble_id(Assembler *assembler, Token token) {
    assembler->last_id = symbols_intern(&assembler->symbols, token);
    if (assembler->last_id) {
        emit_word(assembler, symbol_at(assembler, assembler->last_id)->id);
        return true;
    }
    return assembler_error(assembler, token, "%s is not an id, which is %% and then letters, digits and _",
                           assembler_quote(assembler, token));
}

static bool assemble_number(Assembler *assembler, Token token, NumberType type) {
    uint64_t bits;
    const char *fault = number_parse(type, token.text, token.length, &bits);
    if (fault) {
        const char *kind = type.kind == NumberUnsigned ? "unsigned integer"
                           : type.kind == NumberSigned ? "signed integer"
                                                       : "float";
        return assembler_error(assembler, token, "%s %s: %.*s takes a %u-bit %s here",
                               assembler_quote(assembler, token), fault, (int)assembler->opcode.length,
                               assembler->opcode.text, type.width, kind);
    }
    emit_word(assembler, (uint32_t)bits);
    if (type.width > 32) emit_word(assembler, (uint32_t)(bits >> 32));
    return true;
}

// A backslash stands for the character after it, whatever that is.
static bool assemble_string(Assembler *assembler, Token token) {
    if (token.text[0] != '"') {
        return assembler_error(assembler, token, "expected a string in double quotes, found %s",
                               assembler_quote(assembler, token));
    }
    VEC_RESERVE(assembler->arena, &assembler->words, token.length / 4 + 2);
    char *start = (char *)&assembler->words.data[assembler->words.count], *cursor = start;
    const char *text = token.text + 1, *end = token.text + token.length;
    for (; text < end && *text != '"'; text++) {
        if (*text == '\\' && text + 1 < end) text++;
        if (*text == '\r' && assembler->source.has_crlf && text + 1 < end && text[1] == '\n') text++;
        *cursor++ = *text;
    }
    if (text == end) return assembler_error(assembler, token, "this string has no closing quote");
    memset(cursor, 0, sizeof(uint32_t));
    assembler->words.count += (uint32_t)(cursor - start) / 4 + 1;
    return true;
}

bool assemble_raw_operand(Assembler *assembler) {
    Token token = scanner_take(&assembler->scanner);
    assembler->last_id = 0;
    switch (token.text[0]) {
    case '%': return assemble_id(assembler, token);
    case '"': return assemble_string(assembler, token);
    case '!': return assemble_number(assembler, (Token){token.text + 1, token.length - 1}, word_type);
    default: break;
    }
    if (digit_value(token.text[0]) >= 10 && !strchr("+-.", token.text[0])) {
        return assembler_error(assembler, token, "%s cannot follow a raw word: only numbers, strings and ids can",
                               assembler_quote(assembler, token));
    }
    NumberKind kind = memchr(token.text, '.', token.length) ? NumberSingle
                      : token.text[0] == '-'                ? NumberSigned
                                                            : NumberUnsigned;
    return assemble_number(assembler, token, (NumberType){kind, 32});
}

static bool assemble_constant(Assembler *assembler, Token token) {
    const Symbol *type = symbol_at(assembler, assembler->type);
    if (type->is_type && type->number.kind) return assemble_number(assembler, token, type->number);
    return !type->is_faulty &&
           assembler_error(assembler, token, "a literal needs a scalar numeric type, and %s is not yet defined as one",
                           assembler_name(assembler, type));
}

static bool assemble_case(Assembler *assembler, Token token) {
    const Symbol *selector = symbol_at(assembler, assembler->selector);
    if (!selector->is_type && number_is_integer(selector->number)) {
        return assemble_number(assembler, token, selector->number) && assemble_operand(assembler, KindIdRef);
    }
    return !selector->is_faulty &&
           assembler_error(assembler, token, "a case needs an integer selector, and %s is not yet defined as one",
                           assembler_name(assembler, selector));
}

// A non-semantic instruction may be given by number, and may have more ids than its grammar lists.
static bool assemble_extended(Assembler *assembler, Token token) {
    const Symbol *import = symbol_at(assembler, assembler->last_id);
    ExtSet set = import->ext_set;
    if (set == ExtSetNone) {
        return !import->is_faulty &&
               assembler_error(assembler, token, "%s is not the result of an earlier OpExtInstImport",
                               assembler_name(assembler, import));
    }
    if (ext_set_is_non_semantic(set) && digit_value(token.text[0]) < 10) {
        return assemble_number(assembler, token, word_type);
    }
    const OpInfo *info = grammar_find_ext_op(set, token.text, token.length);
    if (!info) {
        return assembler_error(assembler, token, "the set %s has no instruction %s", assembler_name(assembler, import),
                               assembler_quote(assembler, token));
    }
    emit_word(assembler, info->opcode);
    if (!assemble_operands(assembler, info->operands)) return false;
    Token extra = assembler->scanner.token;
    if (ext_set_is_non_semantic(set) || !token_begins(extra, '%') || !scanner_at_operand(&assembler->scanner)) {
        return true;
    }
    return assembler_error(assembler, extra, "%s is one operand too many for %s", assembler_quote(assembler, extra),
                           info->name);
}

// The operation of an OpSpecConstantOp is an opcode without its "Op".
static bool assemble_specialized(Assembler *assembler, Token token) {
    char name[64] = "Op";
    size_t length = MIN(token.length, sizeof name - 2);
    memcpy(name + 2, token.text, length);
    const OpInfo *info = grammar_find_op(name, length + 2);
    if (!info || !op_is_specializable(info->opcode)) {
        return assembler_error(assembler, token, "%s is not an operation of OpSpecConstantOp",
                               assembler_quote(assembler, token));
    }
    emit_word(assembler, info->opcode);
    return assemble_operands(assembler, info->operands);
}

static const Enumerant *find_enumerant(Assembler *assembler, Token token, OperandKind kind) {
    const Enumerant *enumerant = grammar_find_enumerant(kind, token.text, token.length);
    if (!enumerant) {
        assembler_error(assembler, token, "unknown %s %s", grammar_kinds[kind].name, assembler_quote(assembler, token));
    }
    return enumerant;
}

static bool assemble_enumerant(Assembler *assembler, Token token, OperandKind kind) {
    const Enumerant *enumerant = find_enumerant(assembler, token, kind);
    if (!enumerant) return false;
    emit_word(assembler, enumerant->value);
    return assemble_operands(assembler, enumerant->parameters);
}

// Names joined by |. Their parameters follow, lowest bit first.
static bool assemble_mask(Assembler *assembler, Token token, OperandKind kind) {
    uint32_t mask = 0;
    for (uint32_t start = 0, stop; start <= token.length; start = stop + 1) {
        for (stop = start; stop < token.length && token.text[stop] != '|';) stop++;
        const Enumerant *enumerant = find_enumerant(assembler, (Token){token.text + start, stop - start}, kind);
        if (!enumerant) return false;
        mask |= enumerant->value;
    }
    emit_word(assembler, mask);
    for (; mask; mask &= mask - 1) {
        const Enumerant *bit = grammar_enumerant(kind, mask & (0 - mask));
        if (bit && !assemble_operands(assembler, bit->parameters)) return false;
    }
    return true;
}

// The next token is known to be an operand.
static bool assemble_present(Assembler *assembler, OperandKind kind) {
    if (assembler->scanner.token.text[0] == '!') {
        assembler->is_raw = true;
        return assemble_raw_operand(assembler);
    }
    Token token = scanner_take(&assembler->scanner);
    if (kind_is_id(kind) || kind == KindPairIdRefIdRef) return assemble_id(assembler, token);
    switch (kind) {
    case KindLiteralInteger: return assemble_number(assembler, token, word_type);
    case KindLiteralFloat: return assemble_number(assembler, token, (NumberType){NumberSingle, 32});
    case KindLiteralString: return assemble_string(assembler, token);
    case KindLiteralContextDependentNumber: return assemble_constant(assembler, token);
    case KindLiteralExtInstInteger: return assemble_extended(assembler, token);
    case KindLiteralSpecConstantOpInteger: return assemble_specialized(assembler, token);
    case KindPairLiteralIntegerIdRef: return assemble_case(assembler, token);
    case KindPairIdRefLiteralInteger:
        return assemble_id(assembler, token) && assemble_operand(assembler, KindLiteralInteger);
    default: break;
    }
    if (grammar_kinds[kind].category == CategoryMask) return assemble_mask(assembler, token, kind);
    return assemble_enumerant(assembler, token, kind);
}

static bool report_missing(Assembler *assembler, OperandKind kind) {
    return assembler_error(assembler, assembler->opcode, "%.*s lacks an operand of kind %s",
                           (int)assembler->opcode.length, assembler->opcode.text, grammar_kinds[kind].name);
}

bool assemble_operand(Assembler *assembler, OperandKind kind) {
    return scanner_at_operand(&assembler->scanner) ? assemble_present(assembler, kind)
                                                   : report_missing(assembler, kind);
}

bool assemble_operands(Assembler *assembler, Range specs) {
    const OperandSpec *spec = &grammar_operands[specs.first], *end = spec + specs.count;
    for (; spec < end && !assembler->is_raw; spec += spec->quantifier != QuantifierMany) {
        if (!scanner_at_operand(&assembler->scanner)) {
            return spec->quantifier != QuantifierOne || report_missing(assembler, spec->kind);
        }
        if (!assemble_present(assembler, spec->kind)) return false;
    }
    return true;
}
