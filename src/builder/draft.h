// What a smelt_builder holds: a draft of a module, as runs of words that write.c puts in order.
//
// It is not the IR, which trusts whoever builds it. Words may say anything, and go through the loader and the validator
// like any other input.
#pragma once

#include "binary/environment.h"
#include "binary/stream.h"
#include "ir/operands.h"
#include "smelt/builder.h"

typedef smelt_builder Draft;

typedef struct Line {
    Id file; // its OpString; 0 for nowhere
    uint32_t line, column;
} Line;

// A run of instructions. It never moves, though its words do.
typedef struct Code {
    Words words;
    Line line;  // in force at its end
    Op last_op; // OpNop if it is empty
} Code;

typedef struct Place {
    Code *code;
    uint32_t offset;
} Place;

typedef struct DraftFunction DraftFunction;

typedef struct DraftBlock {
    Id id;
    DraftFunction *function;
    VEC(Code *) phis; // each has its own, in which to grow
    Code code;
    bool is_entered, is_closed;
    bool is_dead; // structured.c made it, and nothing that can run branches to it
} DraftBlock;

// An if, a loop or a switch that has not ended.
typedef struct Construct {
    uint32_t control; // the mask of its merge instruction
    Op op;            // OpBranchConditional, OpLoopMerge or OpSwitch
    DraftBlock *header, *merge;
    DraftBlock *other; // the else, the continuing part or the default
    Words operands;    // of the branch that closes the header of an if or a switch, once its targets are known
    Line line;
    struct Construct *outer, *loop, *breakable; // the last two are the innermost of their kind, which may be itself
} Construct;

struct DraftFunction {
    Id id, first_parameter;
    uint32_t parameter_count;
    Line line;
    Code head, variables;
    VEC(DraftBlock *) blocks; // those entered, in order
    uint32_t open_blocks;
    bool has_revived_code; // a branch has reached a block that was closed as dead, so no `is_dead` can be trusted
    DraftBlock *block;     // the current one, or NULL
    Construct *construct;
    DraftFunction *interrupted;
};

// What the builder knows of an id.
typedef struct Definition {
    Op op; // OpNop for a forward reference
    Id id, type;
    Place operands;
    uint32_t count;
    uint8_t narrow_widths; // of the numbers that a type holds, 8 and 16, as a mask
    Ids uses;              // of a function or a global: what it names that may lead to a global variable
    Id last_user;          // keeps most repeats out of `uses`
    union {
        DraftBlock *block;       // of an OpLabel, and of an OpPhi that can grow
        DraftFunction *function; // of an OpFunction
        VEC(Place) mentions;     // of a forward reference
    };
    Construct *construct; // that this block names, while that lasts
    Id resolved;          // what a forward reference stands for
} Definition;

// An instruction that is made only once.
typedef struct Interned {
    Place start;
    Id id;
} Interned;

typedef struct EntryPoint {
    uint32_t model;
    Id function;
    const char *name;
} EntryPoint;

struct smelt_builder {
    smelt_context *context; // a copy, since the caller's may go first
    const char *hints;      // for the next construct
    Job job;                // lasts as long as the builder, and holds its first error
    Arena *arena;
    const char *call; // the public function in progress
    const Environment *environment;
    bool is_kernel, infers_capabilities, is_in_graph;

    VEC(Definition *) definitions; // by id
    Code sections[SECTION_COUNT];
    VEC(DraftFunction *) functions;
    VEC(EntryPoint) entry_points;
    DraftFunction *function; // the current one, or NULL
    Line line;

    VEC(Interned) interned;
    Table interned_table; // indexes from 1
    Map array_shapes, arrays, built_ins;
    VEC(const Availability *) needs; // see needs.c
    Words capabilities;              // needed by name
    Map known_needs;
    bool has_device_addresses;

    Words scratch;  // for operands on their way to draft_add
    Words resolved; // draft_add's own
    VEC(uint8_t) kinds;
};

