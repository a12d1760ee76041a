// A function's body as a tree of statements, and what is known of each value in it. The last lowerings build
// both, and the printer reads them.
#pragma once

#include "msl/dialect.h"

// Every walk of the tree recurses, so this bounds the stack. It is SPIR-V's own default limit.
enum { MAX_NESTING = 1024 };

typedef enum StatementKind {
    StatementInst,
    StatementIf,
    StatementLoop,
    StatementSwitch, // its body is a list of cases
    StatementCase,
    StatementOnce, // do { } while (false), for a switch that is only there to be left
    StatementBreak,
    StatementContinue,
} StatementKind;

typedef struct Hoisted {
    Id variable;
    struct Hoisted *next;
} Hoisted;

struct Statement {
    uint8_t kind;     // StatementKind
    bool is_negated;  // its condition
    bool declares;    // the value or variable that it sets
    bool is_compound; // an assignment whose value is a FORM_COMPOUND of what it assigns to
    Id value;         // the instruction, the condition or the selector
    Statement *next;
    Hoisted *hoisted; // declared just before it
};

// A statement of any kind that has a body.
typedef struct Compound {
    Statement head;
    Statement *body;
    Statement *other; // the else branch, or what a loop does before it goes round
    Statement *start; // of a for loop
    bool tests_last;  // a do-while loop
    bool has_prelude; // a loop's `other` is no list of expressions, and so opens each round but the first
    Ids labels;       // of a case: constants, and 0 for the default
    uint32_t jumps;   // how many statements continue a loop, or leave a Once
    uint32_t first;   // its position
} Compound;

static inline bool has_body(const Statement *statement) {
    return statement->kind >= StatementIf && statement->kind <= StatementOnce;
}

static inline Compound *compound(const Statement *statement) { return (Compound *)statement; }

typedef enum Placement {
    Named,      // computed at its own statement; so is all that has none, such as a constant
    Inlined,    // written out at its only use
    Repeated,   // written out at each use
    Overwrites, // an insertion into the variable of its composite, which has no other use
} Placement;

struct Value {
    uint32_t uses;
    uint32_t writes, first_write; // of a variable: how many there are, and the position of the first
    uint32_t position;            // of its statement, counted through the module; 0 if it has none
    uint32_t list;                // tells one list of statements from another
    uint32_t reads;               // what its expression depends on: see raise/expressions.c
    Id home;                      // of an Overwrites: the value whose variable it shares
    uint32_t placement : 2;       // Placement
    uint32_t candidate : 14;      // see raise/coalesce.c
    uint32_t weight : 12;         // roughly, the length of its expression
    uint32_t is_shared : 1;       // computed at program scope, for the functions
    uint32_t holds_inlined : 1;   // its expression has an Inlined value in it
    uint32_t has_effect : 1;
    uint32_t is_pinned : 1; // a Repeated value whose operands have been made to last
};

// Makes room in Msl.values for all the instructions that there are now.
void reserve_values(Msl *msl);

// Whether the variable's name is in what is printed for a use of the value, or for the instruction itself.
bool value_mentions(const Msl *msl, Id value, Id variable);
bool inst_mentions(const Msl *msl, Id inst, Id variable);

static inline Id home_of(const Msl *msl, Id id) { return msl->values[id].home ? msl->values[id].home : id; }

static inline bool is_written_out(const Msl *msl, Id id) {
    return msl->values[id].placement == Inlined || msl->values[id].placement == Repeated;
}

static inline bool is_local_variable(const Inst *inst) {
    return inst->op == OpMslMutable || (inst->op == OpVariable && !inst_is_global(inst));
}

static inline bool is_assignment(const Inst *inst) { return inst->op == OpStore || inst->op == OpMslAssign; }
static inline bool is_insertion(const Inst *inst) {
    return inst->op == OpCompositeInsert || inst->op == OpVectorInsertDynamic;
}

// The operand that is the composite before the insertion.
static inline Id *inserted_into(const Inst *insertion) {
    return &insertion->operands[insertion->op == OpCompositeInsert ? INSERT_COMPOSITE : DYNAMIC_VECTOR];
}
