// Turns an entry point's function into a Metal entry point.
#include "msl/raise/entry.h"
#include "msl/kernel/kernel.h"
#include "msl/raise/raise.h"

// Outputs are copied before each return. With more returns than this, a call is shorter.
enum { MAX_RETURNS = 4 };

void frame_add_parameter(Frame *frame, Id variable, const char *attribute) {
    VEC_PUSH(frame->msl->arena, &frame->entry->parameters, (Parameter){variable, attribute});
}

void frame_substitute(Frame *frame, Id global, Id pointer) {
    *map_at(frame->msl->arena, &frame->stand_ins, global) = pointer;
}

static void initialize(Frame *frame, const Inst *global, Id pointer) {
    if (global->count > VARIABLE_INITIALIZER)
        BUILD(&frame->prologue, OpStore, 0, pointer, global->operands[VARIABLE_INITIALIZER]);
}

Id frame_localize(Frame *frame, Id global) {
    Module *module = frame->msl->module;
    Id local = map_get(&frame->stand_ins, global);
    if (local) return local;
    local = ir_add_local(module, frame->entry->routine->function, pointee_of(module, global));
    ir_get(module, local)->annotations = ir_get(module, global)->annotations;
    frame_substitute(frame, global, local);
    initialize(frame, ir_get(module, global), local);
    return local;
}

Id frame_load_immediate(Frame *frame, Builder *builder, smelt_msl_immediate item) {
    Id variable = immediate_variable(frame->msl, item);
    *map_at(frame->msl->arena, &frame->is_used, variable) = true;
    return build_load(builder, variable);
}

static uint32_t count_returns(const Module *module, const Function *function) {
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, function) count += ir_terminator(module, block)->op == OpReturn;
    return count;
}

void wrap_entry_points(Msl *msl) {
    Module *module = msl->module;
    Map sharers = {0}; // how many entry points have each function
    FOR_EACH_ITEM(Entry, entry, msl->entries) ++*map_at(msl->arena, &sharers, entry->routine->function->id);
    FOR_EACH_ITEM(Entry, entry, msl->entries) {
        const Function *body = entry->routine->function;
        if (map_get(&sharers, body->id) > 1 ||
            (entry->stage != ExecutionModelGLCompute && count_returns(module, body) > MAX_RETURNS)) {
            entry->routine = new_function(msl, type_void(module), NULL);
            Builder builder = builder_at_end(module, entry->routine->function->first);
            BUILD(&builder, OpFunctionCall, type_void(module), body->id);
            build(&builder, OpReturn, 0, NULL, 0);
            VEC_PUSH(msl->arena, &msl->routines, entry->routine);
        }
        entry->routine->entry = entry;
    }
}

// A function constant may set the size, and then the host's word is the last.
static uint32_t thread_count(const Module *module, WorkgroupSize workgroup) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < 3; i++) {
        if (op_is_spec_constant(ir_op(module, workgroup.constants[i]))) return 0;
        count = MIN(count * workgroup.size[i], UINT32_MAX);
    }
    return (uint32_t)count;
}

void count_threads(Msl *msl) {
    const Module *module = msl->module;
    const Inst *built_in = workgroup_size_constant(module);
    FOR_EACH_ITEM(Entry, entry, msl->entries)
        entry->thread_count =
            thread_count(module, find_workgroup_size(module, &msl->defaults, built_in, entry->declaration));
}

static void choose_attributes(Msl *msl, Entry *entry) {
    if (entry->stage == ExecutionModelFragment && find_mode(msl, entry, ExecutionModeEarlyFragmentTests)) {
        entry->attributes = "early_fragment_tests";
    }
    if (entry->stage != ExecutionModelGLCompute || !has_feature(msl, FeatureThreadLimit) || !entry->thread_count)
        return;
    entry->attributes = arena_format(msl->arena, "max_total_threads_per_threadgroup(%u)", entry->thread_count);
}

// The threads clear it together: an array element by element, and anything else on the first thread.
static void clear_workgroup_variable(Frame *frame, Id variable) {
    Msl *msl = frame->msl;
    Module *module = msl->module;
    Builder *builder = &frame->prologue;
    Id type = pointee_of(module, variable), uint = type_uint32(module);
    bool is_array = ir_op(module, type) == OpTypeArray;
    Id index = build_built_in_input(frame, BuiltInLocalInvocationIndex, NULL),
       size = build_built_in_input(frame, BuiltInWorkgroupSize, NULL);
    Id threads = BUILD_OPERATOR(msl, builder, "$.x * $.y * $.z", Product, uint, size, size, size);
    CountedLoop loop =
        begin_loop(msl, builder, index, constant_uint32(module, is_array ? type_part_count(module, type) : 1), threads);
    Id target = is_array ? build_step(builder, variable, loop.index) : variable;
    BUILD(builder, OpStore, 0, target, constant_null(module, pointee_of(module, target)));
    end_loop(msl, builder, loop);
}

static void declare_variables(Frame *frame) {
    Msl *msl = frame->msl;
    bool has_cleared = false;
    FOR_EACH_ITEM(Id, global, frame->entry->routine->globals) {
        StorageClass storage = storage_of(msl->module, *global);
        if (storage == StorageClassPrivate) frame_localize(frame, *global);
        if (storage != StorageClassWorkgroup) continue;
        BUILD(&frame->prologue, OpMslDeclare, 0, *global);
        if (ir_get(msl->module, *global)->count > VARIABLE_INITIALIZER ||
            has_option(msl, SMELT_MSL_ZERO_WORKGROUP_MEMORY)) {
            clear_workgroup_variable(frame, *global);
            has_cleared = true;
        }
    }
    Form barrier = {"threadgroup_barrier(mem_flags::mem_threadgroup)", .flags = FORM_WRITES | FORM_CONVERGENT};
    if (has_cleared) build_form(msl, &frame->prologue, barrier, 0, NULL, 0);
}

static void substitute_globals(Frame *frame) {
    Module *module = frame->msl->module;
    if (!frame->stand_ins.count) return;
    FOR_EACH_INST_IN(inst, module, frame->entry->routine->function) {
        FOR_EACH_USE(use, inst) {
            Id stand_in = ir_op(module, *use) == OpVariable ? map_get(&frame->stand_ins, *use) : 0;
            if (stand_in) *use = stand_in;
        }
    }
}

void build_entry_point(Msl *msl, Entry *entry) {
    Module *module = msl->module;
    Function *function = entry->routine->function;
    Block *body = function->first, *start = ir_new_block(module);
    ir_insert_block(module, function, NULL, start);
    Frame frame = {.msl = msl, .entry = entry, .prologue = builder_at_end(module, start)};
    FOR_EACH_ITEM(Id, global, entry->routine->globals) *map_at(msl->arena, &frame.is_used, *global) = true;

    choose_attributes(msl, entry);
    if (has_kernels(msl)) build_work_items(&frame);
    else build_inputs(&frame);
    build_outputs(&frame);
    declare_variables(&frame);
    bind_resources(&frame);
    BUILD(&frame.prologue, OpBranch, 0, body->id);

    // Last, since any of the above may read an item of it; and so in a block before them all.
    Block *first = ir_new_block(module);
    ir_insert_block(module, function, NULL, first);
    frame.prologue = builder_at_end(module, first);
    if (has_kernels(msl)) bind_arguments(&frame);
    else bind_immediates(&frame);
    BUILD(&frame.prologue, OpBranch, 0, start->id);
    substitute_globals(&frame);
}
