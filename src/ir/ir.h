// The IR: SPIR-V's own instructions, as fixed-size records that an id indexes.
//
//  - Every instruction has an id, whether or not it has a result, and 0 is no instruction. Load numbers
//    them in file order; store numbers the results afresh.
//  - Records never move, so an `Inst *` stays good while the module grows.
//  - Names and decorations hang on their target (ir/annotations.h), and source lines and debug scopes on
//    the instructions that they cover, so a pass meets none of them in a block.
//  - There are no use lists. ir_replace leaves a forwarding address, and ir_resolve_function rewrites all
//    uses in one sweep. Between passes, no operand names a replaced instruction.
#pragma once

#include "base/job.h"
#include "base/table.h"
#include "grammar/grammar.h"

typedef uint32_t Id;
typedef Words Ids;
typedef struct Block Block;
typedef struct Function Function;

// Opcodes of Smelt's own, above all of SPIR-V's.
enum {
    OpRemoved = 0xf000, // was taken out of the module
    OpReplaced,         // likewise, and its uses now mean `replacement`
    OpUndefined,        // while loading: an id that the input uses and never defines
    OP_FIRST_DIALECT,   // a back end may number its own instructions from here
};

enum { MASKED_OPERANDS = 32 };

typedef struct Inst {
    uint16_t op;
    uint16_t count; // of operand words, which follow the result in SPIR-V's order
    Id id, type;
    uint32_t id_mask; // a bit for each id among the first MASKED_OPERANDS operands, as their kinds say
    union {
        uint32_t *operands; // followed by an OperandKind byte for each: see inst_kinds
        Block *block;       // of an OpLabel, which has no operands
    };
    struct Inst *next; // in its block, its section or its function's parameters; after the last, the record of id 0
    Id previous;       // likewise. Only `next` is an address, which halves the loads on which every sweep waits
    union {
        Id parent;               // the label of its block; the function of a label or parameter; else 0
        uint32_t function_index; // of an OpFunction: see ir_function
        Id replacement;          // of an OpReplaced
    };
    Id annotations;    // see ir/annotations.h
    uint32_t location; // in Module.locations; 0 if unknown
    uint32_t scratch;  // any pass may use it, and none may trust what it finds there
    uint8_t ext_set;   // the ExtSet of OpExtInst and OpExtInstImport; else ExtSetNone
    uint8_t section;   // the Section that lists it, or SectionNone
} Inst;

typedef struct List {
    Id first, last;
} List;

// Phis come first and the terminator last, with the merge instruction, if any, just before it.
struct Block {
    Id id;          // of its OpLabel
    uint32_t index; // set by the latest Cfg of its function
    List insts;
    Function *function; // NULL while it is in none
    Block *previous, *next;
};

struct Function {
    Id id; // of its OpFunction
    List parameters;
    Block *first, *last; // NULL in a declaration. A block comes after those that dominate it
    bool removed;
};

// The parts of a module outside its functions, in the order of SPIR-V 2.4, "Logical Layout of a Module".
typedef enum Section {
    SectionNone,
    SectionCapabilities,
    SectionExtensions,
    SectionImports,
    SectionMemoryModel,
    SectionAddressMode, // OpSamplerImageAddressingModeNV
    SectionEntryPoints,
    SectionExecutionModes,
    SectionSources,
    SectionNames, // always empty: names hang on their targets
    SectionProcesses,
    SectionDecorations, // likewise
    SectionGlobals,     // types, constants, variables, and non-semantic instructions about them
    SectionTrailing,    // what follows the first function: non-semantic instructions and graphs
    SECTION_COUNT,
} Section;

// The debug instructions in force at an instruction. They are records outside any list.
typedef struct Location {
    Id line;        // OpLine
    Id debug_line;  // DebugLine
    Id debug_scope; // DebugScope
} Location;

// Where a loaded instruction came from.
typedef struct Origin {
    uint32_t offset; // in words
    uint32_t number; // its result id in the input, or 0
} Origin;

enum { PAGE_INSTS = 256 }; // records are allocated so many at a time