// ---- builder.c ----

// Begins a public function, and makes it return `failure` if the builder has failed or goes on to. Nothing that has
// changed is read after the jump, so it does not matter what that clobbers.
#define BEGIN_CALL(draft, failure) \
    if (!(draft) || (draft)->job.status) return failure; \
    (draft)->call = __func__; \
    if (setjmp((draft)->job.unwind)) return failure
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// Where a line is, for a diagnostic.
smelt_diagnostic draft_where(const Draft *draft, Line line);

#define EXPECT(draft, condition, ...) \
    ((condition) ? (void)0 : job_fail(&(draft)->job, SMELT_INVALID_ARGUMENT, __VA_ARGS__))

// ---- lookup.c: each fails the call unless its argument is what it should be ----

const OpInfo *draft_opcode(Draft *draft, const char *name);
uint32_t draft_enumerant(Draft *draft, OperandKind kind, const char *names);

// These see through a forward reference that is resolved. The second takes one that is not, too.
Definition *draft_get(Draft *draft, Id id);
Definition *draft_get_type(Draft *draft, Id id);
Definition *draft_get_op(Draft *draft, Id id, Op op, const char *what);
Definition *draft_type_of(Draft *draft, Id value);

static inline uint32_t operand_of(const Definition *definition, uint32_t index) {
    return definition->operands.code->words.data[definition->operands.offset + index];
}

// ---- instructions.c ----

Definition *draft_new_id(Draft *draft, Op op, Id type);

// Checks an instruction, and adds it to `code` or else where it belongs. Returns its result, or 0.
Id draft_add_to(Draft *draft, Code *code, Op op, Id type, const uint32_t *operands, uint32_t count);
static inline Id draft_add(Draft *draft, Op op, Id type, const uint32_t *operands, uint32_t count) {
    return draft_add_to(draft, NULL, op, type, operands, count);
}
#define ADD(draft, op, type, ...) draft_add(draft, op, type, WORDS(__VA_ARGS__))

// Appends an id to a run, on behalf of a function or a global, if any.
void draft_mention(Draft *draft, Code *code, Definition *user, Id id);

// Gather operands in `scratch`, from the caller's arguments. The first empties it.
void gather_first(Draft *draft, const uint32_t *words, size_t count);
void gather(Draft *draft, const uint32_t *words, size_t count);
void gather_string(Draft *draft, const char *string);
static inline Id add_gathered(Draft *draft, Op op, Id type) {
    return draft_add(draft, op, type, draft->scratch.data, draft->scratch.count);
}

// Fails the call if an instruction cannot be so long.
void check_length(Draft *draft, size_t words);

void append_string(Arena *arena, Words *to, const char *string);

// ---- types.c ----

// Appends a literal of a scalar type that is 1 to 64 bits wide.
void append_number(Draft *draft, Words *to, const Definition *type, uint64_t bits);

// ---- annotations.c ----

void draft_decorate(Draft *draft, Id target, Decoration decoration, uint32_t value);

// ---- functions.c ----

DraftFunction *draft_function(Draft *draft);
DraftBlock *draft_block(Draft *draft);
DraftBlock *draft_new_block(Draft *draft);
void draft_enter(Draft *draft, DraftBlock *block);
void draft_close_block(DraftBlock *block);
void draft_mark_live(DraftBlock *block);

// ---- needs.c ----

// Notes what an instruction needs, while `resolved` and `kinds` hold its operands. `result` may be NULL.
void note_needs(Draft *draft, const OpInfo *info, Definition *result, ExtSet set);
void note_enumerant(Draft *draft, OperandKind kind, uint32_t value);

// ---- enabling.c ----

// `module` is in the kept arena of the job of `arena`.
void write_capabilities_and_extensions(const Draft *draft, Arena *arena, Words *module);

// ---- write.c ----

// The module, in the job's kept arena. Fails that job if the draft is not whole.
Words draft_write(const Draft *draft, Job *job);
