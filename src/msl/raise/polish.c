// Gives the statements the shapes that a person would write: guards in place of nesting, while and for loops, and
// compound assignment. It also settles where each loop's continue construct goes, which is no matter of taste.
#include "msl/raise/raise.h"
#include "msl/tree.h"

static void polish_list(Msl *msl, Statement **link);

static Statement **end_of(Statement **link) {
    while (*link) link = &(*link)->next;
    return link;
}

// The link to the last statement; to NULL if there is none.
static Statement **last_of(Statement **link) {
    while (*link && (*link)->next) link = &(*link)->next;
    return link;
}

static bool is_return(const Msl *msl, const Statement *statement, Op op) {
    return statement->kind == StatementInst && ir_op(msl->module, statement->value) == op;
}

static bool ends_in_jump(const Msl *msl, Statement *list) {
    const Statement *last = *last_of(&list);
    return last && (last->kind == StatementBreak || last->kind == StatementContinue || is_return(msl, last, OpReturn) ||
                    is_return(msl, last, OpReturnValue));
}

// Removes the jumps of this kind that go where the list's end does, and counts them. StatementInst means `return;`.
static uint32_t strip_jumps(Msl *msl, Statement **list, StatementKind kind) {
    Statement **link = last_of(list), *last = *link;
    if (!last) return 0;
    if (last->kind == StatementIf)
        return strip_jumps(msl, &compound(last)->body, kind) + strip_jumps(msl, &compound(last)->other, kind);
    if (last->kind != kind || (kind == StatementInst && !is_return(msl, last, OpReturn))) return 0;
    *link = NULL;
    return 1;
}

// The form that is written out here, or NULL; copies are seen through.
static Inst *inlined_form(const Msl *msl, Id id) {
    Inst *inst = ir_get(msl->module, id);
    while (inst->op == OpMslForm && msl->values[inst->id].placement == Inlined) {
        if (strcmp(form_of(msl, inst)->text, "$") != 0) return inst;
        inst = ir_operand(msl->module, inst, FORM_ARGUMENTS);
    }
    return NULL;
}

static bool has_text(const Msl *msl, const Inst *form, const char *text) {
    return form && strcmp(form_of(msl, form)->text, text) == 0;
}

// ---- Conditions ----

static void absorb_negation(Msl *msl, Statement *statement) {
    static const char *const opposites[] = {"$ == $", "$ != $", "$ < $", "$ >= $", "$ > $", "$ <= $"};
    enum { EQUALITIES = 2 }; // the others are opposites only where there is no NaN
    const Inst *condition = statement->is_negated ? inlined_form(msl, statement->value) : NULL;
    if (has_text(msl, condition, "!$")) {
        statement->value = condition->operands[FORM_ARGUMENTS];
        statement->is_negated = false;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        if (!has_text(msl, condition, opposites[i])) continue;
        if (i >= EQUALITIES &&
            !type_is_integer(msl->module, ir_type_id(msl->module, condition->operands[FORM_ARGUMENTS])))
            return;
        msl->forms.data[condition->operands[FORM_PLACE]].text = opposites[i ^ 1];
        statement->is_negated = false;
        return;
    }
}

static void negate(Msl *msl, Statement *statement) {
    statement->is_negated = !statement->is_negated;
    absorb_negation(msl, statement);
}

static void swap_arms(Msl *msl, Compound *statement) {
    Statement *body = statement->body;
    statement->body = statement->other;
    statement->other = body;
    negate(msl, &statement->head);
}

// Returns the link at which to go on.
static Statement **polish_if(Msl *msl, Statement **link) {
    Compound *statement = compound(*link);
    if (!statement->body && !statement->other && !msl->values[statement->head.value].has_effect) {
        *link = statement->head.next;
        return link;
    }
    bool is_guard = statement->other && !statement->other->next && ends_in_jump(msl, statement->other) &&
                    !ends_in_jump(msl, statement->body);
    if (!statement->body || is_guard) swap_arms(msl, statement);
    else absorb_negation(msl, &statement->head);
    if (!statement->other || !ends_in_jump(msl, statement->body)) return &statement->head.next;
    Statement **end = end_of(&statement->other);
    *end = statement->head.next;
    statement->head.next = statement->other;
    statement->other = NULL;
    return end;
}

// ---- Assignments ----

// Chains with the same operands are one place: an operand that both have is not computed within either.
static bool is_same_place(const Inst *left, const Inst *right) {
    return left == right || (left->op == OpAccessChain && right->op == OpAccessChain && left->count == right->count &&
                             memcmp(left->operands, right->operands, left->count * sizeof(Id)) == 0);
}

