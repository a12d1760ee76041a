// What the families of rules share.
//
// A check is about one instruction, `v->inst`. When a rule is broken, REQUIRE reports it and abandons the
// check, and validation goes on with the next one. So each line of a check may assume all the lines above it.
#pragma once

#include "binary/environment.h"
#include "ir/annotations.h"
#include "ir/report.h"
#include "ir/types.h"
#include "validate/shapes.h"
#include "validate/stages.h"

typedef enum Health {
    HealthSound,
    HealthFaulty,  // it breaks a rule; its users are not checked, since they would repeat the complaint
    HealthUnsound, // it makes no sense, so neither do its users, nor the rules about the whole module
} Health;

// An operand whose definition is in another block.
typedef struct DistantUse {
    Id user, value;
} DistantUse;

// The type that an instruction takes an untyped pointer, or a buffer in a heap, to point to.
typedef struct UntypedView {
    StorageClass storage;
    const Type *data;
} UntypedView;

// See precedents.h.
typedef struct Likeness {
    uint32_t op; // with the count of operands above it
    Id function;
    Id type;         // of the result, or of what is stored
    Id first;        // the type of the first operand
    uint32_t second; // that of the second, or an alignment
} Likeness;

typedef struct FunctionFacts {
    Id id, end;    // its instructions have the ids from `id` up to `end`
    Stages stages; // of the entry points that reach it
    Ids callees, globals;
    VEC(DistantUse) distant_uses;
    Id first_label;
    uint32_t variable_count;
    uint32_t visit;      // for walks over the call graph
    Stages entry_stages; // of the entry points that it is
    Ids modes;
    bool is_called;
} FunctionFacts;

typedef struct Validator {
    Module *module;
    Arena *arena;
    const Inst *inst;
    FunctionFacts *function; // that holds `inst`, or NULL
    jmp_buf *abandon;

    smelt_validate_options options; // with the defaults filled in
    const Environment *environment;
    bool is_thorough; // not ValidateCore
    bool is_only;     // ValidateOnly
    bool is_vulkan, is_opencl, is_shader;
    AddressingModel addressing;
    MemoryModel memory_model;
    uint64_t capabilities[CAPABILITY_LIMIT / 64 + 1]; // declared or implied
    bool extensions[EXTENSION_COUNT + 1];
    uint32_t available_below[OpPtrDiff + 1]; // by opcode: with fewer operands than this, it is known to be available
    uint64_t last_choices[OpPtrDiff + 1]; // by opcode: a length and the only choice among the operands, known likewise
    uint64_t available_choices[64]; // by hash: kinds, each with an enumerant or a mask that is known to be available
    Likeness precedents[128];       // by hash

    const Type **types; // by id; `no_type` for what is not a type
    Id *ranges;         // by id: see ids.c
    uint8_t *health;    // by id
    bool has_faults, is_unsound;
    uint32_t warning_count;
    uint32_t limited_contents; // the Contents that may only be stored and converted
    bool has_workgroup_matrix, has_rounded_values;
    Table unique_types;
    Id workgroup_size; // the constant that is that built-in
    Map source_lines;  // these three are debug_lines.c's
    Words line_lengths;
    uint32_t latest_source;
    FunctionFacts *functions;
    VEC(UntypedView) untyped_views;
    Ids pointer_choices; // the instructions that make a variable pointer of another
    Map matrix_parts;    // the pointers into matrices, if there may be variable pointers
    Ids variables;       // the global ones
    Id graph;            // that holds `inst`; these four are graphs.c's
    Map graph_constants, graph_ports;
    Table graph_names;
    Map kernel_names; // clspv.c's
} Validator;

// ---- Reporting ----

// `rule` is a VUID without its "VUID-", and `flag` the option that would allow it; either may be NULL.
_Noreturn void refuse_by(Validator *v, const char *rule, const char *flag, const char *format, ...) PRINTF_LIKE(4);

