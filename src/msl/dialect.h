// The IR as raising leaves it. Of SPIR-V there remain variables, loads, stores, access chains, composite
// construction, extraction and insertion, calls and control flow. All else becomes a form: a piece of MSL with holes.
#pragma once

#include "msl/helpers.h"
#include "msl/operands.h"
#include "msl/program.h"

enum {
    OpMslForm = OP_FIRST_DIALECT, // a place in Msl.forms, then what fills its holes
    OpMslConvert,                 // Type(operand)
    OpMslMutable,                 // a variable that is read by naming it: what a phi becomes
    OpMslAssign,                  // to one of those; its operands are an OpStore's
    OpMslDeclare,                 // a global, in an entry point; with a second operand, as a reference to that
    OpMslColumn,                  // while laying out: see raise/layout.c
    OpMslEscape,                  // likewise
    OpMslTypeSpelled,             // a type that only its Shape describes
};

enum { FORM_PLACE, FORM_ARGUMENTS };
enum { DECLARE_VARIABLE, DECLARE_REFERENT };

// C++'s, from the tightest.
typedef enum Precedence {
    Postfix,
    Unary,
    Product,
    Sum,
    Shift,
    Relation,
    Equality,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Ternary,
    Loosest,
} Precedence;

enum {
    FORM_READS = 1 << 0,      // memory that may change
    FORM_WRITES = 1 << 1,     // or has any other effect
    FORM_CONVERGENT = 1 << 2, // depends on which threads run it
    FORM_LAZY = 1 << 3,       // may skip its operands after the first
    FORM_CHEAP = 1 << 4,      // better written again than named
    FORM_COMPOUND = 1 << 5,   // "$ op $", where op= exists
    FORM_NO_RESULT = 1 << 6,  // SPIR-V gives a result, and Metal none
    FORM_MOVE = 1 << 7,       // a copy on its way into a phi's variable
};

// In `text`, each $ takes the next operand, a value or a type, and $... all that are left. @ is the result's type.
// The printer adds parentheses where an operand needs them.
struct Form {
    const char *text;
    uint8_t precedence; // Precedence
    uint8_t flags;      // FORM_*
    uint8_t helper;     // the Helper that it calls
};

static inline const Form *form_of(const Msl *msl, const Inst *inst) {
    return &msl->forms.data[inst->operands[FORM_PLACE]];
}

// For a helper that no form names.
static inline void use_helper(Msl *msl, Helper helper) { msl->helpers |= (uint64_t)1 << helper; }

// An instruction in no block.
Inst *new_form(Msl *msl, Form form, Id type, const Id *operands, uint32_t count);
Id build_form(Msl *msl, Builder *builder, Form form, Id type, const Id *operands, uint32_t count);

// Turns an instruction into a form. `operands` may be its own.
void become_form(Msl *msl, Inst *inst, Form form, const Id *operands, uint32_t count);

// The same for a form that gives `type`, which is then converted to the instruction's.
void become_form_as(Msl *msl, Inst *inst, Id type, Form form, const Id *operands, uint32_t count);

// Makes `inst` mean `value`, converted to its type.
void become_value(Msl *msl, Inst *inst, Id value);

#define BUILD_CALL(msl, builder, text, type, ...) build_form(msl, builder, (Form){text}, type, WORDS(__VA_ARGS__))
#define BUILD_OPERATOR(msl, builder, text, precedence, type, ...) \
    build_form(msl, builder, (Form){text, precedence}, type, WORDS(__VA_ARGS__))

// Where to compute something for one of the instruction's operands: for a phi's, at the end of its block.
Builder builder_for_use(Module *module, const Inst *user, const Id *use);

// The value of a built-in that is `count` 32-bit integers.
Id build_built_in(Msl *msl, Builder *builder, BuiltIn built_in, uint32_t count);

// Converts by value, which between integers of one width keeps the bits. Does nothing where it can.
Id build_convert(Builder *builder, Id type, Id value);

// The same integers, signed or not.
Id build_signed(Builder *builder, Id value, bool is_signed);

// `count` components from `first`, which may be the whole of a vector or a scalar.
Id build_swizzle(Msl *msl, Builder *builder, Id value, uint32_t first, uint32_t count);

