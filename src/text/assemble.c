// Assembles instruction by instruction. After an error it goes on from the next one.
#include "text/assemble.h"

#include "binary/environment.h"
#include "text/assembler.h"

enum {
    GENERATOR = 0,           // Smelt has no registered number
    TEXT_BYTES_PER_WORD = 8, // a first guess
};

bool assembler_error(Assembler *assembler, Token token, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job_vreport(assembler->arena->job, SMELT_INVALID_INPUT, source_where(&assembler->source, token.text), format,
                arguments);
    va_end(arguments);
    return false;
}

const char *assembler_quote(const Assembler *assembler, Token token) {
    return token.length ? source_quote(assembler->scratch, token.text, token.length) : "nothing";
}

static bool assemble_raw_operands(Assembler *assembler) {
    while (scanner_at_operand(&assembler->scanner)) {
        if (!assemble_raw_operand(assembler)) return false;
    }
    return true;
}

// A number and the mark after it, with any blanks around them.
static bool read_field(const char **text, const char *end, char mark, uint64_t *value) {
    const char *start = skip_blanks(*text, end), *stop = start;
    while (stop < end && is_name_character(*stop)) stop++;
    *text = skip_blanks(stop, end);
    return !number_parse((NumberType){NumberUnsigned, 16}, start, (size_t)(stop - start), value) && *text < end &&
           *(*text)++ == mark;
}

// OpUnknown(opcode, word count), and then raw operands that make up the count.
static bool assemble_unknown(Assembler *assembler) {
    const char *end = assembler->scanner.end, *text = skip_blanks(assembler->opcode.text + strlen("OpUnknown"), end);
    uint64_t opcode, length;
    if (text == end || *text++ != '(' || !read_field(&text, end, ',', &opcode) ||
        !read_field(&text, end, ')', &length) || length == 0) {
        return assembler_error(assembler, assembler->opcode,
                               "expected OpUnknown(opcode, word count), both below 65536 and the count not 0");
    }
    assembler->opcode.length = strlen("OpUnknown");
    assembler->scanner = scanner_open(text, end);
    uint32_t start = assembler->words.count;
    emit_word(assembler, first_word((uint32_t)opcode, (uint32_t)length));
    while (assembler->words.count - start < length && scanner_at_operand(&assembler->scanner)) {
        if (!assemble_raw_operand(assembler)) return false;
    }
    return assembler->words.count - start == length ||
           assembler_error(assembler, assembler->opcode, "OpUnknown gives its word count as %u, but has %u",
                           (uint32_t)length, assembler->words.count - start);
}

// What is not in the grammar: raw words, OpUnknown, or a mistake.
static bool assemble_irregular(Assembler *assembler, Token result) {
    Token token = assembler->opcode;
    size_t length = strlen("OpUnknown");
    bool is_unknown = token.length >= length && memcmp(token.text, "OpUnknown", length) == 0 &&
                      (token.length == length || token.text[length] == '(');
    if (is_unknown && !result.length) return assemble_unknown(assembler);
    if (is_unknown) return assembler_error(assembler, result, "OpUnknown takes its result among its operands");
    const char *found = assembler_quote(assembler, token);
    if (token_is_opcode(token)) return assembler_error(assembler, token, "unknown opcode %s", found);
    if (result.length) return assembler_error(assembler, token, "expected an opcode after '=', found %s", found);
    if (token.text[0] == '%' && memchr(token.text, '=', token.length)) {
        return assembler_error(assembler, token, "the '=' in %s needs a space on each side", found);
    }
    if (assembler->info) {
        return assembler_error(assembler, token, "%s is neither an operand of %s nor the start of an instruction",
                               found, assembler->info->name);
    }
    bool is_first = token.text == skip_blanks(assembler->source.text, assembler->source.end);
    return assembler_error(assembler, token, "%sexpected an instruction, found %s",
                           is_first ? "not a SPIR-V module or its assembly: " : "", found);
}

// Notes what later literals and extended instructions depend on.
static bool define(Assembler *assembler, Symbol *symbol, const uint32_t *operands) {
    const OpInfo *info = assembler->info;
    if (info->has_type) {
        const Symbol *type = symbol_at(assembler, assembler->type);
        if (!symbol->is_type) symbol->number = type->is_type ? type->number : (NumberType){0};
        symbol->is_faulty = type->is_faulty;
    } else if (info->op_class == ClassTypeDeclaration) {
        if (symbol->is_type) {
            return assembler_error(assembler, assembler->opcode, "%s is already a type",
                                   assembler_name(assembler, symbol));
        }
        uint32_t count = (uint32_t)(assembler->words.data + assembler->words.count - operands);
        symbol->is_type = true;
        symbol->number = number_type(info->opcode, operands, count);
    } else if (info->opcode == OpExtInstImport && !assembler->is_raw) {
        const char *name = (const char *)operands;
        symbol->ext_set = (uint8_t)grammar_find_ext_set(name);
        if (symbol->ext_set == ExtSetNone) {
            return assembler_error(assembler, assembler->opcode, "unknown extended instruction set %s",
                                   source_quote(assembler->scratch, name, strlen(name)));
        }
    }
    return true;
}