typedef struct Module {
    VEC(Inst *) records; // by id
    Id id_count;         // one more than the greatest id
    Job *job;
    Arena *arena; // holds the whole module
    uint32_t version, generator, schema;
    List sections[SECTION_COUNT];
    VEC(Function *) functions; // removed ones included
    VEC(Location) locations;

    // Ids below loaded_count are the instructions of the input, all of them, in its order.
    Id loaded_count;
    Origin *origins;
    const struct SourceMap *source_map; // NULL unless the input was assembly

    bool is_unchecked; // no validator has seen it, so a fault that store finds is the input's

    Table interned; // see ir/types.h; filled on first use
    bool is_interned;
} Module;

Module *ir_create(Job *job, uint32_t version);
void ir_destroy(Module *module);

// ---- Reading ----

static inline Inst *ir_get(const Module *module, Id id) { return module->records.data[id]; }

// Id 0 is an OpNop with no operands and no type, so these chain safely.
static inline Op ir_op(const Module *module, Id id) { return (Op)ir_get(module, id)->op; }
static inline Id ir_type_id(const Module *module, Id value) { return ir_get(module, value)->type; }
static inline Inst *ir_type_of(const Module *module, Id value) { return ir_get(module, ir_type_id(module, value)); }
static inline Inst *ir_operand(const Module *module, const Inst *inst, uint32_t index) {
    return ir_get(module, inst->operands[index]);
}

static inline uint8_t *inst_kinds(const Inst *inst) { return (uint8_t *)(inst->operands + inst->count); }
static inline const char *inst_string(const Inst *inst, uint32_t index) { return (const char *)&inst->operands[index]; }

static inline Block *ir_block(const Module *module, Id label) { return ir_get(module, label)->block; }
static inline Function *ir_function(const Module *module, Id id) {
    return module->functions.data[ir_get(module, id)->function_index];
}

// Whether it is declared outside all functions. A function itself is not.
static inline bool inst_is_global(const Inst *inst) { return inst->section != SectionNone; }

// Whether it is a function, or was declared after one.
static inline bool inst_stands_among_functions(const Inst *inst) {
    return inst->op == OpFunction || inst->section == SectionTrailing;
}

// False for what was removed, and for annotations. A location that the input had in a block counts.
static inline bool inst_is_in_module(const Inst *inst) {
    return inst->op < OpRemoved && (inst->section != SectionNone || inst->parent || inst->op == OpFunction);
}

static inline Inst *ir_terminator(const Module *module, const Block *block) {
    return ir_get(module, block->insts.last);
}

// The block's OpSelectionMerge or OpLoopMerge, or NULL.
static inline Inst *ir_merge(const Module *module, const Block *block) {
    Inst *inst = ir_get(module, ir_terminator(module, block)->previous);
    return inst->op == OpSelectionMerge || inst->op == OpLoopMerge ? inst : NULL;
}

// Arithmetic, comparisons and bit operations: much of all code, and in a valid module never given a pointer or a
// handle.
static inline bool op_takes_only_numbers(uint32_t op) { return op >= OpSNegate && op <= OpBitCount && op != OpSelect; }

static inline bool op_is_variable(uint32_t op) { return op == OpVariable || op == OpUntypedVariableKHR; }
static inline bool op_is_pointer_type(uint32_t op) { return op == OpTypePointer || op == OpTypeUntypedPointerKHR; }
static inline bool op_is_array_type(uint32_t op) { return op == OpTypeArray || op == OpTypeRuntimeArray; }

static inline bool op_is_terminator(uint32_t op) {
    return op >= OpBranch && (op <= OpUnreachable || op == OpTerminateInvocation || op == OpIgnoreIntersectionKHR ||
                              op == OpTerminateRayKHR || op == OpEmitMeshTasksEXT || op == OpAbortKHR);
}
bool op_is_type_by_grammar(uint32_t op); // the slow half of the next
static inline bool op_is_type(uint32_t op) {
    return op < OpTypePipeStorage ? op >= OpTypeVoid && op <= OpTypePipe : op_is_type_by_grammar(op);
}
bool op_is_constant(uint32_t op); // specialization constants included, OpUndef not
bool op_is_spec_constant(uint32_t op);

// The specialization constants that can have a SpecId.
static inline bool op_is_spec_scalar(uint32_t op) {
    return op == OpSpecConstant || op == OpSpecConstantTrue || op == OpSpecConstantFalse;
}

static inline bool inst_is_chain(const Inst *inst) {
    return inst->op == OpAccessChain || inst->op == OpInBoundsAccessChain;
}

