"""What work-items do together: collectives, asynchronous copies and atomics."""

import unittest
from itertools import accumulate

from msl.kernel.running import KernelTest, buffer
from oracles.opencl.cases import Local, unpack
from oracles.opencl.on_metal import SUBGROUP

ITEMS = 44  # more than take their turn at once, and no whole number of sub-groups
NUMBERS = [(id * 37 + 11) % 53 - 20 for id in range(ITEMS)]


class Groups(KernelTest):
    VERSION = 3.2
    SOURCE = """
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
    #define PUT(row, value) out[row * get_local_size(0) * get_local_size(1) + id] = value
    kernel void work_group(global long *out, global int *in) {
        int id = get_local_linear_id(), x = in[id];
        PUT(0, work_group_reduce_add((long)x << 32));
        PUT(1, work_group_scan_inclusive_min(x));
        PUT(2, work_group_scan_exclusive_add((float)x));
        PUT(3, work_group_broadcast(x, 3, 2));
        PUT(4, !!work_group_any(x == 17) + 2 * !!work_group_all(x > -20));
    }
    kernel void sub_group(global long *out, global int *in) {
        int id = get_local_id(0), x = in[id];
        PUT(0, sub_group_reduce_max(x));
        PUT(1, sub_group_scan_inclusive_add((long)x));
        PUT(2, sub_group_broadcast(x, 1));
        PUT(3, get_sub_group_size() + 10 * get_sub_group_id() + 100 * get_max_sub_group_size());
    }
    kernel void copies(global int *out, global int *in, local int *shared) {
        event_t event = async_work_group_strided_copy(shared, in, 11, 4, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(out, shared + 1, 10, 2, event);
        wait_group_events(1, &event);
    }
    kernel void atomics(global long *longs, global int *ints) {
        local long sum;
        local atomic_int count;
        int id = get_local_id(0);
        if (!id) sum = 0, atomic_init(&count, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atom_add(&sum, 0xffffffffl);
        atom_min(longs + 1, -((long)id << 40));
        atom_cmpxchg(longs + 2, id == 5 ? 0 : 1, id);
        atomic_fetch_add(id % 2 ? (atomic_int *)&count : (atomic_int *)ints, id);
        if (!atomic_flag_test_and_set((global atomic_flag *)ints + 2)) atomic_inc(ints + 3);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!id) longs[0] = sum, ints[1] = atomic_load(&count);
    }"""

    def rows(self, kernel, count, shape):
        found = self.output(kernel, "long", count * ITEMS, buffer("int", NUMBERS), grid=shape, group=shape)
        return [found[at:at + ITEMS] for at in range(0, len(found), ITEMS)]

    def test_work_group_collectives(self):
        votes = (17 in NUMBERS) + 2 * (min(NUMBERS) > -20)
        self.assertEqual(self.rows("work_group", 5, (11, 4)),
                         [[sum(NUMBERS) << 32] * ITEMS, list(accumulate(NUMBERS, min)), [0, *accumulate(NUMBERS[:-1])],
                          [NUMBERS[25]] * ITEMS, [votes] * ITEMS])

    def test_sub_group_collectives(self):
        groups = [NUMBERS[at:at + SUBGROUP] for at in range(0, ITEMS, SUBGROUP)]
        self.assertEqual(self.rows("sub_group", 4, (ITEMS,)),
                         [[max(group) for group in groups for _ in group],
                          [each for group in groups for each in accumulate(group)],
                          [group[1] for group in groups for _ in group],
                          [len(group) + 10 * id + 100 * SUBGROUP for id, group in enumerate(groups) for _ in group]])

    def test_asynchronous_copies(self):
        found = self.output("copies", "int", 20, buffer("int", NUMBERS), Local(48), grid=(4,), group=(4,))
        self.assertEqual((found[::2], found[1::2]), (NUMBERS[4::4], [0] * 10))

    def test_atomics(self):
        longs, ints = self.results("atomics", buffer("long", [0] * 3), buffer("int", [0] * 4), grid=(12,), group=(12,))
        self.assertEqual(unpack("long", longs), (12 * 0xffffffff, -11 << 40, 5))
        self.assertEqual(unpack("int", ints), (30, 36, 1, 1))


class Triples(KernelTest):
    SOURCE = """
    kernel void triples(global int *out, global int3 *in, local int3 *shared) {
        event_t event = async_work_group_copy(shared, in, 2, 0);
        wait_group_events(1, &event);
        out[get_local_id(0)] = ((local int *)shared)[get_local_id(0)];
    }"""

    def test_an_asynchronous_copy_takes_the_fourth_component_too(self):
        found = self.output("triples", "int", 8, buffer("int", NUMBERS), Local(32), grid=(8,), group=(8,))
        self.assertEqual(found, NUMBERS[:8])


class Events(KernelTest):
    SOURCE = """
    kernel void three(global int *out, global int *in, local int *shared) {
        event_t events[3];
        events[0] = async_work_group_copy(shared, in + 8, 2, 0);
        events[1] = async_work_group_copy(shared + 2, in, 2, 0);
        events[2] = async_work_group_strided_copy(shared + 4, in + 1, 2, 3, 0);
        wait_group_events(3, events);
        out[get_local_id(0)] = shared[get_local_id(0)];
    }"""

    def test_several_copies_may_each_begin_an_event(self):
        found = self.output("three", "int", 6, buffer("int", NUMBERS), Local(24), grid=(6,), group=(6,))
        self.assertEqual(found, [NUMBERS[index] for index in (8, 9, 0, 1, 1, 4)])


if __name__ == "__main__":
    unittest.main()
