// An id gets its number when it is first written. Names and decorations stand before their targets, so
// the globals and functions are written first, to learn which targets exist, and moved behind afterwards.
#include "ir/store.h"

#include "binary/stream.h"
#include "ir/annotations.h"
#include "ir/debug.h"
#include "ir/report.h"

typedef struct Writer {
    const Module *module;
    Arena *arena;
    Words words;
    uint32_t *numbers; // by id
    bool *is_defined;  // likewise
    uint32_t bound, defined_count;
    Ids annotated;
    Location location; // in force in the output
} Writer;

static inline uint32_t number_of(Writer *writer, Id id) {
    if (!writer->numbers[id]) writer->numbers[id] = writer->bound++;
    return writer->numbers[id];
}

static NOT_INLINE bool refers_forward(const Writer *writer, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        const Inst *named = ir_get(writer->module, *use);
        bool is_in_preamble = inst_is_global(named) && named->section < SectionGlobals;
        if (!is_in_preamble && !writer->is_defined[*use]) return true;
    }
    return false;
}

// That opcode is valid only with a forward reference, and what it named may have been merged into something earlier.
static inline uint32_t opcode_of(const Writer *writer, const Inst *inst) {
    return inst->op == OpExtInstWithForwardRefsKHR && !refers_forward(writer, inst) ? OpExtInst : inst->op;
}

// Returns the operands as written.
static uint32_t *write_as(Writer *writer, const Inst *inst, uint32_t result) {
    uint32_t length = 1U + (inst->type != 0) + (result != 0) + inst->count;
    VEC_RESERVE(writer->arena, &writer->words, length);
    uint32_t *word = &writer->words.data[writer->words.count];
    writer->words.count += length;
    *word++ = first_word(opcode_of(writer, inst), length);
    if (inst->type) *word++ = number_of(writer, inst->type);
    if (result) *word++ = result;
    const uint8_t *kinds = inst_kinds(inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        word[i] = kind_is_id(kinds[i]) ? number_of(writer, inst->operands[i]) : inst->operands[i];
    }
    return word;
}

static void write_inst(Writer *writer, const Inst *inst) {
    const OpInfo *info = grammar_op(inst->op);
    JOB_ASSERT(writer->module->job, info != NULL);
    write_as(writer, inst, info->has_result ? number_of(writer, inst->id) : 0);
    writer->is_defined[inst->id] = true;
    writer->defined_count += info->has_result;
    if (inst->annotations && info->has_result) VEC_PUSH(writer->arena, &writer->annotated, inst->id);
}

static void write_bare(Writer *writer, Op op) { VEC_PUSH(writer->arena, &writer->words, first_word(op, 1)); }

static bool say_the_same(const Module *module, Id first, Id second) {
    const Inst *a = ir_get(module, first), *b = ir_get(module, second);
    return a == b || (a->count == b->count && memcmp(a->operands, b->operands, a->count * sizeof(uint32_t)) == 0);
}

// A DebugScope or DebugLine has a result, which is a new one each time that it is written.
static void write_debug_state(Writer *writer, Id *current, Id wanted, ShaderDebugOp ending) {
    if (say_the_same(writer->module, *current, wanted)) return;
    const Inst *inst = ir_get(writer->module, wanted ? wanted : *current);
    uint32_t start = writer->words.count, *operands = write_as(writer, inst, writer->bound++);
    writer->defined_count++;
    if (!wanted) { // cut it down to the instruction that ends it
        operands[EXT_NUMBER] = ending;
        writer->words.count -= inst->count - EXT_ARGUMENTS;
        writer->words.data[start] = first_word(OpExtInst, writer->words.count - start);
    }
    *current = wanted;
}

static void write_location(Writer *writer, const Inst *inst) {
    Location wanted = writer->module->locations.data[inst->location], *current = &writer->location;
    // Extended instructions cannot stand among phis and variables.
    if (inst->op != OpPhi && !op_is_variable(inst->op) && inst->op != OpFunction) {
        write_debug_state(writer, &current->debug_scope, wanted.debug_scope, ShaderDebugNoScope);
        write_debug_state(writer, &current->debug_line, wanted.debug_line, ShaderDebugNoLine);
    }
    if (say_the_same(writer->module, current->line, wanted.line)) return;
    if (wanted.line) write_as(writer, ir_get(writer->module, wanted.line), 0);
    else write_bare(writer, OpNoLine);
    current->line = wanted.line;
}

static void write_list(Writer *writer, List list) {
    bool has_locations = writer->module->locations.count > 1, after_merge = false;
    FOR_EACH_INST(inst, writer->module, list) {
        if (has_locations && !after_merge) write_location(writer, inst);
        write_inst(writer, inst);
        after_merge = inst->op == OpSelectionMerge || inst->op == OpLoopMerge;
    }
}

