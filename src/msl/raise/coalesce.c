// Gives a phi and the values that flow into it one variable, wherever they are never needed at once. That turns
// `next = sum + x; ... sum = next;` back into `sum += x`.
//
// This is Chaitin's coalescing: liveness is worked out backward over the tree, and a variable interferes with all
// that is live where it is set, except what it is a copy of. It changes only how the code reads, so it has a budget.
#include "msl/raise/raise.h"
#include "msl/tree.h"

enum { SET_WORDS = 4, MAX_CANDIDATES = SET_WORDS * 64, MAX_ROUNDS = 8, MAX_DEPTH = 256 };

typedef struct Set {
    uint64_t words[SET_WORDS];
} Set;

typedef struct Candidate {
    Id id;
    uint32_t leader; // the candidate whose variable it has; its own place at first
    Set members, conflicts;
} Candidate;

// A statement, with what it reads and sets among the candidates. Places count from 1.
typedef struct Step {
    Statement *statement;
    uint32_t target, source; // `source` if it is a copy
    uint32_t other, end;     // the steps at which its second list starts, and after it
    Set reads;
    Set at_start; // what is live at the top of a loop
} Step;

// What is live where a break and a continue go.
typedef struct Exits {
    Set after_break, after_continue;
} Exits;

typedef struct Coalescer {
    Msl *msl;
    VEC(Candidate) candidates; // Value.candidate is a place here
    VEC(Step) steps;           // in the order of the text
    Words stack;               // of steps, to go through a list backward
    uint32_t depth;            // of the list in hand
    bool has_grown;
} Coalescer;

static void set_add(Set *set, uint32_t place) { set->words[(place - 1) / 64] |= (uint64_t)1 << (place - 1) % 64; }
static void set_remove(Set *set, uint32_t place) { set->words[(place - 1) / 64] &= ~((uint64_t)1 << (place - 1) % 64); }

static Set set_union(Set left, Set right) {
    for (uint32_t i = 0; i < SET_WORDS; i++) left.words[i] |= right.words[i];
    return left;
}

static bool sets_meet(Set left, Set right) {
    uint64_t common = 0;
    for (uint32_t i = 0; i < SET_WORDS; i++) common |= left.words[i] & right.words[i];
    return common;
}

static bool set_is_empty(Set set) { return !sets_meet(set, set); }

// ---- Candidates ----

// The variable or named value that `id` simply is; else 0.
static Id copied_from(const Msl *msl, Id id) {
    const Inst *inst = ir_get(msl->module, id);
    while (inst->op == OpMslForm && is_written_out(msl, inst->id) && strcmp(form_of(msl, inst)->text, "$") == 0) {
        inst = ir_operand(msl->module, inst, FORM_ARGUMENTS);
    }
    const Value *value = &msl->values[inst->id];
    bool is_named = value->position && !value->is_shared && !is_written_out(msl, inst->id);
    return inst->op == OpMslMutable || is_named ? home_of(msl, inst->id) : 0;
}

static void nominate(Coalescer *coalescer, Id id) {
    Value *value = &coalescer->msl->values[id];
    if (!id || value->candidate || coalescer->candidates.count == MAX_CANDIDATES) return;
    value->candidate = (uint16_t)(coalescer->candidates.count + 1);
    Candidate candidate = {id, value->candidate};
    set_add(&candidate.members, value->candidate);
    VEC_PUSH(coalescer->msl->arena, &coalescer->candidates, candidate);
}

static void add_steps(Coalescer *coalescer, Statement *list) {
    const Msl *msl = coalescer->msl;
    for (Statement *statement = list; statement; statement = statement->next) {
        if (statement->kind == StatementInst && (!statement->value || is_written_out(msl, statement->value))) continue;
        uint32_t place = coalescer->steps.count;
        VEC_PUSH(msl->arena, &coalescer->steps, (Step){statement});
        const Inst *inst = ir_get(msl->module, statement->kind == StatementInst ? statement->value : 0);
        if (inst->op == OpMslAssign && copied_from(msl, inst->operands[STORE_VALUE])) {
            nominate(coalescer, inst->operands[STORE_POINTER]);
            nominate(coalescer, copied_from(msl, inst->operands[STORE_VALUE]));
        }
        if (has_body(statement)) add_steps(coalescer, compound(statement)->body);
        coalescer->steps.data[place].other = coalescer->steps.count;
        if (has_body(statement)) add_steps(coalescer, compound(statement)->other);
        coalescer->steps.data[place].end = coalescer->steps.count;
    }
}

static void add_reads(const Msl *msl, Set *reads, Id id) {
    if (is_written_out(msl, id)) {
        FOR_EACH_USE(use, ir_get(msl->module, id)) add_reads(msl, reads, *use);
    } else if (msl->values[home_of(msl, id)].candidate) {
        set_add(reads, msl->values[home_of(msl, id)].candidate);
    }
}

