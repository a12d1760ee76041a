// What OpenCL kernels need on their way to Metal, besides the lowerings that they share with shaders.
// pipeline.c has the order, and each file's first lines say why it exists.
#pragma once

#include "analysis/c_layout.h"
#include "analysis/calls.h"
#include "kernel/supply.h"
#include "msl/raise/entry.h"
#include "msl/raise/rules.h"

enum { WIDEST_VECTOR = 4 }; // of Metal's

struct Argument {
    const char *name;
    Id parameter; // of a value: a constant pointer to it
    Id format;    // of an image: a further parameter, which points to its cl_image_format; 0 unless that is read
    smelt_msl_argument reflected;
};

// Every instruction of the module's functions, under FOR_EACH_INST's terms.
#define FOR_EACH_INST_IN_MODULE(inst, module) \
    FOR_EACH_FUNCTION(inst##_function, module) \
        FOR_EACH_INST_IN(inst, module, inst##_function)

static inline bool makes_pointer_of_number(const Module *module, const Inst *inst) {
    return inst->op == OpConvertUToPtr ||
           (inst->op == OpBitcast && is_pointer(module, inst->id) && !is_pointer(module, inst->operands[0]));
}

static inline bool is_wide_vector(const Module *module, Id type) {
    return type_components(module, type) > WIDEST_VECTOR;
}

static inline bool is_double(const Module *module, Id type) {
    return type_is_float(module, type) && type_width(module, type) == 64;
}

// Of a number or of a vector of at most four.
static inline uint32_t size_of_unit(const Module *module, Id type) {
    uint32_t count = type_components(module, type);
    return type_width(module, type) / 8 * (count == 3 ? 4 : count);
}

// Zero-extends or truncates, if need be.
static inline Id build_resize(Builder *builder, Id type, Id value) {
    return ir_type_id(builder->module, value) == type ? value : BUILD(builder, OpUConvert, type, value);
}

// Of a group operation; any scope but that and the work-group's is refused.
bool is_for_subgroup(Msl *msl, const Inst *inst);

// A new local that holds what the pointer points to.
Id build_private_copy(Builder *builder, const CLayout *layout, Id pointer);

// ---- From a kernel's SPIR-V to SPIR-V that Metal could have ----

void prepare_kernels(Msl *msl);

void refuse_kernel_features(Msl *msl, const CallGraph *calls);
void place_arguments(Msl *msl);
void expand_async_copies(Msl *msl);
void normalize_kernels(Msl *msl);
void tag_addresses(Msl *msl);
void untag_addresses(Msl *msl); // must follow that, once memory is flat
void move_tables_to_constant_memory(Msl *msl);
void adapt_images(Msl *msl);
void expand_conversion(Module *module, Inst *inst);
void expand_atomic(Module *module, Inst *inst);
void expand_printf(Msl *msl, Inst *call);
void flatten_memory(Msl *msl);
void split_wide_vectors(Msl *msl);

bool has_doubles(const Module *module);
void undo_printf_promotions(Module *module); // a float that is widened only to be printed is no use of double
void refuse_doubles(Msl *msl);
void demote_doubles(Msl *msl);
void keep_doubles_as_bits(Msl *msl);

// ---- To the dialect ----

// These go before the shaders' rules.
extern const Rule kernel_memory_rules[], standard_rules[], narrow_integer_rules[], group_rules[], lock_rules[],
    double_rules[];
Lowering lower_printf;

void choose_address_spaces(Msl *msl);
void lower_kernel_memory(Msl *msl);

// ---- Entry points ----

void name_work_items(Msl *msl);
void build_work_items(Frame *frame);
void bind_arguments(Frame *frame);
void reflect_kernel(const Msl *msl, const Entry *entry, smelt_entry_point *reflected);

// The bytes of threadgroup memory that its collectives and its lock take.
uint32_t scratch_size(const Msl *msl, const Entry *entry);
