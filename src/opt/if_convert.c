// Turns a selection whose arms only compute a little into code that computes both and selects. That is always
// fewer instructions, and on a GPU usually less time.
#include "opt/effects.h"
#include "opt/flow.h"

// What both arms together may cost, and what they may if the source asks for it or size is all that counts.
enum { MOST_COST = 12, MOST_COST_IF_ASKED = 96, COST_OF_CALL = 4 };

// An arm is a run of blocks that only branch on, which is what an inner selection has by then become.
typedef struct Arm {
    Block *first, *last; // NULL and the header, if the header branches straight to the join
    Id join;
} Arm;

typedef struct Converter {
    Optimizer *optimizer;
    Module *module;
    const Flow *flow;
    bool *was_join; // by block: it has lost its role, and all but one predecessor
    uint32_t cost_left;
} Converter;

static bool is_within_arm(const Converter *converter, uint32_t node) {
    const Flow *flow = converter->flow;
    return converter->was_join[node] || (only_predecessor(flow, node) != NO_NODE && !nest_has_role(&flow->nests[node]));
}

// An extended instruction may be as dear as a sine.
static uint32_t cost_of(const Inst *inst) { return inst->op == OpExtInst ? COST_OF_CALL : 1; }

static bool can_move_all(Converter *converter, const Block *block) {
    FOR_EACH_INST(inst, converter->module, block->insts) {
        if (inst_is_debug(inst, ShaderDebugValue)) continue;
        if (cost_of(inst) > converter->cost_left) return false;
        converter->cost_left -= cost_of(inst);
        if (inst->op != OpBranch && !can_speculate(converter->optimizer, inst)) return false;
    }
    return true;
}

// The join is 0 if the arm cannot be moved.
static Arm find_arm(Converter *converter, Block *header, Id label) {
    Arm arm = {.last = header, .join = label};
    while (is_within_arm(converter, label_index(converter->module, arm.join))) {
        arm.last = ir_block(converter->module, arm.join);
        if (!arm.first) arm.first = arm.last;
        if (!can_move_all(converter, arm.last)) return (Arm){0};
        arm.join = ir_terminator(converter->module, arm.last)->operands[BRANCH_TARGET];
    }
    return arm;
}

static bool can_select(const Module *module, const Block *join) {
    FOR_EACH_PHI(phi, module, join) {
        Op scalar = type_scalar(module, phi->type)->op;
        if (scalar != OpTypeBool && scalar != OpTypeInt && scalar != OpTypeFloat) return false;
        uint32_t count = type_components(module, phi->type);
        if (ir_op(module, phi->type) == OpTypeVector && (count == 1 || count > MOST_COMPONENTS)) return false;
    }
    return true;
}

static void move_inst(Builder *builder, Inst *inst) {
    ir_unlink(builder->module, inst);
    ir_insert(builder->module, builder->block, builder->before, inst);
}

// What a DebugValue says holds only if its arm is taken, so it stays behind and goes with the block.
static void move_arm(Builder *builder, Arm arm) {
    Module *module = builder->module;
    for (Block *block = arm.first; block;) {
        for (Inst *inst = ir_get(module, block->insts.first), *next; inst->op != OpBranch; inst = next) {
            next = inst->next;
            if (!inst_is_debug(inst, ShaderDebugValue)) move_inst(builder, inst);
        }
        block = block == arm.last ? NULL : ir_block(module, ir_terminator(module, block)->operands[BRANCH_TARGET]);
    }
}

// Before SPIR-V 1.4, a choice between vectors takes a vector of conditions. `splats` has those made so far, by size.
static Id condition_for(Builder *builder, Id type, Id *splats) {
    Module *module = builder->module;
    uint32_t count = module->version >= SPIRV_1_4 ? 1 : type_components(module, type);
    if (splats[count]) return splats[count];
    Id copies[MOST_COMPONENTS];
    for (uint32_t i = 0; i < count; i++) copies[i] = splats[1];
    Id vector = type_vector(module, ir_type_id(module, splats[1]), count);
    return splats[count] = build(builder, OpCompositeConstruct, vector, copies, count);
}

static void convert(Module *module, Block *header, Arm if_true, Arm if_false) {
    Builder builder = builder_at_end(module, header);
    move_arm(&builder, if_true);
    move_arm(&builder, if_false);
    Block *join = ir_block(module, if_true.join);
    Id splats[MOST_COMPONENTS + 1] = {[1] = ir_terminator(module, header)->operands[BRANCH_CONDITION]};
    for (Inst *phi; (phi = ir_get(module, join->insts.first))->op == OpPhi;) {
        ir_rewrite(module, phi, OpSelect,
                   WORDS(condition_for(&builder, phi->type, splats), *phi_value_from(phi, if_true.last->id),
                         *phi_value_from(phi, if_false.last->id)));
        phi->location = builder.location;
        move_inst(&builder, phi);
    }
    Inst *merge = ir_merge(module, header);
    if (merge) ir_remove(module, merge);
    branch_to(module, header, join->id);
}

static bool try_converting(Converter *converter, Block *header) {
    Module *module = converter->module;
    const Inst *branch = ir_terminator(module, header), *merge = ir_merge(module, header);
    if (branch->op != OpBranchConditional || !converter->flow->nests[header->index].can_run) return false;
    if (merge ? merge->op != OpSelectionMerge : converter->optimizer->is_structured) return false;
    uint32_t control = merge ? merge->operands[SELECTION_CONTROL] : SelectionControlNone;
    if (control & SelectionControlDontFlatten) return false;
    bool is_asked = (control & SelectionControlFlatten) || optimizer_has(converter->optimizer, OptimizeForSize);
    converter->cost_left = is_asked ? MOST_COST_IF_ASKED : MOST_COST;

    Arm if_true = find_arm(converter, header, branch->operands[BRANCH_TRUE]);
    Arm if_false = find_arm(converter, header, branch->operands[BRANCH_FALSE]);
    if (!if_true.join || if_true.join != if_false.join || if_true.last == if_false.last) return false;
    const Block *join = ir_block(module, if_true.join);
    if (merge && merge->operands[MERGE_BLOCK] != join->id) return false;
    if (graph_degree(&converter->flow->cfg.predecessors, join->index) != 2 || !can_select(module, join)) return false;
    convert(module, header, if_true, if_false);
    converter->was_join[join->index] = !converter->flow->nests[join->index].is_continue_target;
    return true;
}

bool convert_ifs(Optimizer *optimizer, Function *function) {
    if (!function->first->next) return false;
    Converter converter = {.optimizer = optimizer, .module = optimizer->module, .flow = flow_of(optimizer, function)};
    const Cfg *cfg = &converter.flow->cfg;
    converter.was_join = NEW_ARRAY(optimizer->arena, bool, cfg->count);
    bool changed = false;
    for (uint32_t node = cfg->count; node-- > 0;) changed |= try_converting(&converter, cfg->blocks[node]);
    if (!changed) return false;
    flow_changed(optimizer);
    flow_of(optimizer, function); // which drops the emptied arms
    return true;
}