static void describe(const Msl *msl, Step *step) {
    const Inst *inst = ir_get(msl->module, step->statement->value);
    if (step->statement->kind != StatementInst) {
        add_reads(msl, &step->reads, inst->id);
    } else if (inst->op == OpMslAssign) {
        add_reads(msl, &step->reads, inst->operands[STORE_VALUE]);
        step->target = msl->values[inst->operands[STORE_POINTER]].candidate;
        step->source = msl->values[copied_from(msl, inst->operands[STORE_VALUE])].candidate;
    } else {
        FOR_EACH_USE(use, inst) add_reads(msl, &step->reads, *use);
        step->target = msl->values[home_of(msl, inst->id)].candidate;
        if (is_insertion(inst)) step->source = msl->values[copied_from(msl, *inserted_into(inst))].candidate;
    }
}

// ---- Liveness ----

static void add_conflicts(Coalescer *coalescer, uint32_t target, Set live, uint32_t source) {
    if (source) set_remove(&live, source);
    set_remove(&live, target);
    Set *conflicts = &coalescer->candidates.data[target - 1].conflicts;
    *conflicts = set_union(*conflicts, live);
}

static Set flow_instruction(Coalescer *coalescer, const Step *step, Set live) {
    const Inst *inst = ir_get(coalescer->msl->module, step->statement->value);
    if (inst->op == OpReturn || inst->op == OpReturnValue) return step->reads;
    if (!step->target) return set_union(live, step->reads);
    add_conflicts(coalescer, step->target, live, is_insertion(inst) ? 0 : step->source);
    // An insertion copies the whole before it reads the part.
    if (is_insertion(inst)) add_conflicts(coalescer, step->target, step->reads, step->source);
    set_remove(&live, step->target);
    return set_union(live, step->reads);
}

static bool has_default(const Compound *statement) {
    for (const Statement *arm = statement->body; arm; arm = arm->next) {
        if (!VEC_LAST(&compound(arm)->labels)) return true;
    }
    return false;
}

static Set flow_list(Coalescer *coalescer, uint32_t first, uint32_t end, Set live, const Exits *exits, Set *entries);

static Set flow_step(Coalescer *coalescer, uint32_t place, Set live, const Exits *exits) {
    Step *step = &coalescer->steps.data[place];
    Exits inner = {live, exits->after_continue};
    Set before = live; // of a switch, which may match no case
    switch ((StatementKind)step->statement->kind) {
    case StatementInst: return flow_instruction(coalescer, step, live);
    case StatementBreak: return exits->after_break;
    case StatementContinue: return exits->after_continue;
    case StatementCase: return flow_list(coalescer, place + 1, step->end, live, exits, NULL);
    case StatementOnce: return flow_list(coalescer, place + 1, step->end, live, &inner, NULL);
    case StatementSwitch:
        if (has_default(compound(step->statement))) before = (Set){0};
        flow_list(coalescer, place + 1, step->end, live, &inner, &before);
        break;
    case StatementIf:
        before = set_union(flow_list(coalescer, place + 1, step->other, live, exits, NULL),
                           flow_list(coalescer, step->other, step->end, live, exits, NULL));
        break;
    case StatementLoop:
        inner.after_continue = flow_list(coalescer, step->other, step->end, step->at_start, &inner, NULL);
        before = flow_list(coalescer, place + 1, step->other, inner.after_continue, &inner, NULL);
        coalescer->has_grown |= memcmp(&before, &step->at_start, sizeof before) != 0;
        step->at_start = before;
        break;
    }
    return set_union(before, step->reads);
}

// What is live before the list, given what is after it. `entries` gathers what is live before each of its statements.
static Set flow_list(Coalescer *coalescer, uint32_t first, uint32_t end, Set live, const Exits *exits, Set *entries) {
    if (coalescer->depth == MAX_DEPTH) { // to spare the stack; the rounds then never settle
        coalescer->has_grown = true;
        return live;
    }
    coalescer->depth++;
    uint32_t base = coalescer->stack.count;
    for (uint32_t place = first; place < end; place = coalescer->steps.data[place].end)
        VEC_PUSH(coalescer->msl->arena, &coalescer->stack, place);
    while (coalescer->stack.count > base) {
        live = flow_step(coalescer, VEC_POP(&coalescer->stack), live, exits);
        if (entries) *entries = set_union(*entries, live);
    }
    coalescer->depth--;
    return live;
}

// False if statements nest too deeply for the budget.
static bool find_conflicts(Coalescer *coalescer) {
    FOR_EACH_ITEM(Step, step, coalescer->steps) describe(coalescer->msl, step);
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        coalescer->has_grown = false;
        flow_list(coalescer, 0, coalescer->steps.count, (Set){0}, &(Exits){0}, NULL);
        if (!coalescer->has_grown) return true;
    }
    return false;
}

// ---- Merging ----

