// What include/smelt/smelt.h promises of every call.
#include <pthread.h>
#include <stdlib.h>

#include "harness/unit.h"

static const char shader[] = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %color\n"
                             "OpExecutionMode %main OriginUpperLeft OpDecorate %color Location 0\n"
                             "%void = OpTypeVoid %signature = OpTypeFunction %void %float = OpTypeFloat 32\n"
                             "%pointer = OpTypePointer Output %float %color = OpVariable %pointer Output\n"
                             "%half = OpConstant %float 0.5\n"
                             "%main = OpFunction %void None %signature %entry = OpLabel\n"
                             "%sum = OpFAdd %float %half %half OpStore %color %sum OpReturn OpFunctionEnd\n";

static const smelt_input good = {sizeof good, shader, sizeof shader - 1, "good"};
static const smelt_input bad = {sizeof bad, "OpA OpB OpC", sizeof "OpA OpB OpC" - 1, "bad"};

static smelt_status status_of(smelt_result *result) {
    smelt_status status = smelt_result_status(result);
    smelt_result_destroy(result);
    return status;
}

static bool are_alike(const smelt_result *a, const smelt_result *b) {
    return smelt_result_size(a) && smelt_result_size(a) == smelt_result_size(b) &&
           memcmp(smelt_result_data(a), smelt_result_data(b), smelt_result_size(a)) == 0;
}

static void a_failed_call_has_diagnostics_and_no_output(void **state) {
    (void)state;
    smelt_context *context =
        smelt_context_create(&(smelt_context_options){sizeof(smelt_context_options), .max_diagnostics = 2});
    smelt_result *result = smelt_assemble(context, &bad, NULL);
    smelt_context_destroy(context); // a result may outlive it
    assert_int_equal(smelt_result_status(result), SMELT_INVALID_INPUT);
    assert_int_equal(smelt_result_size(result), 0);
    assert_string_equal(smelt_result_text(result), "");
    assert_string_equal(smelt_result_messages(result), "bad:1:1: error: unknown opcode 'OpA'\n"
                                                       "bad:1:5: error: unknown opcode 'OpB'\n"
                                                       "error: too many errors; the rest are not shown\n");
    assert_int_equal(smelt_result_diagnostic(result, 1)->column, 5);
    assert_null(smelt_result_diagnostic(result, smelt_result_diagnostic_count(result)));
    smelt_result_destroy(result);
}

static void structs_of_other_versions_are_read(void **state) {
    (void)state;
    smelt_assemble_options older = {offsetof(smelt_assemble_options, target_env), 0, "never read"};
    assert_int_equal(status_of(smelt_assemble(NULL, &good, &older)), SMELT_OK);
    struct {
        smelt_assemble_options known;
        uint64_t added;
    } newer = {.known.struct_size = sizeof newer};
    assert_int_equal(status_of(smelt_assemble(NULL, &good, &newer.known)), SMELT_OK);
    newer.added = 1;
    assert_int_equal(status_of(smelt_assemble(NULL, &good, &newer.known)), SMELT_INVALID_ARGUMENT);
    older.flags = 1U << 31;
    assert_int_equal(status_of(smelt_assemble(NULL, &good, &older)), SMELT_INVALID_ARGUMENT);
    assert_int_equal(status_of(smelt_assemble(NULL, &good, &(smelt_assemble_options){0})), SMELT_INVALID_ARGUMENT);
    assert_int_equal(status_of(smelt_validate(NULL, NULL, NULL)), SMELT_INVALID_ARGUMENT);
}

static void a_newer_context_is_refused_only_for_what_it_sets(void **state) {
    (void)state;
    struct {
        smelt_context_options known;
        uint64_t added;
    } newer = {.known.struct_size = sizeof newer};
    for (; newer.added < 2; newer.added++) {
        smelt_context *context = smelt_context_create(&newer.known);
        assert_int_equal(status_of(smelt_assemble(context, &good, NULL)),
                         newer.added ? SMELT_INVALID_ARGUMENT : SMELT_OK);
        smelt_context_destroy(context);
    }
}

