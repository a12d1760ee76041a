// The families of rules, in the order in which validate.c runs them, and what each lends to the others.
#pragma once

#include "validate/patterns.h"

// ---- Before all else ----

void read_declarations(Validator *v);
Check check_ids_onward; // from the id that the argument points to, which it advances
void spread_stages(Validator *v);

// ---- On each instruction ----

Check check_availability_onward; // like check_ids_onward
void check_signature(Validator *v);
void check_type(Validator *v);
void check_constant(Validator *v);
void check_arithmetic(Validator *v);
void check_conversion(Validator *v);
void check_composite(Validator *v);
void check_select(Validator *v);
void check_variable(Validator *v);
void check_memory(Validator *v);
void check_chain(Validator *v);
void check_raw_chain(Validator *v);
void check_function(Validator *v);
void check_branch(Validator *v);
void check_extension_signature(Validator *v);
void check_image(Validator *v);
void check_image_type(Validator *v);
void check_texel_pointer(Validator *v);
void check_atomic(Validator *v);
void check_barrier(Validator *v);
void check_group(Validator *v);
void check_cooperative(Validator *v);
void check_cooperative_matrix_type(Validator *v, const Type *component);
void check_tensor_addressing_type(Validator *v);
void check_tensor(Validator *v);
void check_tensor_shape(Validator *v);
void check_tensor_constant(Validator *v, bool is_replicated);
void check_graph(Validator *v);
void check_graph_type(Validator *v);
void check_image_processing(Validator *v);
void check_descriptor_load(Validator *v);
void check_buffer_pointer(Validator *v);
void check_clspv(Validator *v);
uint32_t check_clspv_version(Validator *v, const Inst *import);
void check_extension_use(Validator *v);
void check_glsl(Validator *v);
void check_opencl(Validator *v);
void check_debug_info(Validator *v);
void check_debug_position(Validator *v);
void check_annotation(Validator *v);
void check_name_or_line(Validator *v);
void check_capability(Validator *v);
void check_memory_model(Validator *v);
void check_miscellany(Validator *v);
void check_uses(Validator *v);

// ---- On the whole module ----

void check_control_flow(Validator *v, const FunctionFacts *facts);
void check_variable_pointers(Validator *v);
void check_decorations(Validator *v);
void check_resources(Validator *v);
void check_layouts(Validator *v);
void check_entry_points(Validator *v);

// ---- Lent ----

// The signature and the family of the current instruction.
void check_operation_rules(Validator *v);

// Makes the Type of the current instruction, whose operands have been checked.
void digest_type(Validator *v);

// The type of a struct's member.
static inline const Type *member_type(const Validator *v, const Type *type, uint32_t member) {
    return as_type(v, type->operands[member]);
}

// SPIR-V's "logically match", of OpCopyLogical. With `same_offsets`, the members must also lie alike.
bool types_match_logically(Validator *v, const Type *first, const Type *second, bool same_offsets);

// Whether two cooperative matrices have the same scope, rows and columns, and with `use` the same use.
void require_same_cooperative_shape(Validator *v, const Type *first, const Type *second, bool use);

// What a variable holds; `no_type` for an untyped one that does not say.
const Type *variable_data(const Validator *v, const Inst *variable);

// The variable, parameter or other instruction from which access chains and copies made a pointer.
const Inst *pointer_origin(const Validator *v, Id pointer);

// Says that the current instruction's result is a pointer made from `base`.
void note_origin(const Validator *v, Id base);

// Says that the current instruction takes the pointer to point to `data`, which matters if it is untyped.
static inline void note_view(Validator *v, const Type *pointer, const Type *data) {
    if (pointer->op == OpTypeUntypedPointerKHR)
        VEC_PUSH(v->arena, &v->untyped_views, (UntypedView){pointer->storage, data});
}

// Whether the type is a pointer that is not an address.
static inline bool is_logical_pointer(const Validator *v, const Type *type) {
    return is(type, ShapePointer) && type->storage != StorageClassPhysicalStorageBuffer &&
           (v->addressing == AddressingModelLogical || v->addressing == AddressingModelPhysicalStorageBuffer64);
}

typedef enum Access { AccessRead = 1, AccessWrite = 2 } Access;

// Checks the memory operands from `index`, which may be past the end, and returns the index after them.
uint32_t check_memory_operands(Validator *v, uint32_t index, const Type *pointer, Access access);

void check_execution_scope(Validator *v, Id id);
void check_memory_scope(Validator *v, Id id);

// Refuses the instruction if an entry point outside `allowed` reaches it. `rule` may be NULL.
void require_stages(Validator *v, Stages allowed, const char *rule, const char *what);

void require_derivatives(Validator *v);

// Reads a scope or memory semantics, and returns whether the value is known.
bool read_constant(Validator *v, Id id, const char *role, uint32_t *value);

void check_fast_math(Validator *v, uint32_t mask);
void check_built_in(Validator *v, BuiltIn built_in, const Inst *target, uint32_t member);
void check_built_in_storage(Validator *v, BuiltIn built_in, StorageClass storage);

void check_heap(Validator *v, BuiltIn heap, const Inst *target, uint32_t member);

// Where the caller gave none, the size is 0 and the alignment 1.
smelt_descriptor_layout descriptor_layout(const Validator *v, const Type *descriptor);
void require_descriptor_aligned(Validator *v, const Type *descriptor, uint32_t member, uint32_t offset);

// Reads an offset or a stride that is given by id, and returns whether it is known.
bool known_byte_count(const Validator *v, Id constant, uint32_t *bytes);

// The opcode before the current one in the input, past the line information that may stand anywhere.
Op op_before(const Validator *v);

// Refuses a type with offsets or strides in a storage class that cannot have them.
void require_no_layout(Validator *v, StorageClass storage, const Type *data);

typedef struct StorageRule {
    StorageClass storage;
    Stages stages;
    bool is_vulkans;
    const char *stage_rule;
    const char *single_rule; // if an entry point can have only one variable in it
} StorageRule;

// NULL if any stage may use the storage class at will.
const StorageRule *storage_rule(const Validator *v, StorageClass storage);

// Whether any function names the global variable.
static inline bool is_used(const Inst *variable) { return variable->scratch == variable->id; }
