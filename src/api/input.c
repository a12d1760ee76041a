#include "api/input.h"

#include "api/call.h"
#include "api/recheck.h"
#include "external/installed.h"
#include "ir/debug.h"
#include "ir/load.h"
#include "ir/types.h"
#include "kernel/repair.h"
#include "text/assemble.h"
#include "text/hex_dump.h"

Stream input_stream(Arena *arena, const smelt_input *input, const char *target_env) {
    api_admit_module(arena->job, input);
    if (stream_has_magic(input->data, input->size)) return stream_open(arena, input->data, input->size);
    Source source = source_open(arena->job, input->data, input->size);
    if (source_is_hex_dump(&source)) return read_hex_dump(arena, source);
    if (is_installed(arena->job, SMELT_INSTALLED_ASSEMBLER))
        return installed_assemble(arena, source, target_env, false);
    SourceMap *map = NEW(arena->job->kept, SourceMap);
    Words words = assemble(arena, source, (AssembleOptions){.target_env = target_env, .source_map = map});
    Stream stream = stream_of_words(arena, words);
    stream.source_map = map;
    return stream;
}

bool is_kernel(const Stream *stream) {
    const uint32_t *word = stream->words + HEADER_WORDS, *end = stream->words + stream->word_count;
    for (; end - word >= 2 && word[0] == first_word(OpCapability, 2); word += 2) {
        if (word[1] == CapabilityKernel) return true;
    }
    return false;
}

Module *input_module(Job *job, const smelt_input *input, const smelt_validate_options *options) {
    Arena *arena = arena_open(job);
    Stream stream = input_stream(arena, input, options->target_env);
    Module *module = ir_load(job, &stream, options->max_id_bound);
    arena_close(arena);
    return module;
}

// glslang 12 begins each function that has parameters with one.
static void drop_lines_at_zero(Module *module) {
    bool has_dropped = false;
    for (uint32_t i = 0; i < module->locations.count; i++) {
        Id *line = &module->locations.data[i].debug_line;
        uint64_t start;
        if (!*line || !constant_value(module, ir_get(module, *line)->operands[DEBUG_LINE_START], &start) || start)
            continue;
        *line = 0;
        has_dropped = true;
    }
    if (!has_dropped) return;
    job_report(module->job, SMELT_OK, (smelt_diagnostic){.severity = SMELT_WARNING},
               "a DebugLine starts at line 0, and is dropped");
}

Module *valid_module(Job *job, const smelt_input *input, smelt_validate_options rules, ValidationScope scope,
                     bool repairs) {
    Arena *arena = arena_open(job);
    Stream stream = input_stream(arena, input, rules.target_env);
    bool may_repair = repairs && is_kernel(&stream);
    if (may_repair) repair_kernel_words(arena, &stream);
    // spirv-val has the first word, unless the module may need a repair.
    bool is_theirs = scope != ValidateCore && is_installed(job, SMELT_INSTALLED_VALIDATOR);
    bool is_theirs_first = is_theirs && !may_repair;
    if (is_theirs_first) installed_validate(arena, &stream, &rules);
    Module *module = ir_load(job, &stream, rules.max_id_bound);
    if (!is_theirs) arena_close(arena);

    if (repairs) rules.flags |= VALIDATE_LINE_ZERO;
    if (repairs && repair_kernel(module)) {
        module->is_unchecked = true;
        validate_again(module, &rules, SMELT_INVALID_INPUT, "what follows is wrong with the module as repaired");
        module->is_unchecked = false;
    } else {
        if (is_theirs && !is_theirs_first) installed_validate(arena, &stream, &rules);
        validate_module(module, &rules, is_theirs ? ValidateCore : scope);
    }
    if (repairs) drop_lines_at_zero(module);
    return module;
}

smelt_validate_options read_validate_options(Job *job, const smelt_validate_options *options) {
    smelt_validate_options ours;
    READ_STRUCT(job, ours, options);
    api_check_flags(job, ours.flags, SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION);
    const uint32_t alignments[] = {ours.buffer_descriptor.alignment, ours.image_descriptor.alignment,
                                   ours.sampler_descriptor.alignment, ours.tensor_descriptor.alignment};
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        if (alignments[i] & (alignments[i] - 1))
            job_fail(job, SMELT_INVALID_ARGUMENT, "a descriptor's alignment, %u, is not a power of two", alignments[i]);
    }
    return ours;
}
