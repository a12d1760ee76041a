// The one way by which an instruction enters the draft: checked against the grammar, interned, and put in its place.
#include "binary/decode.h"
#include "builder/draft.h"
#include "ir/debug.h"
#include "ir/load.h"

void append_string(Arena *arena, Words *to, const char *string) {
    uint32_t count = string_words(string);
    VEC_RESERVE(arena, to, count);
    to->data[to->count + count - 1] = 0;
    memcpy(to->data + to->count, string, strlen(string) + 1);
    to->count += count;
}

void check_length(Draft *draft, size_t words) {
    if (words <= MAX_INSTRUCTION_WORDS) return;
    job_fail(&draft->job, SMELT_LIMIT_EXCEEDED, "an instruction can have no more than %u words", MAX_INSTRUCTION_WORDS);
}

void gather(Draft *draft, const uint32_t *words, size_t count) {
    EXPECT(draft, words || !count, "an array is NULL, and its count is not 0");
    check_length(draft, count);
    append_words(draft->arena, &draft->scratch, words, count);
}

void gather_first(Draft *draft, const uint32_t *words, size_t count) {
    draft->scratch.count = 0;
    gather(draft, words, count);
}

void gather_string(Draft *draft, const char *string) {
    EXPECT(draft, string, "a string is NULL");
    check_length(draft, strlen(string) / sizeof(uint32_t));
    append_string(draft->arena, &draft->scratch, string);
}

Definition *draft_new_id(Draft *draft, Op op, Id type) {
    Definition *definition = NEW(draft->arena, Definition);
    definition->op = op;
    definition->id = draft->definitions.count;
    definition->type = type;
    VEC_PUSH(draft->arena, &draft->definitions, definition);
    return definition;
}

// ---- Checking ----

static uint32_t words_in_number(const Definition *type) {
    bool is_number = type->op == OpTypeInt || type->op == OpTypeFloat;
    return is_number ? (uint32_t)(round_up(operand_of(type, NUMBER_WIDTH), 32) / 32) : 0;
}

static DecodeContext context_of(Draft *draft, Op op, Id type, const uint32_t *operands, uint32_t count) {
    DecodeContext context = {0};
    if (op == OpConstant || op == OpSpecConstant) {
        context.number_words = words_in_number(draft_get(draft, type));
    } else if (op == OpSwitch && count) {
        context.number_words = words_in_number(draft_type_of(draft, operands[SWITCH_SELECTOR]));
    } else if (op_is_extended(op) && count) {
        Place name = draft_get_op(draft, operands[EXT_SET], OpExtInstImport, "an imported set")->operands;
        context.ext_set = grammar_find_ext_set((const char *)&name.code->words.data[name.offset]);
    }
    return context;
}

// Leaves the operands in `resolved`, and their kinds in `kinds`.
static void decode(Draft *draft, const OpInfo *info, DecodeContext context, const uint32_t *operands, uint32_t count) {
    Words *resolved = &draft->resolved;
    resolved->count = 0;
    VEC_RESERVE(draft->arena, resolved, count + 1);
    VEC_RESERVE(draft->arena, &draft->kinds, count + 1);
    append_words(draft->arena, resolved, operands, count);
    const char *fault = decode_operands(draft->arena, info, resolved->data, count, context, draft->kinds.data);
    EXPECT(draft, !fault, "%s: %s", info->name, fault);
    for (uint32_t i = 0; i < count; i++) {
        if (kind_is_id(draft->kinds.data[i])) resolved->data[i] = draft_get(draft, operands[i])->id;
    }
}

// ---- Placing ----

// SectionNone for what goes in a function.
static Section section_for(const Draft *draft, Op op, ExtSet set, const uint32_t *operands) {
    Section section = ir_section_of(op);
    if (section) return section;
    if (op == OpUndef || op == OpPoisonKHR) return SectionGlobals;
    if (op_is_variable(op)) {
        return operands[VARIABLE_STORAGE] == StorageClassFunction ? SectionNone : SectionGlobals;
    }
    if (ext_set_is_debug_info(set)) return debug_op_is_local(operands[EXT_NUMBER]) ? SectionNone : SectionGlobals;
    if (draft->function) return SectionNone;
    return draft->is_in_graph ? SectionTrailing : ext_set_is_non_semantic(set) ? SectionGlobals : SectionNone;
}

static Code *code_in_function(Draft *draft, Op op) {
    return op_is_variable(op) ? &draft_function(draft)->variables : &draft_block(draft)->code;
}

static void write_line(Draft *draft, Code *code) {
    Line line = draft->line;
    // Nothing may come between a merge instruction and its branch.
    if (memcmp(&code->line, &line, sizeof line) == 0 || IS_ONE_OF(code->last_op, OpSelectionMerge, OpLoopMerge)) return;
    if (!line.file) VEC_PUSH(draft->arena, &code->words, first_word(OpNoLine, 1));
    else append_words(draft->arena, &code->words, WORDS(first_word(OpLine, 4), line.file, line.line, line.column));
    code->line = line;
}