static Candidate *leader_of(const Coalescer *coalescer, uint32_t place) {
    while (coalescer->candidates.data[place - 1].leader != place) place = coalescer->candidates.data[place - 1].leader;
    return &coalescer->candidates.data[place - 1];
}

// A phi leads, since it is a variable already. Named values with no phi among them stay as they are.
static bool merge(Coalescer *coalescer, uint32_t target, uint32_t source) {
    Module *module = coalescer->msl->module;
    Candidate *leader = leader_of(coalescer, target), *other = leader_of(coalescer, source);
    if (leader == other || sets_meet(leader->members, other->conflicts) || sets_meet(other->members, leader->conflicts))
        return false;
    Inst *variable = ir_get(module, leader->id);
    if (variable->op != OpMslMutable || variable->type != ir_type_id(module, other->id)) return false;
    other->leader = leader->leader;
    leader->members = set_union(leader->members, other->members);
    leader->conflicts = set_union(leader->conflicts, other->conflicts);
    if (!ir_name(module, variable->id)) variable->annotations = ir_get(module, other->id)->annotations;
    return true;
}

static Id variable_for(const Coalescer *coalescer, Id id) {
    uint32_t place = coalescer->msl->values[home_of(coalescer->msl, id)].candidate;
    Id leader = place ? leader_of(coalescer, place)->id : id;
    return ir_get(coalescer->msl->module, leader)->op == OpMslMutable ? leader : id;
}

static void redirect(const Coalescer *coalescer, Id *use) {
    if (!is_written_out(coalescer->msl, *use)) {
        *use = variable_for(coalescer, *use);
        return;
    }
    FOR_EACH_USE(operand, ir_get(coalescer->msl->module, *use)) redirect(coalescer, operand);
}

static Id new_assignment(Msl *msl, Id variable, Id value, uint32_t position) {
    Id id = ir_new(msl->module, OpMslAssign, 0, WORDS(variable, value))->id;
    reserve_values(msl);
    msl->values[id] = (Value){.position = position, .weight = msl->values[value].weight};
    return id;
}

// Makes what defined a named value set its variable instead.
static void define_as_assignment(Coalescer *coalescer, Statement *statement, Id variable) {
    Msl *msl = coalescer->msl;
    Inst *inst = ir_get(msl->module, statement->value);
    Value value = msl->values[inst->id];
    if (is_insertion(inst)) {
        msl->values[inst->id].placement = Overwrites;
        msl->values[inst->id].home = variable;
        if (copied_from(msl, *inserted_into(inst)) == variable) return;
        statement->next = arena_copy(msl->arena, statement, sizeof *statement);
        statement->value = new_assignment(msl, variable, *inserted_into(inst), value.position);
        *inserted_into(inst) = variable;
    } else {
        msl->values[inst->id].placement = Inlined;
        statement->value = new_assignment(msl, variable, inst->id, value.position);
    }
}

static void rewrite(Coalescer *coalescer) {
    Msl *msl = coalescer->msl;
    FOR_EACH_ITEM(Step, step, coalescer->steps) {
        Statement *statement = step->statement;
        if (!step->target && set_is_empty(step->reads)) continue;
        if (statement->kind != StatementInst) {
            redirect(coalescer, &statement->value);
            continue;
        }
        FOR_EACH_USE(use, ir_get(msl->module, statement->value)) redirect(coalescer, use);
    }
    FOR_EACH_ITEM(Candidate, candidate, coalescer->candidates) msl->values[candidate->id].writes = 0;
    FOR_EACH_ITEM(Step, step, coalescer->steps) {
        Id variable = step->target ? leader_of(coalescer, step->target)->id : 0;
        if (ir_get(msl->module, variable)->op != OpMslMutable) continue;
        Statement *statement = step->statement;
        uint32_t position = msl->values[statement->value].position;
        if (ir_get(msl->module, statement->value)->op != OpMslAssign)
            define_as_assignment(coalescer, statement, variable);
        const Inst *inst = ir_get(msl->module, statement->value);
        if (inst->op == OpMslAssign && copied_from(msl, inst->operands[STORE_VALUE]) == variable) statement->value = 0;
        else if (!msl->values[variable].writes++) msl->values[variable].first_write = position;
    }
}

static void coalesce_routine(Coalescer *coalescer, const Routine *routine) {
    coalescer->candidates.count = coalescer->steps.count = 0;
    add_steps(coalescer, routine->body);
    if (!coalescer->candidates.count || !find_conflicts(coalescer)) return;
    bool has_merged = false;
    // From the end, where the copies that close loops are.
    for (uint32_t i = coalescer->steps.count; i-- > 0;) {
        const Step *step = &coalescer->steps.data[i];
        if (step->target && step->source) has_merged |= merge(coalescer, step->target, step->source);
    }
    if (has_merged) rewrite(coalescer);
}

void coalesce(Msl *msl) {
    Coalescer coalescer = {.msl = msl};
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        if ((*routine)->has_phis) coalesce_routine(&coalescer, *routine);
    }
}
