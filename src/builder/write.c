// Puts a draft's runs of words in the order of SPIR-V 2.4, "Logical Layout of a Module", and lists each entry point's
// interface.
#include "builder/draft.h"

// Each entry point walks what it reaches, so very many that share much code would take quadratic time.
#define MOST_INTERFACE_STEPS 100000000U

typedef struct Writer {
    const Draft *draft;
    Job *job;
    Arena *arena; // for working data
    Words words;  // in the job's kept arena
    Ids pending;
    uint32_t *visitors; // by id: the number of the latest entry point that reached it
    uint64_t steps;
} Writer;

static void put(Writer *writer, const uint32_t *words, size_t count) {
    append_words(writer->job->kept, &writer->words, words, count);
}

// No line is left in force, to be taken for that of what follows.
static void put_code(Writer *writer, const Code *code) {
    put(writer, code->words.data, code->words.count);
    if (code->line.file && !op_is_terminator(code->last_op)) put(writer, WORDS(first_word(OpNoLine, 1)));
}

static void check_whole(const Draft *draft, Job *job) {
    if (draft->function) {
        job_fail_at(job, SMELT_INVALID_ARGUMENT, draft_where(draft, draft->function->line),
                    "smelt_build_begin_function: the function %%%u has had no smelt_build_end_function",
                    draft->function->id);
    }
    for (Id id = 1; id < draft->definitions.count; id++) {
        const Definition *definition = draft->definitions.data[id];
        if (definition->op != OpNop || definition->resolved || !definition->mentions.count) continue;
        job_fail(job, SMELT_INVALID_ARGUMENT, "smelt_build_forward: %%%u is used, and has had no smelt_build_resolve",
                 id);
    }
}

static void put_memory_model(Writer *writer) {
    const Draft *draft = writer->draft;
    if (draft->sections[SectionMemoryModel].words.count) return;
    AddressingModel addressing = draft->is_kernel              ? AddressingModelPhysical64
                                 : draft->has_device_addresses ? AddressingModelPhysicalStorageBuffer64
                                                               : AddressingModelLogical;
    put(writer,
        WORDS(first_word(OpMemoryModel, 3), addressing, draft->is_kernel ? MemoryModelOpenCL : MemoryModelGLSL450));
}

// Before SPIR-V 1.4, an interface has only inputs and outputs.
static bool is_in_interface(const Draft *draft, const Definition *global) {
    if (!op_is_variable(global->op)) return false;
    uint32_t storage = operand_of(global, VARIABLE_STORAGE);
    if (draft->environment->spirv_version >= SPIRV_1_4) return storage != StorageClassFunction;
    return storage == StorageClassInput || storage == StorageClassOutput;
}

static void put_interface(Writer *writer, Id function, uint32_t visitor) {
    uint32_t start = writer->words.count;
    VEC_PUSH(writer->arena, &writer->pending, function);
    while (writer->pending.count) {
        const Definition *user = writer->draft->definitions.data[VEC_POP(&writer->pending)];
        if (is_in_interface(writer->draft, user)) put(writer, &user->id, 1);
        writer->steps += user->uses.count;
        for (uint32_t i = 0; i < user->uses.count; i++) {
            Id used = user->uses.data[i];
            if (writer->visitors[used] != visitor) VEC_PUSH(writer->arena, &writer->pending, used);
            writer->visitors[used] = visitor;
        }
    }
    sort_words((Words){.data = writer->words.data + start, .count = writer->words.count - start});
    if (writer->steps > MOST_INTERFACE_STEPS) {
        job_fail(writer->job, SMELT_LIMIT_EXCEEDED, "the entry points reach more than %u calls and variables in all",
                 MOST_INTERFACE_STEPS);
    }
}

static void put_entry_points(Writer *writer) {
    const Draft *draft = writer->draft;
    writer->visitors = NEW_ARRAY(writer->arena, uint32_t, draft->definitions.count);
    for (uint32_t i = 0; i < draft->entry_points.count; i++) {
        const EntryPoint *entry = &draft->entry_points.data[i];
        uint32_t start = writer->words.count;
        put(writer, WORDS(OpEntryPoint, entry->model, entry->function));
        append_string(writer->job->kept, &writer->words, entry->name);
        put_interface(writer, entry->function, i + 1);
        uint32_t length = writer->words.count - start;
        if (length > MAX_INSTRUCTION_WORDS) {
            job_fail(writer->job, SMELT_LIMIT_EXCEEDED,
                     "smelt_build_entry_point: the name and the interface of %%%u need more than %u words",
                     entry->function, MAX_INSTRUCTION_WORDS);
        }
        writer->words.data[start] = first_word(OpEntryPoint, length);
    }
}

static void put_function(Writer *writer, const DraftFunction *function) {
    put_code(writer, &function->head);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const DraftBlock *block = function->blocks.data[i];
        put(writer, WORDS(first_word(OpLabel, 2), block->id));
        if (i == 0) put_code(writer, &function->variables);
        for (uint32_t k = 0; k < block->phis.count; k++) put_code(writer, block->phis.data[k]);
        put_code(writer, &block->code);
    }
    put(writer, WORDS(first_word(OpFunctionEnd, 1)));
}

static void put_functions(Writer *writer, bool with_bodies) {
    for (uint32_t i = 0; i < writer->draft->functions.count; i++) {
        const DraftFunction *function = writer->draft->functions.data[i];
        if ((function->blocks.count != 0) == with_bodies) put_function(writer, function);
    }
}

Words draft_write(const Draft *draft, Job *job) {
    check_whole(draft, job);
    Writer writer = {.draft = draft, .job = job, .arena = arena_open(job)};
    put(&writer, WORDS(SPIRV_MAGIC, (uint32_t)draft->environment->spirv_version << 8, 0, draft->definitions.count, 0));
    write_capabilities_and_extensions(draft, writer.arena, &writer.words);
    for (Section section = SectionImports; section < SECTION_COUNT; section++) {
        if (section == SectionMemoryModel) put_memory_model(&writer);
        if (section == SectionEntryPoints) put_entry_points(&writer);
        if (section == SectionTrailing) {
            put_functions(&writer, false);
            put_functions(&writer, true);
        }
        put_code(&writer, &draft->sections[section]);
    }
    return writer.words;
}
