// FOR_EACH_USE meets just the operands that are ids, on both sides of the mask's end, however they came to be.
#include "harness/unit.h"
#include "ir/builder.h"

enum { LONGEST = MASKED_OPERANDS + 8 };

static uint64_t places_met(const Inst *inst) {
    uint64_t places = 0;
    FOR_EACH_USE(use, inst) {
        uint64_t place = (uint64_t)1 << (use - inst->operands);
        assert_true(place > places);
        places |= place;
    }
    return places;
}

static uint64_t low_bits(uint32_t count) { return ((uint64_t)1 << count) - 1; }

JOB_TEST(ids_and_literals_of_any_number, SMELT_OK) {
    Module *module = ir_create(arena->job, SPIRV_1_0);
    Id type = type_uint32(module), words[LONGEST];
    for (uint32_t i = 0; i < LONGEST; i++) words[i] = constant_uint32(module, 0);
    for (uint32_t count = 2; count <= LONGEST; count += 2) {
        Inst *inst = ir_new(module, OpCompositeConstruct, type, words, count);
        assert_int_equal(places_met(inst), low_bits(count));
        ir_erase_operands(inst, 0, 1);
        assert_int_equal(places_met(inst), low_bits(count - 1));
        ir_rewrite(module, inst, OpVectorShuffle, words, count);
        assert_int_equal(places_met(inst), low_bits(2));
        ir_rewrite(module, inst, OpPhi, words, 2);
        phi_resize(module, inst, count / 2);
        assert_int_equal(places_met(inst), low_bits(count));

        // The selector, the default, and then a literal before each label.
        uint64_t of_switch = (0xaaaaaaaaaaaaaaaa | 1) & low_bits(count);
        ir_rewrite(module, inst, OpSwitch, words, count);
        assert_int_equal(places_met(inst), of_switch);
        assert_int_equal(places_met(ir_clone(module, inst)), of_switch);
        ir_remove(module, inst);
        assert_int_equal(places_met(inst), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_and_literals_of_any_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