// A pointer to a part of what `pointer` points to. `index` is a constant for a struct.
Id build_step(Builder *builder, Id pointer, Id index);
Id build_member(Builder *builder, Id pointer, uint32_t index);

// The type into which the last index of an access chain steps.
Id last_container(const Module *module, const Inst *chain);

// The same address, or one that many bytes on, as a pointer to another type.
Id build_pointer_cast(Msl *msl, Builder *builder, Id pointer, Id pointee);
Id build_pointer_offset(Msl *msl, Builder *builder, Id pointer, Id bytes, Id pointee);

// An empty block, just after another.
Block *append_block(Module *module, Block *after);

// `for (uint index = first; index < end; index += stride)`. The builder, which must be at the end of an unfinished
// block, moves into the body, and then past the loop.
typedef struct CountedLoop {
    Id index;
    Block *header;
} CountedLoop;

CountedLoop begin_loop(Msl *msl, Builder *builder, Id first, Id end, Id stride);
void end_loop(Msl *msl, Builder *builder, CountedLoop loop);

// ---- Types ----

typedef struct Field {
    const char *name;      // a wish; may be NULL
    const char *attribute; // without its brackets; may be NULL
    uint64_t padding;      // the bytes before it
    uint32_t offset;
    bool is_overlaid; // shares bytes with the next, so is not declared, and is reached through its offset
    bool is_c_array;
    bool is_shared; // by several inputs or outputs
} Field;

// How a type that the back end made differs from a plain one with the same operands.
struct Shape {
    const char *spelling; // of an OpMslTypeSpelled; the wished-for name of a struct
    Field *fields;        // of a struct, by member
    uint32_t *order;      // its members as they are declared; NULL if in their own order
    uint32_t stride;      // of an array whose elements are wrapped to that size; else 0
    bool is_descriptors;  // an unbounded array of resources
    bool is_packed;       // a vector with a scalar's alignment and no spare component
    bool is_matrix;       // stands for a matrix, or an array of them
    bool is_const;        // a pointer to a buffer in an argument buffer, which is only read
    bool is_by_row;       // a matrix or array whose elements are the rows of a matrix
};

Id new_shaped_type(Msl *msl, uint32_t op, const uint32_t *operands, uint32_t count, Shape shape);
Id spelled_type(Msl *msl, const char *spelling);

// NULL for a plain type. Shaped types are in no section, so that they are never interned.
static inline const Shape *shape_of(const Msl *msl, const Inst *type) {
    return type->section || !type->id ? NULL : msl->shapes.data[type->scratch];
}

// "float", "ushort"...
const char *scalar_name(const Module *module, Id type);

// "device", "thread"...
const char *address_space(StorageClass storage);

static inline Id pointee_of(const Module *module, Id pointer) {
    return type_pointee(module, ir_type_id(module, pointer));
}

static inline bool is_pointer(const Module *module, Id value) { return ir_type_of(module, value)->op == OpTypePointer; }
static inline bool is_array(const Inst *type) { return type->op == OpTypeArray || type->op == OpTypeRuntimeArray; }
static inline bool is_aggregate(const Inst *type) { return type->op == OpTypeStruct || is_array(type); }

static inline bool is_signed(const Module *module, Id type) {
    return type_is_integer(module, type) && type_scalar(module, type)->operands[INT_SIGNEDNESS];
}

static inline bool is_constant_zero(const Module *module, Id value) {
    uint64_t bits;
    return constant_value(module, value, &bits) && bits == 0;
}

// An image, a sampler, or an array of them.
static inline bool is_handle(const Module *module, Id id) {
    const Inst *type = ir_get(module, id);
    while (is_array(type)) type = ir_operand(module, type, TYPE_ELEMENT);
    return type->op == OpTypeImage || type->op == OpTypeSampler || type->op == OpTypeSampledImage ||
           type->op == OpMslTypeSpelled;
}

// Whether decorations say where its data lies.
static inline bool has_explicit_layout(StorageClass storage) {
    return storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
           storage == StorageClassPushConstant || storage == StorageClassPhysicalStorageBuffer;
}

Id type_with_sign(Module *module, Id type, bool wants_sign);