static void write_function(Writer *writer, const Function *function) {
    const Module *module = writer->module;
    write_location(writer, ir_get(module, function->id));
    write_inst(writer, ir_get(module, function->id));
    FOR_EACH_INST(parameter, module, function->parameters) write_inst(writer, parameter);
    FOR_EACH_BLOCK(block, function) {
        write_inst(writer, ir_get(module, block->id));
        write_list(writer, block->insts);
        writer->location = (Location){0};
    }
    write_bare(writer, OpFunctionEnd);
    writer->location = (Location){0};
}

static void write_annotations(Writer *writer, bool names) {
    for (uint32_t i = 0; i < writer->annotated.count; i++) {
        Id target = writer->annotated.data[i];
        FOR_EACH_ANNOTATION(note, writer->module, ir_get(writer->module, target)) {
            if (annotation_is_name(note) != names) continue;
            // The record may be shared, and name another target: lend that one this target's number.
            uint32_t *lent = &writer->numbers[note->operands[ANNOTATION_TARGET]], own = *lent;
            *lent = writer->numbers[target];
            write_as(writer, note, 0);
            *lent = own;
        }
    }
}

static void write_body(Writer *writer) {
    const Module *module = writer->module;
    write_list(writer, module->sections[SectionGlobals]);
    FOR_EACH_FUNCTION(function, module) {
        if (!function->first) write_function(writer, function);
    }
    FOR_EACH_FUNCTION(function, module) {
        if (function->first) write_function(writer, function);
    }
    write_list(writer, module->sections[SectionTrailing]);
}

static void write_preamble(Writer *writer) {
    for (Section section = SectionCapabilities; section < SectionGlobals; section++) {
        FOR_EACH_INST(inst, writer->module, writer->module->sections[section]) write_inst(writer, inst);
        if (section == SectionNames || section == SectionDecorations)
            write_annotations(writer, section == SectionNames);
    }
}

// Neither a decoration group nor the record of a location is written under its own id.
static bool is_written(const Inst *inst) {
    bool is_location = !inst_is_global(inst) && ext_set_is_debug_info(inst->ext_set) && !inst->next->id;
    return inst_is_in_module(inst) && inst->op != OpDecorationGroup && !is_location;
}

static void check_written(const Module *module, const Inst *user, Id id) {
    if (!id || is_written(ir_get(module, id))) return;
    if (module->is_unchecked)
        ir_fail(module, SMELT_INVALID_INPUT, user, "%s cannot be used here", ir_describe_id(module, id));
    ir_fail(module, SMELT_INTERNAL_ERROR, user, "fault in Smelt: %s is used after it was removed",
            ir_describe_id(module, id));
}

static _Noreturn void fail_dangling(const Module *module) {
    for (Id user = 1; user < module->id_count; user++) {
        const Inst *inst = ir_get(module, user);
        if (!inst_is_in_module(inst) || inst->op == OpLabel) continue;
        check_written(module, inst, inst->type);
        FOR_EACH_USE(use, inst) check_written(module, inst, *use);
    }
    if (module->is_unchecked) job_fail(module->job, SMELT_INVALID_INPUT, "an id is used where it cannot be");
    job_fail(module->job, SMELT_INTERNAL_ERROR, "fault in Smelt: an id is used that the module does not hold");
}

Words ir_store(const Module *module, Arena *arena) {
    Writer writer = {.module = module, .arena = arena_open(module->job), .bound = 1};
    writer.numbers = NEW_ARRAY(writer.arena, uint32_t, module->id_count);
    writer.is_defined = NEW_ARRAY(writer.arena, bool, module->id_count);
    VEC_RESERVE(writer.arena, &writer.words, (uint64_t)module->loaded_count * 5);
    write_body(&writer);
    uint32_t body_count = writer.words.count;
    write_preamble(&writer);
    if (writer.defined_count + 1 != writer.bound) fail_dangling(module);

    uint32_t preamble_count = writer.words.count - body_count, total = HEADER_WORDS + writer.words.count;
    uint32_t *words = NEW_UNSET(arena, uint32_t, total);
    const uint32_t header[HEADER_WORDS] = {SPIRV_MAGIC, module->version << 8, module->generator, writer.bound,
                                           module->schema};
    memcpy(words, header, sizeof header);
    memcpy(&words[HEADER_WORDS], &writer.words.data[body_count], preamble_count * sizeof *words);
    memcpy(&words[HEADER_WORDS + preamble_count], writer.words.data, body_count * sizeof *words);
    arena_close(writer.arena);
    return (Words){words, total, total};
}
