// If, loop and switch, as the blocks that SPIR-V 2.11, "Structured Control Flow", asks for. A kernel gets the same
// blocks with no merge instructions.
#include "builder/draft.h"

// Dead until something that can run branches to it.
static DraftBlock *new_target(Draft *draft) {
    DraftBlock *block = draft_new_block(draft);
    block->is_dead = true;
    return block;
}

static void fall_into(Draft *draft, const DraftBlock *target) {
    if (draft->function->block) ADD(draft, OpBranch, 0, target->id);
}

// Its header is the current block.
static Construct *open_construct(Draft *draft, Op op) {
    Construct *construct = NEW(draft->arena, Construct), *outer = draft_function(draft)->construct;
    *construct = (Construct){.op = op, .header = draft_block(draft), .line = draft->line, .outer = outer};
    if (draft->hints)
        construct->control =
            draft_enumerant(draft, op == OpLoopMerge ? KindLoopControl : KindSelectionControl, draft->hints);
    draft->hints = NULL;
    construct->merge = new_target(draft);
    construct->loop = op == OpLoopMerge ? construct : outer ? outer->loop : NULL;
    construct->breakable = op != OpBranchConditional ? construct : outer ? outer->breakable : NULL;
    draft->definitions.data[construct->header->id]->construct = construct;
    return draft->function->construct = construct;
}

static Construct *innermost(Draft *draft, Op op, const char *what) {
    Construct *construct = draft_function(draft)->construct;
    EXPECT(draft, construct && construct->op == op, "it is not directly in %s", what);
    return construct;
}

void smelt_build_hint(smelt_builder *builder, const char *hints) {
    BEGIN_CALL(builder, );
    builder->hints = job_keep(&builder->job, hints);
}

// ---- If and switch ----

// The header takes no more code, but gets its branch only at the end, when the targets are known.
static Construct *open_selection(Draft *draft, Op op, Id value) {
    Construct *selection = open_construct(draft, op);
    append_words(draft->arena, &selection->operands, WORDS(value, selection->merge->id));
    draft_close_block(selection->header);
    return selection;
}

static DraftBlock *begin_arm(Draft *draft, const Construct *selection) {
    fall_into(draft, selection->merge);
    DraftBlock *arm = draft_new_block(draft);
    arm->is_dead = selection->header->is_dead;
    draft_enter(draft, arm);
    return arm;
}

static void end_selection(Draft *draft, const Construct *selection) {
    fall_into(draft, selection->merge);
    Line line = draft->line;
    draft->line = selection->line;
    draft->function->open_blocks++;
    draft_enter(draft, selection->header);
    if (!draft->is_kernel) ADD(draft, OpSelectionMerge, 0, selection->merge->id, selection->control);
    draft_add(draft, selection->op, 0, selection->operands.data, selection->operands.count);
    draft->line = line;
}

static void check_condition(Draft *draft, Id condition) {
    EXPECT(draft, draft_type_of(draft, condition)->op == OpTypeBool, "the condition, %%%u, is not a bool", condition);
}

void smelt_build_if(smelt_builder *builder, smelt_id condition) {
    BEGIN_CALL(builder, );
    check_condition(builder, condition);
    Construct *selection = open_selection(builder, OpBranchConditional, condition);
    VEC_PUSH(builder->arena, &selection->operands, selection->merge->id);
    selection->operands.data[BRANCH_TRUE] = begin_arm(builder, selection)->id;
}

void smelt_build_else(smelt_builder *builder) {
    BEGIN_CALL(builder, );
    Construct *selection = innermost(builder, OpBranchConditional, "an if");
    EXPECT(builder, !selection->other, "the if has an else already");
    selection->other = begin_arm(builder, selection);
    selection->operands.data[BRANCH_FALSE] = selection->other->id;
}

smelt_id smelt_build_switch(smelt_builder *builder, smelt_id selector) {
    BEGIN_CALL(builder, 0);
    const Definition *type = draft_type_of(builder, selector);
    uint32_t width = type->op == OpTypeInt ? operand_of(type, NUMBER_WIDTH) : 0;
    EXPECT(builder, width && width <= 64, "the selector, %%%u, is not an integer of up to 64 bits", selector);
    return open_selection(builder, OpSwitch, selector)->header->id;
}

