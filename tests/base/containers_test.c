// Arenas, vectors, tables and text.
#include "base/table.h"
#include "base/text.h"
#include "harness/unit.h"

enum { MANY = 100000 };

JOB_TEST(allocations_are_aligned_and_apart, SMELT_OK) {
    enum { COUNT = 300 };
    uint8_t *blocks[COUNT];
    for (size_t i = 0; i < COUNT; i++) blocks[i] = memset(arena_alloc(arena, 1 + i * i), (uint8_t)i, 1 + i * i);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal((uintptr_t)blocks[i] % 8, 0);
        assert_int_equal(blocks[i][0], (uint8_t)i);
        assert_int_equal(blocks[i][i * i], (uint8_t)i);
    }
}

JOB_TEST(a_closed_arena_is_reused, SMELT_OK) {
    uint64_t held = 0;
    for (int round = 0; round < 10; round++) {
        Arena *passing = arena_open(arena->job);
        for (int i = 0; i < 1000; i++) arena_alloc(passing, 1000);
        arena_close(passing);
        if (round) assert_int_equal(arena->job->bytes_held, held);
        held = arena->job->bytes_held;
    }
}

JOB_TEST(reserved_room_is_used_up_before_more_is_taken, SMELT_OK) {
    enum { PIECE = 1000, COUNT = 200 };
    arena_reserve(arena, (size_t)PIECE * COUNT + 3);
    uint64_t held = arena->job->bytes_held;
    for (int i = 0; i < COUNT; i++) memset(arena_alloc(arena, PIECE), i, PIECE);
    if (ARENA_LARGE) assert_int_equal(arena->job->bytes_held, held);
    arena_alloc(arena, 1);
    assert_true(arena->job->bytes_held > held);
}

JOB_TEST(an_absurd_size_fails_the_job, SMELT_LIMIT_EXCEEDED) { arena_alloc(arena, SIZE_MAX - 3); }

JOB_TEST(vectors_keep_their_items_as_they_grow, SMELT_OK) {
    Words rising = {0}, falling = {0};
    for (uint32_t i = 0; i < MANY; i++) {
        VEC_PUSH(arena, &rising, i);
        VEC_PUSH(arena, &falling, MANY - i);
    }
    for (uint32_t i = MANY; i--;) {
        assert_int_equal(VEC_POP(&rising), i);
        assert_int_equal(falling.data[i], MANY - i);
    }
}

JOB_TEST(a_vector_past_four_billion_fails_the_job, SMELT_LIMIT_EXCEEDED) {
    Words words = {0};
    VEC_PUSH(arena, &words, 1);
    VEC_RESERVE(arena, &words, UINT32_MAX);
}

JOB_TEST(maps_tell_both_halves_of_a_key, SMELT_OK) {
    Map map = {0};
    assert_int_equal(map_get(&map, 0), 0);
    for (uint32_t i = 0; i < MANY; i++) *map_at(arena, &map, map_key(i % 7, i / 7)) = i + 1;
    for (uint32_t i = 0; i < MANY; i++) assert_int_equal(map_get(&map, map_key(i % 7, i / 7)), i + 1);
    assert_int_equal(map_get(&map, map_key(7, 0)), 0);
    assert_int_equal(map.count, MANY);
}

JOB_TEST(a_probe_finds_every_value_of_its_hash, SMELT_OK) {
    Table table = {0};
    for (uint32_t value = 1; value <= 100; value++) table_insert(arena, &table, value % 10 << 20, value);
    uint32_t sum = 0, value;
    for (Probe probe = table_probe(&table, 3 << 20); (value = probe_next(&probe));) sum += value;
    assert_int_equal(sum, 3 + 13 + 23 + 33 + 43 + 53 + 63 + 73 + 83 + 93);
}

JOB_TEST(text_writes_the_ends_of_the_integers, SMELT_OK) {
    Text text = {.arena = arena};
    assert_string_equal(text_string(&text), "");
    text_unsigned(&text, 0);
    text_signed(&text, INT64_MIN);
    text_spaces(&text, 2);
    text_unsigned(&text, UINT64_MAX);
    text_format(&text, "%s", "!");
    assert_string_equal(text_string(&text), "0-9223372036854775808  18446744073709551615!");
    assert_int_equal(strlen(arena_format(arena, "%*d", MANY, 1)), MANY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_aligned_and_apart),
        cmocka_unit_test(a_closed_arena_is_reused),
        cmocka_unit_test(reserved_room_is_used_up_before_more_is_taken),
        cmocka_unit_test(an_absurd_size_fails_the_job),
        cmocka_unit_test(vectors_keep_their_items_as_they_grow),
        cmocka_unit_test(a_vector_past_four_billion_fails_the_job),
        cmocka_unit_test(maps_tell_both_halves_of_a_key),
        cmocka_unit_test(a_probe_finds_every_value_of_its_hash),
        cmocka_unit_test(text_writes_the_ends_of_the_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
