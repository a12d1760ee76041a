// The values that constants have when nothing is specialized: what array lengths and workgroup sizes come to.
#pragma once

#include "ir/types.h"

enum { DEFAULT_LANES = 4 };

typedef struct Lanes {
    uint64_t bits[DEFAULT_LANES]; // zero-extended
} Lanes;

typedef struct Defaults {
    const Module *module;
    Map places; // of specialization constants, in `values`, from 1
    VEC(Lanes) values;
} Defaults;

// Evaluates the scalar and vector specialization constants, but for operations on floats.
Defaults defaults_evaluate(Arena *arena, const Module *module);

// Of a scalar or a vector, and of a scalar. Each is false if the value is not known.
bool default_lanes(const Defaults *defaults, Id id, Lanes *lanes);
bool default_value(const Defaults *defaults, Id id, uint64_t *bits);

// 0 for a runtime array, and if the length is not known.
uint32_t default_array_length(const Defaults *defaults, const Inst *array);
