#include "harness/unit.h"
#include "link/describe.h"

JOB_TEST(names_read_as_their_source, SMELT_OK) {
    static const char *const rows[][2] = {
        {"_Z3sinf", "sin(float)"},
        {"_ZL5twicei", "twice(int)"},
        {"_Z12get_work_dimv", "get_work_dim()"},
        {"_Z5fractDv2_fPU3AS3S_", "fract(float2, local float2*)"},
        {"_Z6remquoDv16_DhS_PU3AS4Dv16_i", "remquo(half16, half16, generic int16*)"},
        {"_Z6vload4mPU3AS2Kh", "vload4(ulong, constant const uchar*)"},
        {"_Z11atomic_loadPU3AS4VU7_Atomicj", "atomic_load(generic volatile atomic_uint*)"},
        {"_Z1fPiS_R4PairS0_S1_", "f(int*, int*, Pair&, Pair, Pair&)"},
        {"_ZN1a1b1fENS0_1TES1_", "a::b::f(a::b::T, a::b::T)"},
        {"_ZN4list5countE", "list::count"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) assert_string_equal(demangle(arena, rows[i][0]), rows[i][1]);
}

JOB_TEST(what_is_not_understood_is_not_guessed, SMELT_OK) {
    static const char *const names[] = {
        "main",
        "_Z",
        "_Z9sin",
        "_Z3sinS_",
        "_Z3sinP",
        "_Z3maxIiET_S0_",
        "_ZN1a",
        "_Z99999999999f",
        "_Z1fPPPPPPPPPPPPPPPPPPi",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) assert_null(demangle(arena, names[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_as_their_source),
        cmocka_unit_test(what_is_not_understood_is_not_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