static bool reads(const Msl *msl, Id value, Id target) {
    const Inst *inst = ir_get(msl->module, value);
    if (inst->op == OpMslMutable) return value == target;
    return inst->op == OpLoad && msl->values[value].placement == Inlined &&
           is_same_place(ir_operand(msl->module, inst, LOAD_POINTER), ir_get(msl->module, target));
}

static void polish_assignment(Msl *msl, Statement *statement, Inst *assignment) {
    const Inst *form = inlined_form(msl, assignment->operands[STORE_VALUE]);
    if (!form || !(form_of(msl, form)->flags & FORM_COMPOUND)) return;
    statement->is_compound =
        reads(msl, form->operands[FORM_ARGUMENTS], assignment->operands[STORE_POINTER]) &&
        (assignment->op == OpMslAssign) == (ir_operand(msl->module, form, FORM_ARGUMENTS)->op == OpMslMutable);
    if (statement->is_compound) assignment->operands[STORE_VALUE] = form->id;
}

// ---- Loops ----

// What is converted, if `id` is a conversion that is written out here; else 0.
static Id unconverted(const Msl *msl, Id id) {
    const Inst *inst = ir_get(msl->module, id);
    while (has_text(msl, inst->op == OpMslForm ? inst : NULL, "$") && is_written_out(msl, inst->id))
        inst = ir_operand(msl->module, inst, FORM_ARGUMENTS);
    return inst->op == OpMslConvert && is_written_out(msl, inst->id) ? inst->operands[0] : 0;
}

// Whether the loop's condition shows that its counter is short of the end of its range.
static bool is_bounded(const Msl *msl, const Compound *loop, Id counter, bool rises) {
    enum { SMALL = 1 << 30 };
    const Inst *condition = loop->head.is_negated ? NULL : inlined_form(msl, loop->head.value);
    const Value *value = &msl->values[counter];
    const Inst *variable = ir_get(msl->module, counter);
    if (!is_local_variable(variable) || value->writes != 2 || value->first_write > loop->first) return false;
    uint64_t bound;
    bool stops_short = has_text(msl, condition, rises ? "$ < $" : "$ > $") ||
                       (has_text(msl, condition, rises ? "$ <= $" : "$ >= $") &&
                        constant_value(msl->module, condition->operands[FORM_ARGUMENTS + 1], &bound) && bound < SMALL);
    return stops_short && reads(msl, condition->operands[FORM_ARGUMENTS], counter);
}

// A signed counter that cannot overflow need not be stepped as an unsigned one.
static void polish_step(Msl *msl, const Compound *loop, Statement *step) {
    Module *module = msl->module;
    Inst *assignment = ir_get(module, step->value);
    Id counter = assignment->operands[STORE_POINTER], value = assignment->operands[STORE_VALUE];
    const Inst *sum = inlined_form(msl, step->is_compound ? value : unconverted(msl, value));
    bool rises = has_text(msl, sum, "$ + $");
    uint64_t amount;
    if ((!rises && !has_text(msl, sum, "$ - $")) || ir_op(module, sum->type) != OpTypeInt ||
        type_width(module, sum->type) != type_width(module, ir_type_id(module, value)) ||
        !constant_value(module, sum->operands[FORM_ARGUMENTS + 1], &amount) || amount != 1) {
        return;
    }
    Id read = step->is_compound ? sum->operands[FORM_ARGUMENTS] : unconverted(msl, sum->operands[FORM_ARGUMENTS]);
    if (!step->is_compound && (!reads(msl, read, counter) || !is_bounded(msl, loop, counter, rises))) return;
    become_form(msl, assignment, (Form){rises ? "$++" : "$--", .flags = FORM_WRITES}, WORDS(read));
    step->is_compound = false;
}

static bool is_assignment_statement(const Msl *msl, const Statement *statement) {
    return statement->kind == StatementInst && is_assignment(ir_get(msl->module, statement->value));
}

// Whether all that it names is there before the loop.
static bool is_from_outside(const Msl *msl, const Compound *loop, Id id) {
    const Value *value = &msl->values[id];
    const Inst *inst = ir_get(msl->module, id);
    if (!is_written_out(msl, id) && !is_assignment(inst))
        return value->is_shared || (value->position < loop->first && value->first_write < loop->first);
    FOR_EACH_USE(use, inst) {
        if (!is_from_outside(msl, loop, *use)) return false;
    }
    return true;
}

