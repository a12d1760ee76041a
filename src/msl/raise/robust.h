// The lowerings for shaders that are not trusted. Each takes SPIR-V to SPIR-V that leaves less undefined.
#pragma once

#include "msl/dialect.h"

// Runs those that the options ask for.
void make_robust(Msl *msl);

void check_bounds(Msl *msl, Routine *routine);
void define_arithmetic(Msl *msl, Routine *routine);
void guard_loops(Msl *msl, Routine *routine);

// ---- robust.c ----

// The lesser of two integers of one type, taken as unsigned.
Id build_unsigned_min(Builder *builder, Id value, Id limit);

// A comparison, with as many components as its operands.
Id build_comparison(Builder *builder, Op op, Id left, Id right);
