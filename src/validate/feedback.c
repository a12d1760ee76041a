// Vulkan's rules for transform feedback. spirv-val checks none of them, so they are warnings.
#include <stdlib.h>

#include "validate/entries.h"

enum { ABSENT = -1 };

// An output variable, or a member of an output block.
typedef struct Capture {
    const Inst *variable;
    const Type *type;
    int64_t buffer, stride, stream, offset;
} Capture;

typedef VEC(Capture) Captures;

static void read_note(Capture *capture, const Inst *note) {
    uint32_t value = annotation_value(note);
    if (annotation_is(note, DecorationXfbBuffer)) capture->buffer = value;
    if (annotation_is(note, DecorationXfbStride)) capture->stride = value;
    if (annotation_is(note, DecorationStream)) capture->stream = value;
    if (annotation_is(note, DecorationOffset)) capture->offset = value;
}

static void add_capture(Validator *v, Captures *captures, const Capture *capture) {
    const Type *type = capture->type;
    if (capture->buffer != ABSENT) VEC_PUSH(v->arena, captures, *capture);
    if (capture->offset == ABSENT) return;
    ADVISE(v, "Offset-04716", capture->buffer != ABSENT && capture->stride != ABSENT,
           "an output with an Offset needs an XfbBuffer and an XfbStride");
    ADVISE(v, "Offset-04692", !(type->contents & (HoldsInt8 | HoldsInt16 | HoldsHalf)),
           "a captured output must be made of 32- or 64-bit numbers");
    ADVISE(v, "Offset-04687", type->widest != 64 || capture->offset % 8 == 0,
           "the Offset %u is not a multiple of 8, which a 64-bit type needs", (unsigned)capture->offset);
    ADVISE(v, "Offset-04691", type->widest != 32 || capture->offset % 4 == 0, "the Offset %u is not a multiple of 4",
           (unsigned)capture->offset);
}

static void add_members(Validator *v, Captures *captures, Capture whole, const Type *block) {
    Capture *members = NEW_UNSET(v->arena, Capture, block->count);
    for (uint32_t i = 0; i < block->count; i++) {
        members[i] = whole;
        members[i].type = member_type(v, block, i);
        members[i].offset = ABSENT;
    }
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, block->id)) {
        if (annotation_member(note) < block->count) read_note(&members[annotation_member(note)], note);
    }
    int64_t buffer = ABSENT, first_offset = ABSENT;
    bool has_wide = false;
    for (const Capture *member = members; member != members + block->count; member++) {
        add_capture(v, captures, member);
        if (buffer == ABSENT) buffer = member->buffer;
        if (first_offset == ABSENT) first_offset = member->offset;
        has_wide |= member->offset != ABSENT && member->type->widest == 64;
        ADVISE(v, "XfbBuffer-04697", member->buffer == ABSENT || member->buffer == buffer,
               "all members of a block must have the same XfbBuffer");
    }
    ADVISE(v, "Offset-04690", !has_wide || first_offset % 8 == 0,
           "a block that captures a 64-bit type must start at a multiple of 8");
}

static int by_place(const void *first, const void *second) {
    const Capture *one = first, *other = second;
    if (one->buffer != other->buffer) return one->buffer < other->buffer ? -1 : 1;
    if (one->offset != other->offset) return one->offset < other->offset ? -1 : 1;
    return (one->variable->id > other->variable->id) - (one->variable->id < other->variable->id);
}

static void compare_neighbours(Validator *v, const Capture *before, const Capture *capture) {
    unsigned buffer = (unsigned)capture->buffer;
    v->inst = capture->variable;
    ADVISE(v, "XfbBuffer-04693", before->stride == capture->stride || MIN(before->stride, capture->stride) == ABSENT,
           "the outputs of buffer %u must have the same XfbStride", buffer);
    ADVISE(v, "Stream-04694", MAX(before->stream, 0) == MAX(capture->stream, 0),
           "the outputs of buffer %u must have the same Stream", buffer);
    ADVISE(v, "XfbBuffer-04696", before->offset == ABSENT || before->offset + before->type->bytes <= capture->offset,
           "two outputs overlap at offset %u of buffer %u", (unsigned)capture->offset, buffer);
}

void advise_on_feedback(Validator *v, const void *argument) {
    const Entry *entry = argument;
    Captures captures = {0};
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        const Inst *variable = v->inst = inst_of(v, entry->variables.data[i]);
        if (operand(v, VARIABLE_STORAGE) != StorageClassOutput) continue;
        Capture whole = {variable, variable_data(v, variable), ABSENT, ABSENT, ABSENT, ABSENT};
        FOR_EACH_ANNOTATION(note, v->module, variable) read_note(&whole, note);
        const Type *block = without_arrays(whole.type);
        if ((block->marks & MarkBlock) && whole.offset == ABSENT) add_members(v, &captures, whole, block);
        else add_capture(v, &captures, &whole);
    }
    if (captures.count) qsort(captures.data, captures.count, sizeof *captures.data, by_place);
    for (uint32_t i = 1; i < captures.count; i++) {
        const Capture *capture = &captures.data[i];
        if (capture[-1].buffer == capture->buffer) compare_neighbours(v, capture - 1, capture);
    }
}