void draft_mention(Draft *draft, Code *code, Definition *user, Id id) {
    Definition *used = draft->definitions.data[id];
    if (used->op == OpNop) VEC_PUSH(draft->arena, &used->mentions, (Place){code, code->words.count});
    VEC_PUSH(draft->arena, &code->words, id);
    bool is_global_variable = op_is_variable(used->op) && used->operands.code == &draft->sections[SectionGlobals];
    if (!user || used->last_user == user->id) return;
    if (!is_global_variable && !IS_ONE_OF(used->op, OpFunction, OpNop) && !used->uses.count) return;
    used->last_user = user->id;
    VEC_PUSH(draft->arena, &user->uses, id);
}

static void write_instruction(Draft *draft, Code *code, const OpInfo *info, Id type, Definition *result,
                              Definition *user) {
    Words operands = draft->resolved;
    uint32_t length = 1U + info->has_type + info->has_result + operands.count;
    VEC_PUSH(draft->arena, &code->words, first_word(info->opcode, length));
    if (type) draft_mention(draft, code, NULL, type);
    if (result) {
        VEC_PUSH(draft->arena, &code->words, result->id);
        result->operands = (Place){code, code->words.count};
        result->count = operands.count;
    }
    for (uint32_t i = 0; i < operands.count; i++) {
        if (kind_is_id(draft->kinds.data[i])) draft_mention(draft, code, user, operands.data[i]);
        else VEC_PUSH(draft->arena, &code->words, operands.data[i]);
    }
    code->last_op = info->opcode;
}

static void end_block(Draft *draft, DraftBlock *block) {
    for (uint32_t i = 0; !block->is_dead && i < draft->resolved.count; i++) {
        Definition *target = kind_is_id(draft->kinds.data[i]) ? draft->definitions.data[draft->resolved.data[i]] : NULL;
        if (target && target->op == OpLabel) draft_mark_live(target->block);
    }
    draft_close_block(block);
}

// ---- Interning ----

static bool is_interned(Op op, Section section) {
    if (section == SectionGlobals) {
        if (IS_ONE_OF(op, OpTypeStruct, OpTypeArray, OpTypeRuntimeArray) || op_is_spec_constant(op)) return false;
        return op_is_type(op) || op_is_constant(op) || op == OpUndef;
    }
    if (section == SectionSources) return op == OpString;
    return section != SectionNone && section != SectionTrailing && op != OpDecorationGroup;
}

static const Interned *find_interned(const Draft *draft, const OpInfo *info, Id type, uint32_t hash) {
    Words operands = draft->resolved;
    uint32_t lead = 1U + info->has_type + info->has_result;
    Probe probe = table_probe(&draft->interned_table, hash);
    for (uint32_t index; (index = probe_next(&probe));) {
        const Interned *known = &draft->interned.data[index - 1];
        const uint32_t *words = &known->start.code->words.data[known->start.offset];
        if (words[0] != first_word(info->opcode, lead + operands.count) || (type && words[1] != type)) continue;
        if (memcmp(words + lead, operands.data, operands.count * sizeof *words) == 0) return known;
    }
    return NULL;
}

Id draft_add_to(Draft *draft, Code *code, Op op, Id type, const uint32_t *operands, uint32_t count) {
    const OpInfo *info = grammar_op(op);
    EXPECT(draft, info->has_type == (type != 0), "%s %s result type", info->name, type ? "has no" : "needs a");
    if (type) type = draft_get_type(draft, type)->id;
    check_length(draft, (size_t)count + 1 + info->has_type + info->has_result);
    DecodeContext context = context_of(draft, op, type, operands, count);
    decode(draft, info, context, operands, count);

    Section section = code ? SectionNone : section_for(draft, op, context.ext_set, draft->resolved.data);
    if (!code) code = section ? &draft->sections[section] : code_in_function(draft, op);
    bool is_shared = is_interned(op, section);
    uint32_t hash =
        is_shared ? hash_word(hash_word(hash_bytes(draft->resolved.data, count * sizeof(Id)), op), type) : 0;
    const Interned *known = is_shared ? find_interned(draft, info, type, hash) : NULL;
    if (known) return known->id;

    if (section == SectionNone || section == SectionGlobals) write_line(draft, code);
    Definition *result = info->has_result ? draft_new_id(draft, op, type) : NULL;
    if (is_shared) {
        VEC_PUSH(draft->arena, &draft->interned, (Interned){{code, code->words.count}, result ? result->id : 0});
        table_insert(draft->arena, &draft->interned_table, hash, draft->interned.count);
    }
    Definition *function = draft->function ? draft->definitions.data[draft->function->id] : NULL;
    write_instruction(draft, code, info, type, result, section ? result : function);
    note_needs(draft, info, result, context.ext_set);
    if (op_is_terminator(op) && draft->function) end_block(draft, draft_block(draft));
    if (op == OpGraphARM || op == OpGraphEndARM) draft->is_in_graph = op == OpGraphARM;
    return result ? result->id : 0;
}
