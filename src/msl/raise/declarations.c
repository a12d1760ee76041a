// Decides where each variable and named value is declared: at the statement that first sets it, if C's scopes let
// all its uses see that; else just before the statement that holds them all.
#include "msl/raise/raise.h"
#include "msl/tree.h"

// A scope of C.
typedef struct Braces {
    struct Braces *outer;
    Statement *owner; // in `outer`
    bool is_closed, is_in_loop;
} Braces;

typedef struct Lifetime {
    Id id;
    Braces *scope;
    Statement *anchor; // in that scope: the first that mentions it
    bool is_set_there; // by the anchor itself, and whole
    uint32_t last_use; // on the walk's clock
} Lifetime;

// A for loop, and the simple statements just before it, one of which may become its start.
typedef struct Start {
    Statement **link; // to the first of those
    Compound *loop;
    uint32_t end; // of the loop
} Start;

typedef struct Declarer {
    Msl *msl;
    VEC(Lifetime) lifetimes;
    VEC(Start) starts;
    Braces *scope;
    Statement *statement;
    uint32_t clock;
} Declarer;

static void leave_scope(Lifetime *lifetime) {
    lifetime->anchor = lifetime->scope->owner;
    lifetime->scope = lifetime->scope->outer;
    lifetime->is_set_there = false;
}

// A value's scratch is the index of its lifetime, if that is its own.
static void mention(Declarer *declarer, Id id, bool sets) {
    uint32_t *index = &ir_get(declarer->msl->module, id)->scratch;
    if (*index >= declarer->lifetimes.count || declarer->lifetimes.data[*index].id != id) {
        *index = declarer->lifetimes.count;
        VEC_PUSH(declarer->msl->arena, &declarer->lifetimes,
                 (Lifetime){id, declarer->scope, declarer->statement, sets});
    }
    Lifetime *lifetime = &declarer->lifetimes.data[*index];
    while (lifetime->scope->is_closed) leave_scope(lifetime);
    lifetime->last_use = declarer->clock;
}

static void read_value(Declarer *declarer, Id id) {
    const Msl *msl = declarer->msl;
    const Inst *inst = ir_get(msl->module, id);
    if (is_written_out(msl, id)) {
        FOR_EACH_USE(use, inst) read_value(declarer, *use);
    } else if (is_local_variable(inst) || (msl->values[id].position && !msl->values[id].is_shared)) {
        mention(declarer, home_of(msl, id), false);
    }
}

// A store through a phi of pointers sets what that points to, and not the phi.
static bool sets_whole_local(const Module *module, const Inst *inst) {
    if (inst->op != OpStore) return inst->op == OpMslAssign;
    const Inst *target = ir_operand(module, inst, STORE_POINTER);
    return target->op == OpVariable && !inst_is_global(target);
}

// The steps of a for loop can declare nothing.
static void visit_instruction(Declarer *declarer, const Inst *inst, bool may_declare) {
    const Msl *msl = declarer->msl;
    if (sets_whole_local(msl->module, inst)) {
        read_value(declarer, inst->operands[STORE_VALUE]);
        mention(declarer, inst->operands[STORE_POINTER], may_declare);
        return;
    }
    FOR_EACH_USE(use, inst) read_value(declarer, *use);
    if (msl->values[inst->id].uses) mention(declarer, home_of(msl, inst->id), !msl->values[inst->id].home);
}

static void visit_list(Declarer *declarer, Statement **link);

static void visit_scope(Declarer *declarer, Statement *owner, Statement **list) {
    Braces *outer = declarer->scope, *scope = NEW_UNSET(declarer->msl->arena, Braces, 1);
    *scope = (Braces){outer, owner, false, outer && (outer->is_in_loop || owner->kind == StatementLoop)};
    declarer->scope = scope;
    visit_list(declarer, list);
    scope->is_closed = true;
    declarer->scope = outer;
    declarer->statement = owner;
}

static void visit_compound(Declarer *declarer, Compound *statement) {
    if (!statement->tests_last) read_value(declarer, statement->head.value);
    if (statement->head.kind == StatementSwitch) {
        for (Statement *arm = statement->body; arm; arm = arm->next)
            visit_scope(declarer, &statement->head, &compound(arm)->body);
        return;
    }
    visit_scope(declarer, &statement->head, &statement->body);
    if (statement->tests_last) {
        read_value(declarer, statement->head.value);
    } else if (statement->head.kind == StatementLoop && !statement->has_prelude) {
        for (const Statement *step = statement->other; step; step = step->next)
            visit_instruction(declarer, ir_get(declarer->msl->module, step->value), false);
    } else if (statement->other) {
        visit_scope(declarer, &statement->head, &statement->other);
    }
}

static void visit_list(Declarer *declarer, Statement **link) {
    for (Statement **run = link; *link; link = &(*link)->next) {
        Statement *statement = declarer->statement = *link;
        declarer->clock++;
        if (statement->kind == StatementInst)
            visit_instruction(declarer, ir_get(declarer->msl->module, statement->value), true);
        if (!has_body(statement)) continue;
        visit_compound(declarer, compound(statement));
        if (statement->kind == StatementLoop && compound(statement)->other && !compound(statement)->has_prelude) {
            VEC_PUSH(declarer->msl->arena, &declarer->starts, (Start){run, compound(statement), declarer->clock});
        }
        run = &statement->next;
    }
}

static void declare(Msl *msl, Lifetime *lifetime) {
    if (lifetime->is_set_there) {
        lifetime->anchor->declares = true;
        return;
    }
    // A variable may carry a value from one round to the next.
    while (ir_op(msl->module, lifetime->id) == OpVariable && lifetime->scope->is_in_loop) leave_scope(lifetime);
    Hoisted hoisted = {lifetime->id, lifetime->anchor->hoisted};
    lifetime->anchor->hoisted = arena_copy(msl->arena, &hoisted, sizeof hoisted);
}

// The start declares a variable of the condition that is dead after the loop. Only a constant one passes other
// statements.
static void move_into_loop(Declarer *declarer, Start start) {
    const Msl *msl = declarer->msl;
    Statement **found = NULL;
    Id variable = 0;
    for (Statement **link = start.link; *link != &start.loop->head; link = &(*link)->next) {
        const Statement *statement = *link;
        const Inst *inst = ir_get(msl->module, statement->value);
        if (found && inst_mentions(msl, inst->id, variable)) found = NULL;
        if (!statement->declares || statement->hoisted || !is_assignment(inst)) continue;
        Id target = inst->operands[STORE_POINTER];
        bool can_move =
            statement->next == &start.loop->head || inst_is_global(ir_operand(msl->module, inst, STORE_VALUE));
        if (can_move && value_mentions(msl, start.loop->head.value, target) &&
            declarer->lifetimes.data[ir_get(msl->module, target)->scratch].last_use <= start.end) {
            found = link;
            variable = target;
        }
    }
    if (!found) return;
    start.loop->start = *found;
    *found = (*found)->next;
}

void place_declarations(Msl *msl) {
    Declarer declarer = {.msl = msl};
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        visit_scope(&declarer, NULL, &(*routine)->body);
        for (uint32_t i = declarer.lifetimes.count; i-- > 0;) declare(msl, &declarer.lifetimes.data[i]);
        FOR_EACH_ITEM(Start, start, declarer.starts) move_into_loop(&declarer, *start);
        declarer.lifetimes.count = declarer.starts.count = 0;
    }
}