#define REFUSE(v, ...) refuse_by(v, NULL, NULL, __VA_ARGS__)
#define REQUIRE(v, condition, ...) ((condition) ? (void)0 : REFUSE(v, __VA_ARGS__))

// A rule of every environment, to which Vulkan gives a standalone VUID.
#define REQUIRE_RULE(v, rule, condition, ...) \
    ((condition) ? (void)0 : refuse_by(v, "StandaloneSpirv-" rule, NULL, __VA_ARGS__))

// A standalone rule of Vulkan alone.
#define REQUIRE_VULKAN(v, rule, condition, ...) REQUIRE_RULE(v, rule, !(v)->is_vulkan || (condition), __VA_ARGS__)

// A rule that no pass relies on.
#define REQUIRE_THOROUGH(v, condition, ...) REQUIRE(v, !(v)->is_thorough || (condition), __VA_ARGS__)

// A rule that spirv-val lacks, and that passes rely on.
#define REQUIRE_FOR_PASSES(v, condition, ...) REQUIRE(v, (v)->is_only || (condition), __VA_ARGS__)

// Warns of a rule of Vulkan that spirv-val does not check, and goes on. Only ValidateOnly warns.
void advise(Validator *v, const char *rule, const char *format, ...) PRINTF_LIKE(3);
#define ADVISE(v, rule, condition, ...) ((condition) ? (void)0 : advise(v, "StandaloneSpirv-" rule, __VA_ARGS__))

// SPIR-V 2.17, "Universal Limits". `what` is a plural.
void require_within(Validator *v, uint64_t count, uint32_t limit, const char *flag, const char *what);

void require_capability(Validator *v, Capability capability, const char *what);

// Runs one check on `inst`, and returns whether it passed. Checks may nest.
typedef void Check(Validator *v, const void *argument);
bool run_check(Validator *v, const Inst *inst, Check *check, const void *argument);

static inline const char *name_of(const Validator *v, Id id) { return ir_describe_id(v->module, id); }
static inline const char *type_name(const Validator *v, const Type *type) {
    return type->id ? name_of(v, type->id) : "nothing";
}
static inline const char *op_name(const Validator *v) { return grammar_op_name(v->inst->op); }
static inline const char *storage_name(uint32_t storage) { return grammar_enumerant_name(KindStorageClass, storage); }

// ---- Asking ----

static inline bool has(const Validator *v, Capability capability) {
    return v->capabilities[capability / 64] >> (capability % 64) & 1;
}
static inline bool has_flag(const Validator *v, uint32_t flag) { return v->options.flags & flag; }
static inline bool is_since(const Validator *v, uint32_t version) { return v->module->version >= version; }
static inline const Inst *inst_of(const Validator *v, Id id) { return ir_get(v->module, id); }
static inline Op op_of(const Validator *v, Id id) { return ir_op(v->module, id); }
static inline bool is_decorated(const Validator *v, Id id, Decoration decoration) {
    return ir_decoration(v->module, id, decoration) != NULL;
}
static inline FunctionFacts *facts_of(const Validator *v, Id function) {
    return &v->functions[inst_of(v, function)->function_index];
}

// These give `no_type` where there is none, so they chain safely.
static inline const Type *as_type(const Validator *v, Id id) { return v->types[id]; }
static inline const Type *type_of(const Validator *v, Id value) { return as_type(v, inst_of(v, value)->type); }
static inline const Type *result_type(const Validator *v) { return as_type(v, v->inst->type); }
static inline Id operand(const Validator *v, uint32_t index) { return v->inst->operands[index]; }
static inline const Type *operand_type(const Validator *v, uint32_t index) { return type_of(v, operand(v, index)); }

static inline bool is_constant(const Validator *v, Id id) { return op_is_constant(op_of(v, id)); }
static inline bool is_variable(const Inst *inst) { return op_is_variable(inst->op); }

// Reads an integer that no specialization can change.
static inline bool known_integer(const Validator *v, Id id, uint64_t *value) {
    return is(type_of(v, id), IntScalar) && constant_value(v->module, id, value);
}