// Each prefix has an allocation of its own and an odd address, so that the sanitizers see any read past it.
static void every_truncation_is_refused(void **state) {
    (void)state;
    smelt_result *module = smelt_assemble(NULL, &good, NULL);
    const smelt_input wholes[] = {{sizeof good, smelt_result_data(module), smelt_result_size(module), NULL},
                                  {sizeof good, shader, strlen(shader) - 1, NULL}};
    for (size_t i = 0; i < COUNT_OF(wholes); i++) {
        for (size_t size = 0; size <= wholes[i].size; size++) {
            char *copy = malloc(size + 1);
            smelt_input input = {sizeof input, memcpy(copy + 1, wholes[i].data, size), size, NULL};
            smelt_result_destroy(smelt_disassemble(NULL, &input, NULL));
            smelt_status status = status_of(smelt_validate(NULL, &input, NULL));
            if (size > 60) assert_int_equal(status, size == wholes[i].size ? SMELT_OK : SMELT_INVALID_INPUT);
            free(copy);
        }
    }
    smelt_result_destroy(module);
}

// The least is too little even for the message, which must then be a constant one.
static void the_memory_limit_holds_and_is_named(void **state) {
    (void)state;
    smelt_status status = SMELT_LIMIT_EXCEEDED;
    for (uint64_t limit = 100; status != SMELT_OK; limit += limit / 4) {
        smelt_context *context =
            smelt_context_create(&(smelt_context_options){sizeof(smelt_context_options), .max_memory = limit});
        smelt_result *result = smelt_compile(context, &good, 1, NULL);
        status = smelt_result_status(result);
        assert_true(status == SMELT_LIMIT_EXCEEDED || (status == SMELT_OK && limit > 2000));
        if (status != SMELT_OK) {
            assert_string_equal(smelt_result_messages(result),
                                "error: the work needs more memory than the limit allows\n  allowed by --max-memory\n");
            assert_string_equal(smelt_result_diagnostic(result, 0)->flag, "--max-memory");
        }
        smelt_result_destroy(result);
        smelt_context_destroy(context);
    }
}

static void the_other_limits_have_their_status(void **state) {
    (void)state;
    const smelt_context_options limits[] = {{sizeof *limits, .max_input_size = sizeof shader - 2},
                                            {sizeof *limits, .max_input_size = sizeof shader - 1, .max_type_depth = 1}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        smelt_context *context = smelt_context_create(&limits[i]);
        assert_int_equal(status_of(smelt_compile(context, &good, 1, NULL)), i ? SMELT_OK : SMELT_LIMIT_EXCEEDED);
        static const char deep[] = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n"
                                   "%a = OpTypeFloat 32 %b = OpTypeVector %a 2 %c = OpTypePointer Private %b";
        smelt_input input = {sizeof input, deep, sizeof deep, NULL};
        assert_int_equal(status_of(smelt_validate(context, &input, NULL)), i ? SMELT_LIMIT_EXCEEDED : SMELT_OK);
        smelt_context_destroy(context);
    }
}

// Returns NULL if a result differs from the expected one.
static void *compile_often(void *expected) {
    bool is_same = true;
    for (int i = 0; i < 50; i++) {
        smelt_result *result = smelt_compile(NULL, &good, 1, NULL);
        is_same &= are_alike(result, expected);
        smelt_result_destroy(result);
    }
    return is_same ? expected : NULL;
}

static void threads_get_the_same_bytes(void **state) {
    (void)state;
    smelt_result *expected = smelt_compile(NULL, &good, 1, NULL);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, compile_often, expected), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *answer;
        pthread_join(threads[i], &answer);
        assert_non_null(answer);
    }
    smelt_result_destroy(expected);
}

static void printable_text_is_cut_between_characters(void **state) {
    (void)state;
    char buffer[64];
    smelt_printable(buffer, sizeof buffer, "\xf0\x9f\x94\xa5\t\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2\x82");
    assert_string_equal(buffer, "\xf0\x9f\x94\xa5\\x09\\xc0\\xaf\\xed\\xa0\\x80\\xc2\\x9b\\xe2\\x82");
    assert_int_equal(smelt_printable(buffer, 3, "a\xc3\xa9z"), 4);
    assert_string_equal(buffer, "a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_call_has_diagnostics_and_no_output),
        cmocka_unit_test(structs_of_other_versions_are_read),
        cmocka_unit_test(a_newer_context_is_refused_only_for_what_it_sets),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(the_memory_limit_holds_and_is_named),
        cmocka_unit_test(the_other_limits_have_their_status),
        cmocka_unit_test(threads_get_the_same_bytes),
        cmocka_unit_test(printable_text_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
