// What the lowerings for untrusted shaders share. Variables are zeroed where they are declared.
#include "msl/raise/robust.h"

Id build_unsigned_min(Builder *builder, Id value, Id limit) {
    return build_glsl(builder, GlslUMin, ir_type_id(builder->module, value), WORDS(value, limit));
}

Id build_comparison(Builder *builder, Op op, Id left, Id right) {
    Module *module = builder->module;
    return BUILD(builder, op, type_like(module, ir_type_id(module, left), type_bool(module)), left, right);
}

void make_robust(Msl *msl) {
    if (has_option(msl, SMELT_MSL_DEFINE_ARITHMETIC)) define_arithmetic(msl, msl->constants);
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        // Guards come first, while the loops are as the module has them.
        if (has_option(msl, SMELT_MSL_GUARD_LOOPS)) guard_loops(msl, *routine);
        if (has_option(msl, SMELT_MSL_CHECK_BOUNDS)) check_bounds(msl, *routine);
        if (has_option(msl, SMELT_MSL_DEFINE_ARITHMETIC)) define_arithmetic(msl, *routine);
    }
}
