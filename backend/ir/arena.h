/* Memory that is freed all at once, and the way out of a compile that cannot go on.
 *
 *     struct arena arena = {0};
 *     if (setjmp(arena.escape)) report(arena.message); else compile(&arena);
 *     arena_free(&arena);
 */
#ifndef IR_ARENA_H
#define IR_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
    unsigned refills;
    struct arena *owner;     /* of a temporary arena */
    struct arena *temporary; /* of an owner */
    jmp_buf escape;
    char message[1024];
};

/* Zeroed and aligned for any type. Never NULL: running out of memory fails the compile. */
void *arena_allocate(struct arena *arena, size_t size);
char *arena_printf(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void arena_fail(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

/* An arena for a pass's side tables, which the pipeline empties after each pass. */
struct arena *arena_temporary(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (size_t)(count)))

/* A growing array, empty when zeroed. */
#define ARRAY(type)               \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Returns the items, moved if need be so that `count` of them fit; new room is zeroed. */
void *arena_reserve(struct arena *arena, void *items, size_t item_size, uint32_t *capacity, uint32_t count);

#define ARRAY_RESERVE(arena, array, wanted)                                                                          \
    ((wanted) > (array).capacity ? (void)((array).items = arena_reserve(arena, (array).items, sizeof *(array).items, \
                                                                        &(array).capacity, wanted))                  \
                                 : (void)0)
#define ARRAY_PUSH(arena, array, ...)                                                              \
    (ARRAY_RESERVE(arena, array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__), \
     (void)(array).count++)
#define ARRAY_POP(array) ((array).items[--(array).count])
#define ARRAY_LAST(array) ((array).items[(array).count - 1])

#endif
