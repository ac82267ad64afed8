#include "exec/grid.h"

#include "support/test.h"

static size_t group_count(const struct range *range, unsigned d)
{
    return (range->global[d] + range->local[d] - 1) / range->local[d];
}

TEST(boxes_cover_every_group_once)
{
    for (int round = 0; round < 3000; round++) {
        struct range range = {.dimensions = 3};
        for (unsigned d = 0; d < 3; d++) {
            range.local[d] = 1 + test_random() % 4;
            range.global[d] = 1 + test_random() % 12;
        }
        uint8_t visits[12][12][12] = {0};
        size_t visited = 0;
        for (struct grid_cursor cursor = {0}; !grid_is_done(&cursor);) {
            uint64_t most = 1 + test_random() % (1u << round % 10);
            struct grid_box box = grid_take(&range, &cursor, most);
            size_t groups = box.groups[0] * box.groups[1] * box.groups[2];
            CHECK(groups && groups <= most);
            for (size_t i = 0; i < groups; i++, visited++) {
                size_t at[3];
                for (size_t d = 0, rest = i; d < 3; rest /= box.groups[d++]) {
                    at[d] = box.first_group[d] + rest % box.groups[d];
                    CHECK(at[d] < group_count(&range, d));
                    size_t left = range.global[d] - at[d] * range.local[d];
                    CHECK_EQ(box.local[d], left < range.local[d] ? left : range.local[d]);
                }
                CHECK(!visits[at[2]][at[1]][at[0]]++);
            }
        }
        CHECK_EQ(visited, group_count(&range, 0) * group_count(&range, 1) * group_count(&range, 2));
    }
}

TEST(even_range_is_one_box)
{
    struct range range = {.dimensions = 3, .global = {1024, 768, 6}, .local = {16, 8, 2}};
    struct grid_cursor cursor = {0};
    grid_take(&range, &cursor, UINT64_MAX);
    CHECK(grid_is_done(&cursor));
}

TEST(huge_range_is_cut_into_boxes_of_31_bits)
{
    for (unsigned d = 0; d < 3; d++) {
        struct range range = {.dimensions = 3, .global = {1, 1, 1}, .local = {1, 1, 1}};
        range.global[d] = ((size_t)5 << 32) + 77;
        range.local[d] = 96;
        size_t next_item = 0;
        for (struct grid_cursor cursor = {0}; !grid_is_done(&cursor);) {
            struct grid_box box = grid_take(&range, &cursor, UINT64_MAX);
            size_t items = (size_t)box.groups[d] * box.local[d];
            CHECK_EQ(box.first_group[d] * 96, next_item);
            CHECK(items <= INT32_MAX);
            next_item += items;
        }
        CHECK_EQ(next_item, range.global[d]);
    }
}

static size_t chosen_size(struct range *range, bool allows_ragged_groups)
{
    grid_choose_local_size(range, (struct grid_preferences){16, 256, 3, allows_ragged_groups, false, false});
    return range->local[0] * range->local[1] * range->local[2];
}

TEST(default_group_divides_the_range)
{
    for (int round = 0; round < 3000; round++) {
        struct range range = {.dimensions = 3};
        for (unsigned d = 0; d < 3; d++)
            range.global[d] = test_random() % 3 ? 1 + test_random() % 2000 : 1;
        size_t size = chosen_size(&range, false);
        CHECK(size && size <= 256);
        for (unsigned d = 0; d < 3; d++)
            CHECK_EQ(range.global[d] % range.local[d], 0);
    }
}

TEST(default_group_fills_its_threads)
{
    static const size_t sizes[][2] = {{1 << 20, 1}, {1000000, 1}, {1920, 1080}, {1000, 1000}, {1, 4096}, {3, 1024}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        CHECK_EQ(chosen_size(&(struct range){.global = {sizes[i][0], sizes[i][1], 1}}, false) % 16, 0);
    CHECK_EQ(chosen_size(&(struct range){.global = {1000003, 1, 1}}, true) % 16, 0);
}

TEST(default_group_avoids_ragged_edges_that_cost_few_lanes)
{
    struct range whole = {.global = {250, 135, 1}}, rows = {.global = {1009, 135, 1}};
    chosen_size(&whole, true);
    CHECK(250 % whole.local[0] == 0 && 135 % whole.local[1] == 0);
    chosen_size(&rows, true);
    CHECK(rows.local[0] % 16 == 0 && 135 % rows.local[1] == 0);
}

TEST(small_range_is_spread_over_the_subslices)
{
    CHECK(256 / chosen_size(&(struct range){.global = {256, 1, 1}}, false) >= 3);
}

TEST(default_group_is_a_tile_only_if_that_fills_its_threads)
{
    struct grid_preferences tiles = {.width = 32, .largest_group = 256, .subslices = 3, .wants_tiles = true};
    struct range even = {.global = {1920, 1080, 1}}, odd = {.global = {1920, 135, 1}};
    grid_choose_local_size(&even, tiles);
    CHECK(even.local[0] == 8 && even.local[1] % 4 == 0 && 1080 % even.local[1] == 0);
    grid_choose_local_size(&odd, tiles);
    CHECK(odd.local[0] % 32 == 0);
}