void smelt_build_case(smelt_builder *builder, const uint64_t *values, size_t count) {
    BEGIN_CALL(builder, );
    Construct *selection = innermost(builder, OpSwitch, "a switch");
    EXPECT(builder, values || !count, "an array is NULL, and its count is not 0");
    EXPECT(builder, count || !selection->other, "the switch has a default already");
    check_length(builder, count);
    DraftBlock *arm = begin_arm(builder, selection);
    Words *operands = &selection->operands;
    if (!count) {
        selection->other = arm;
        operands->data[SWITCH_DEFAULT] = arm->id;
    }
    const Definition *type = draft_type_of(builder, operands->data[SWITCH_SELECTOR]);
    for (size_t i = 0; i < count; i++) {
        append_number(builder, operands, type, values[i]);
        VEC_PUSH(builder->arena, operands, arm->id);
    }
}

// ---- Loops ----

smelt_id smelt_build_loop(smelt_builder *builder) {
    BEGIN_CALL(builder, 0);
    DraftBlock *header = new_target(builder);
    ADD(builder, OpBranch, 0, header->id);
    draft_enter(builder, header);
    Construct *loop = open_construct(builder, OpLoopMerge);
    loop->other = new_target(builder);
    DraftBlock *body = new_target(builder);
    if (!builder->is_kernel) ADD(builder, OpLoopMerge, 0, loop->merge->id, loop->other->id, loop->control);
    ADD(builder, OpBranch, 0, body->id);
    draft_enter(builder, body);
    return header->id;
}

static bool is_continuing(const Construct *loop) { return loop->other->is_entered; }

static void begin_continuing(Draft *draft, const Construct *loop) {
    fall_into(draft, loop->other);
    draft_enter(draft, loop->other);
}

void smelt_build_continuing(smelt_builder *builder) {
    BEGIN_CALL(builder, );
    const Construct *loop = innermost(builder, OpLoopMerge, "a loop");
    EXPECT(builder, !is_continuing(loop), "the loop has a continuing part already");
    begin_continuing(builder, loop);
}

void smelt_build_while(smelt_builder *builder, smelt_id condition) {
    BEGIN_CALL(builder, );
    const Construct *loop = innermost(builder, OpLoopMerge, "a loop");
    check_condition(builder, condition);
    DraftBlock *next = is_continuing(loop) ? loop->header : new_target(builder);
    ADD(builder, OpBranchConditional, 0, condition, next->id, loop->merge->id);
    if (next != loop->header) draft_enter(builder, next);
}

static void end_loop(Draft *draft, const Construct *loop) {
    if (!is_continuing(loop)) begin_continuing(draft, loop);
    fall_into(draft, loop->header);
}

// ---- Leaving ----

// The construct that a break or a continue names, if it can be reached from here.
static const Construct *enclosing(Draft *draft, Id name) {
    const Construct *named = draft_get(draft, name)->construct, *here = draft_function(draft)->construct;
    EXPECT(draft, named && named->op != OpBranchConditional && named->header->function == draft->function,
           "%%%u is not a loop or a switch that this is in", name);
    bool is_loop = named->op == OpLoopMerge;
    EXPECT(draft, !is_loop || !is_continuing(named), "only smelt_build_while can leave a continuing part");
    if (!draft->is_kernel && named != (is_loop ? here->loop : here->breakable)) {
        job_fail(&draft->job, SMELT_UNSUPPORTED, "a shader cannot leave an inner %s and %%%u at once",
                 is_loop ? "loop" : "loop or switch", name);
    }
    return named;
}

void smelt_build_break(smelt_builder *builder, smelt_id loop_or_switch) {
    BEGIN_CALL(builder, );
    ADD(builder, OpBranch, 0, enclosing(builder, loop_or_switch)->merge->id);
}

void smelt_build_continue(smelt_builder *builder, smelt_id loop) {
    BEGIN_CALL(builder, );
    const Construct *named = enclosing(builder, loop);
    EXPECT(builder, named->op == OpLoopMerge, "%%%u is not a loop", loop);
    ADD(builder, OpBranch, 0, named->other->id);
}

void smelt_build_end(smelt_builder *builder) {
    BEGIN_CALL(builder, );
    const Construct *construct = draft_function(builder)->construct;
    EXPECT(builder, construct, "there is no if, loop or switch to end");
    if (construct->op == OpLoopMerge) end_loop(builder, construct);
    else end_selection(builder, construct);
    EXPECT(builder, !construct->merge->is_closed, "the block after it, %%%u, has ended already", construct->merge->id);
    builder->definitions.data[construct->header->id]->construct = NULL;
    builder->function->construct = construct->outer;
    draft_enter(builder, construct->merge);
}