static inline bool inst_is_pointer_chain(const Inst *inst) {
    return inst->op == OpPtrAccessChain || inst->op == OpInBoundsPtrAccessChain;
}

bool ir_has_capability(const Module *module, Capability capability); // declared, or implied by one that is
bool ir_has_extension(const Module *module, const char *name);

// The body may remove or replace the current instruction and insert anywhere. It meets what it inserts
// after the current instruction, unless it then removes that.
#define FOR_EACH_INST(inst, module, list) \
    for (Inst *inst = ir_get(module, (list).first), *inst##_end = ir_get(module, 0); inst != inst##_end; \
         inst = inst->next)

#define FOR_EACH_INST_BACKWARD(inst, module, list) \
    for (Inst *inst = ir_get(module, (list).last); inst->id; inst = ir_get(module, inst->previous))

#define FOR_EACH_PHI(phi, module, block) \
    for (Inst *phi = ir_get(module, (block)->insts.first); phi->op == OpPhi; phi = phi->next)

// The body may remove the current block.
#define FOR_EACH_BLOCK(block, function) for (Block *block = (function)->first; block; block = block->next)

// Every instruction in a function's blocks, under FOR_EACH_INST's terms.
#define FOR_EACH_INST_IN(inst, module, function) \
    FOR_EACH_BLOCK(inst##_block, function) \
        FOR_EACH_INST(inst, module, inst##_block->insts)

static inline Function *ir_function_from(const Module *module, uint32_t index) {
    while (index < module->functions.count && module->functions.data[index]->removed) index++;
    return index < module->functions.count ? module->functions.data[index] : NULL;
}

#define FOR_EACH_FUNCTION(function, module) \
    for (Function *function = ir_function_from(module, 0); function; \
         function = ir_function_from(module, ir_get(module, function->id)->function_index + 1))

// A step of FOR_EACH_USE. A test of each operand's kind would often be mispredicted, and the mask needs none.
static inline Id *next_use(const Inst *inst, uint32_t *mask, uint32_t *unmasked) {
    if (LIKELY(*mask)) {
        Id *use = &inst->operands[__builtin_ctz(*mask)];
        *mask &= *mask - 1;
        return use;
    }
    while (!LIKELY(*unmasked >= inst->count)) {
        uint32_t index = (*unmasked)++;
        if (kind_is_id(inst_kinds(inst)[index])) return &inst->operands[index];
    }
    return NULL;
}

// `use` is an `Id *` to each operand that is an id. The result type is not an operand. The body may change the ids, but
// not the number or the kinds of the operands.
#define FOR_EACH_USE(use, inst) \
    for (Id use##_mask = (inst)->id_mask, use##_unmasked = MASKED_OPERANDS, *use; \
         (use = next_use(inst, &use##_mask, &use##_unmasked));)

// The same, for the operands that have one opcode.
#define FOR_EACH_USE_OF(use, module, inst, opcode) \
    FOR_EACH_USE(use, inst) \
        if (ir_get(module, *use)->op == (opcode))

// `target` is an `Id *` to each label that a terminator may branch to, repeats included.
#define FOR_EACH_TARGET(target, terminator) \
    FOR_EACH_USE(target, terminator) \
        if ((terminator)->op == OpBranch || \
            (target != (terminator)->operands && \
             ((terminator)->op == OpBranchConditional || (terminator)->op == OpSwitch)))

// ---- Changing ---- (ir/builder.h makes and places instructions in one step)

void ir_add_page(Module *module);

// Takes in one piece the memory for so many instructions, which have so many words in all.
void ir_reserve(Module *module, uint32_t count, uint32_t word_count);

// Each operand has its word and its kind.
enum { OPERAND_BYTES = sizeof(uint32_t) + 1 };

// Whoever sets the kinds of operands then calls one of these. The second is for so many ids, and then literals.
void ir_mask_ids(Inst *inst);
static inline void ir_mask_leading_ids(Inst *inst, uint32_t count) {
    inst->id_mask = (uint32_t)(((uint64_t)1 << MIN(count, MASKED_OPERANDS)) - 1);
}

// Gives `inst` room for `count` operands, whose values and kinds the caller sets. They are masked as ids.
static inline void ir_allocate_operands(Module *module, Inst *inst, uint32_t count) {
    inst->count = (uint16_t)count;
    ir_mask_leading_ids(inst, count);
    inst->operands = arena_alloc(module->arena, (size_t)count * OPERAND_BYTES);
}

// An instruction in no list, with room for operands as above.
static inline Inst *ir_new_unset(Module *module, uint32_t op, Id type, uint32_t count) {
    if (module->id_count % PAGE_INSTS == 0) ir_add_page(module);
    Inst *inst = ir_get(module, module->id_count);
    *inst = (Inst){.op = (uint16_t)op, .id = module->id_count++, .type = type, .next = ir_get(module, 0)};
    ir_allocate_operands(module, inst, count);
    return inst;
}

// An instruction in no list. The grammar gives the operands' kinds; those of a dialect are all ids.
Inst *ir_new(Module *module, uint32_t op, Id type, const uint32_t *operands, uint32_t count);

// A copy in no list, with the same operands, annotations and location. Not for labels or functions.
Inst *ir_clone(Module *module, const Inst *inst);

// Makes `inst` another instruction with the same id, type and place. `operands` may be its own.
void ir_rewrite(Module *module, Inst *inst, uint32_t op, const uint32_t *operands, uint32_t count);
void ir_erase_operands(Inst *inst, uint32_t first, uint32_t count);
static inline void ir_clear_operands(Inst *inst) {
    inst->count = 0;
    inst->id_mask = 0;
}

// `WORDS(a, b, c)` is the `operands, count` that these functions take.
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, (uint32_t)COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

static inline bool is_among(uint32_t value, const uint32_t *set, uint32_t count) {
    bool is_found = false;
    UNROLLED
    for (uint32_t i = 0; i < count; i++) is_found |= set[i] == value;
    return is_found;
}
#define IS_ONE_OF(value, ...) is_among(value, WORDS(__VA_ARGS__))

static inline void list_insert(Module *module, List *list, Id before, Inst *inst) {
    inst->next = ir_get(module, before);
    Id *backward = before ? &inst->next->previous : &list->last;
    inst->previous = *backward;
    *backward = inst->id;
    if (inst->previous) ir_get(module, inst->previous)->next = inst;
    else list->first = inst->id;
}

// Each puts an instruction that is in no list before `before`, or last if that is 0.
static inline void ir_insert(Module *module, Block *block, Id before, Inst *inst) {
    inst->parent = block->id;
    list_insert(module, &block->insts, before, inst);
}
void ir_insert_global(Module *module, Section section, Id before, Inst *inst);
void ir_insert_parameter(Module *module, Function *function, Id before, Inst *inst);

// Takes it out of its list, to be inserted elsewhere.
void ir_unlink(Module *module, Inst *inst);
void ir_remove(Module *module, Inst *inst);
void ir_replace(Module *module, Inst *inst, Id value);

Id ir_resolve_slow(const Module *module, Id id);

// What `id` means now.
static inline Id ir_resolve(const Module *module, Id id) {
    return ir_get(module, id)->op == OpReplaced ? ir_resolve_slow(module, id) : id;
}

static inline void ir_resolve_operands(const Module *module, Inst *inst) {
    FOR_EACH_USE_OF(use, module, inst, OpReplaced) *use = ir_resolve_slow(module, *use);
}

void ir_resolve_function(Module *module, Function *function);

// Enough where only phis can name what was replaced.
void ir_resolve_phis(Module *module, Function *function);

// After globals were replaced: resolves operands and types everywhere.
void ir_resolve_from(Module *module, Id first); // where no earlier instruction can name what was replaced
static inline void ir_resolve_module(Module *module) { ir_resolve_from(module, 1); }

// The same, for one who goes on to sweep the blocks anyway: only in sections, functions and parameters.
void ir_resolve_declarations(Module *module);

// A block with a new label, in no function.
Block *ir_new_block(Module *module);

// Puts a block that is in no function after `after`, or first if that is NULL.
void ir_insert_block(Module *module, Function *function, Block *after, Block *block);
void ir_unlink_block(Block *block);

// Removes a block and its instructions. Branches and phis that name it are the caller's to mend.
void ir_remove_block(Module *module, Block *block);

// Makes an OpFunction record the last function of the module.
Function *ir_add_function(Module *module, Inst *definition);
void ir_remove_function(Module *module, Function *function);

uint32_t ir_add_location(Module *module, Location location);
