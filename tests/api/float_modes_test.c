// The floating-point modes of the calling thread change no result, and are left as they were.
#include <fenv.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "harness/unit.h"
#include "smelt/builder.h"

static const char shader[] = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %color\n"
                             "OpExecutionMode %main OriginUpperLeft OpDecorate %color Location 0\n"
                             "%void = OpTypeVoid %signature = OpTypeFunction %void\n"
                             "%float = OpTypeFloat 32 %vector = OpTypeVector %float 4\n"
                             "%pointer = OpTypePointer Output %vector %color = OpVariable %pointer Output\n"
                             "%least = OpConstant %float 0x1p-126 %tiny = OpConstant %float 1e-40\n"
                             "%tenth = OpConstant %float 0.1 %one = OpConstant %float 1 %three = OpConstant %float 3\n"
                             "%main = OpFunction %void None %signature %entry = OpLabel\n"
                             "%subnormal = OpFMul %float %least %tenth %third = OpFDiv %float %one %three\n"
                             "%all = OpCompositeConstruct %vector %subnormal %third %tiny %tenth\n"
                             "OpStore %color %all OpReturn OpFunctionEnd\n";

static smelt_result *translate(void) {
    return smelt_compile(NULL, &(smelt_input){sizeof(smelt_input), shader, sizeof shader - 1, NULL}, 1,
                         &(smelt_compile_options){sizeof(smelt_compile_options), .emit = SMELT_EMIT_MSL});
}

static smelt_result *build_constants(void) {
    static const double values[] = {0.1, -0.1, 1e-40, 1 + 0x1p-24, 1 + 0x3p-24, 0x1.ffffffp127, 0x3p-25};
    smelt_builder *builder = smelt_builder_create(NULL, NULL);
    smelt_id single = smelt_build_float_type(builder, 32), half = smelt_build_float_type(builder, 16);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        smelt_build_real(builder, single, values[i]);
        smelt_build_real(builder, half, values[i]);
    }
    smelt_result *binary = smelt_builder_finish(builder);
    smelt_input input = {sizeof input, smelt_result_data(binary), smelt_result_size(binary), NULL};
    smelt_result *text = smelt_disassemble(NULL, &input, NULL);
    smelt_result_destroy(binary);
    smelt_builder_destroy(builder);
    return text;
}

static void flush_subnormals(void) {
#if defined(__x86_64__)
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

// `pieces` ends in NULL.
static void check_in_every_mode(smelt_result *(*call)(void), const char *const *pieces) {
    smelt_result *expected = call();
    for (; *pieces; pieces++) {
        if (!strstr(smelt_result_text(expected), *pieces))
            fail_msg("no %s in %s", *pieces, smelt_result_text(expected));
    }
    const int roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        fesetround(roundings[i]);
        flush_subnormals();
        smelt_result *actual = call();
        int rounding = fegetround();
        fesetenv(FE_DFL_ENV);
        assert_int_equal(rounding, roundings[i]);
        assert_string_equal(smelt_result_text(actual), smelt_result_text(expected));
        smelt_result_destroy(actual);
    }
    smelt_result_destroy(expected);
}

static void numbers_are_read_folded_and_written_alike(void **state) {
    (void)state;
    check_in_every_mode(translate, (const char *const[]){" * 0.1f", "0.33333334f", NULL});
}

static void the_builder_rounds_to_the_nearest(void **state) {
    (void)state;
    check_in_every_mode(build_constants,
                        (const char *const[]){"%float 0.100000001\n", "%float -0.100000001\n", "%float 0x1.16c2p-133\n",
                                              "%float 1\n", "%float 1.00000024\n", "%float 0x1p+128\n",
                                              "%half 0x1.998p-4\n", "%half 0x1p-23\n", NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_folded_and_written_alike),
        cmocka_unit_test(the_builder_rounds_to_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