static bool assemble_regular(Assembler *assembler, Token result) {
    const OpInfo *info = assembler->info;
    if (info->has_result != (result.length != 0)) {
        return assembler_error(assembler, result.length ? result : assembler->opcode,
                               result.length ? "%s has no result" : "%s needs a result: '%%name =' before it",
                               info->name);
    }
    uint32_t start = assembler->words.count;
    emit_word(assembler, 0);
    assembler->is_raw = false;
    if (info->has_type && !assemble_operand(assembler, KindIdRef)) return false;
    assembler->type = assembler->last_id;
    if (info->has_result && !assemble_id(assembler, result)) return false;
    uint32_t symbol = assembler->last_id, first_operand = assembler->words.count;

    if (info->opcode == OpSwitch) assembler->selector = symbols_intern(&assembler->symbols, assembler->scanner.token);
    if (!assemble_operands(assembler, info->operands)) return false;
    if (assembler->is_raw && !assemble_raw_operands(assembler)) return false;
    uint32_t length = assembler->words.count - start;
    if (length > MAX_INSTRUCTION_WORDS) {
        return assembler_error(assembler, assembler->opcode, "this %s has %u words, and the limit is %u", info->name,
                               length, MAX_INSTRUCTION_WORDS);
    }
    assembler->words.data[start] = first_word(info->opcode, length);
    return !info->has_result || define(assembler, symbol_at(assembler, symbol), &assembler->words.data[first_operand]);
}

static bool assemble_instruction(Assembler *assembler, Token *result) {
    Scanner *scanner = &assembler->scanner;
    if (scanner->token.text[0] == '!') {
        assembler->opcode = scanner->token;
        return assemble_raw_operands(assembler);
    }
    if (scanner_at_result(scanner)) {
        *result = scanner_take(scanner);
        Token equals = scanner_take(scanner);
        if (equals.length != 1) return assembler_error(assembler, equals, "'=' needs a space on each side");
    }
    assembler->opcode = scanner_take(scanner);
    const OpInfo *info = grammar_find_op(assembler->opcode.text, assembler->opcode.length);
    if (!info) return assemble_irregular(assembler, *result);
    assembler->info = info;
    return assemble_regular(assembler, *result);
}

static void recover(Assembler *assembler, Token result) {
    uint32_t symbol = symbols_intern(&assembler->symbols, result);
    if (symbol) symbol_at(assembler, symbol)->is_faulty = true;
    while (scanner_at_operand(&assembler->scanner)) scanner_take(&assembler->scanner);
}

// The words that have no line yet are those of the instruction at `place`.
static void map_line(Assembler *assembler, SourceMap *map, const char *place) {
    uint32_t line = source_where(&assembler->source, place).line;
    while (map->lines.count < assembler->words.count) VEC_PUSH(assembler->arena->job->kept, &map->lines, line);
}

static void map_names(const Assembler *assembler, SourceMap *map) {
    Arena *kept = assembler->arena->job->kept;
    map->name_count = assembler->symbols.bound;
    map->names = NEW_ARRAY(kept, const char *, map->name_count);
    for (uint32_t i = 1; i < assembler->symbols.all.count; i++) {
        const Symbol *symbol = symbol_at(assembler, i);
        Token name = symbol_token(&assembler->symbols, symbol);
        map->names[symbol->id] = arena_string(kept, name.text + 1, name.length - 1);
    }
}

Words assemble(Arena *arena, Source source, AssembleOptions options) {
    Job *job = arena->job;
    uint32_t version =
        options.target_env ? environment_named(job, options.target_env)->spirv_version : source_version(&source);
    Assembler assembler = {.source = source, .arena = arena, .scratch = arena_open(job)};
    assembler.scanner = scanner_open(source.text, source.end);
    assembler.symbols = symbols_open(assembler.scratch, assembler.scanner, options.preserve_numeric_ids);
    VEC_RESERVE(arena, &assembler.words, HEADER_WORDS + (size_t)(source.end - source.text) / TEXT_BYTES_PER_WORD);
    assembler.words.count = HEADER_WORDS;
    for (uint32_t turn = 1; assembler.scanner.token.length; turn++) {
        job_stop_at_times(job, turn);
        const char *start = assembler.scanner.token.text;
        Token result = {start, 0};
        if (!assemble_instruction(&assembler, &result)) recover(&assembler, result);
        else if (options.source_map) map_line(&assembler, options.source_map, start);
    }
    job_stop_on_error(job);
    if (options.source_map) map_names(&assembler, options.source_map);
    const uint32_t header[HEADER_WORDS] = {SPIRV_MAGIC, version << 8, GENERATOR, assembler.symbols.bound, 0};
    memcpy(assembler.words.data, header, sizeof header);
    arena_close(assembler.scratch);
    return assembler.words;
}