// Whether it sets a variable of the loop's condition from what is there before the loop.
static bool is_step(const Msl *msl, const Compound *loop, const Statement *statement) {
    enum { MAX_STEP_WEIGHT = 12 };
    if (!is_assignment_statement(msl, statement) || msl->values[statement->value].weight > MAX_STEP_WEIGHT)
        return false;
    const Inst *target = ir_operand(msl->module, ir_get(msl->module, statement->value), STORE_POINTER);
    return is_local_variable(target) && value_mentions(msl, loop->head.value, target->id) &&
           is_from_outside(msl, loop, statement->value);
}

// Whether a step means the same after the assignments that follow it.
static bool can_sink(const Msl *msl, const Statement *step) {
    Id variable = ir_get(msl->module, step->value)->operands[STORE_POINTER];
    for (const Statement *later = step->next; later; later = later->next) {
        const Inst *inst = ir_get(msl->module, later->value);
        if (later->kind != StatementInst || inst->op != OpMslAssign ||
            msl->values[inst->operands[STORE_VALUE]].has_effect ||
            msl->values[ir_get(msl->module, step->value)->operands[STORE_VALUE]].has_effect ||
            inst_mentions(msl, inst->id, variable) || inst_mentions(msl, step->value, inst->operands[STORE_POINTER])) {
            return false;
        }
    }
    return true;
}

static void find_step(Msl *msl, Compound *loop) {
    Statement **found = NULL;
    for (Statement **link = &loop->body; *link; link = &(*link)->next) {
        if (is_step(msl, loop, *link)) found = link;
    }
    if (!found || !can_sink(msl, *found)) return;
    loop->other = *found;
    *found = loop->other->next;
    loop->other->next = NULL;
}

static bool is_exit_test(const Statement *statement) {
    const Compound *test = statement && statement->kind == StatementIf ? compound(statement) : NULL;
    return test && !test->other && test->body && test->body->kind == StatementBreak;
}

static void take_condition(Msl *msl, Compound *loop, Statement **link) {
    loop->head.value = (*link)->value;
    loop->head.is_negated = (*link)->is_negated;
    negate(msl, &loop->head);
    *link = (*link)->next;
}

static void polish_loop(Msl *msl, Compound *loop) {
    loop->jumps -= strip_jumps(msl, &loop->body, StatementContinue);
    if (!loop->jumps) { // the continue construct is simply the end of the body
        *end_of(&loop->body) = loop->other;
        loop->other = NULL;
    }
    Statement **last = loop->jumps ? &loop->other : last_of(&loop->body);
    bool tests_first = is_exit_test(loop->body);
    if (is_exit_test(*last) && !(*last)->next &&
        (loop->jumps || (!tests_first && is_from_outside(msl, loop, (*last)->value)))) {
        loop->tests_last = true;
        take_condition(msl, loop, last);
        return;
    }
    for (const Statement *statement = loop->other; statement; statement = statement->next) {
        loop->has_prelude |= !is_assignment_statement(msl, statement);
    }
    if (loop->has_prelude) return;
    if (tests_first) take_condition(msl, loop, &loop->body);
    if (tests_first && !loop->jumps) find_step(msl, loop);
    for (Statement *step = loop->other; step; step = step->next) polish_step(msl, loop, step);
}

static Statement **polish_once(Msl *msl, Statement **link) {
    Compound *once = compound(*link);
    once->jumps -= strip_jumps(msl, &once->body, StatementBreak);
    if (once->jumps) return &once->head.next;
    Statement **end = end_of(&once->body);
    *end = once->head.next;
    *link = once->body;
    return end == &once->body ? link : end;
}

static void polish_list(Msl *msl, Statement **link) {
    while (*link) {
        Statement *statement = *link;
        if (statement->kind == StatementInst && (!statement->value || is_written_out(msl, statement->value))) {
            *link = statement->next;
            continue;
        }
        if (has_body(statement)) {
            polish_list(msl, &compound(statement)->body);
            polish_list(msl, &compound(statement)->other);
        }
        if (statement->kind == StatementLoop) polish_loop(msl, compound(statement));
        if (is_assignment_statement(msl, statement))
            polish_assignment(msl, statement, ir_get(msl->module, statement->value));
        link = statement->kind == StatementIf     ? polish_if(msl, link)
               : statement->kind == StatementOnce ? polish_once(msl, link)
                                                  : &statement->next;
    }
}

void polish(Msl *msl, Routine *routine) {
    polish_list(msl, &routine->body);
    strip_jumps(msl, &routine->body, StatementInst);
}
