// The lowerings. raise.c has their order, and each file's first lines say why it exists.
#pragma once

#include "msl/dialect.h"

// ---- Before the check ----

void find_routines(Msl *msl);
void fix_constants(Msl *msl);

// ---- As the check begins, so that it sees the buffers and the code that this adds ----

void pull_vertices(Msl *msl);
void reflect_vertex_buffers(const Msl *msl, smelt_msl_entry_point *reflected); // once all is printed

// ---- In the check: what a lowering would find, but only if nothing else were wrong ----

void check_texture_type(Msl *msl, const Inst *type);
void check_immediates(Msl *msl);

// Validation cannot hold an array's elements to a length that a specialization constant gives.
void check_default_lengths(Msl *msl);
Feature input_feature(const Msl *msl, ExecutionModel stage, BuiltIn built_in);
Feature output_feature(Traits traits);

// ---- SPIR-V to simpler SPIR-V ----

void name_entry_points(Msl *msl);
void name_resources(Msl *msl);
void count_threads(Msl *msl);
void move_constants(Msl *msl);
void lower_kills(Msl *msl);
void tidy(Msl *msl, Routine *routine);
void share_accesses(Msl *msl);
void split_blocks(Msl *msl);
void split_samplers(Msl *msl);

// ---- To the dialect ----

void type_textures(Msl *msl);
void lower_instructions(Msl *msl, Routine *routine);
void address_components(Msl *msl, Routine *routine); // where a pointer to one is a value
void mask_demoted(Msl *msl);
void read_buffer_sizes(Msl *msl);
void lay_out_buffers(Msl *msl);
void wrap_entry_points(Msl *msl);
void pass_globals(Msl *msl);
void build_entry_point(Msl *msl, Entry *entry);

// ---- To a tree of statements ----

void structure(Msl *msl, Routine *routine);
void form_expressions(Msl *msl);
void coalesce(Msl *msl);
void polish(Msl *msl, Routine *routine);
void place_declarations(Msl *msl);
