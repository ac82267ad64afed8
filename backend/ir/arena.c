#include "ir/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 60 * 1024, ALIGNMENT = alignof(max_align_t) };

/* Every pass walks a large kernel's instructions, which lie scattered. Huge pages spare it the TLB's misses. */
enum { HUGE_PAGE_SIZE = 2 << 20, MOST_SMALL_CHUNKS = 64 };

struct arena_chunk {
    struct arena_chunk *next;
    alignas(max_align_t) char bytes[];
};

static char *link_chunk(struct arena *arena, struct arena_chunk *chunk)
{
    if (!chunk)
        arena_fail(arena, "the compiler ran out of memory");
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

static char *add_chunk(struct arena *arena, size_t size)
{
    return link_chunk(arena, malloc(sizeof(struct arena_chunk) + size));
}

static void refill(struct arena *arena)
{
    if (++arena->refills <= MOST_SMALL_CHUNKS) {
        arena->next = add_chunk(arena, CHUNK_SIZE);
        arena->end = arena->next + CHUNK_SIZE;
        return;
    }
    char *page = aligned_alloc(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    if (page)
        madvise(page, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    arena->next = link_chunk(arena, (struct arena_chunk *)page);
    arena->end = page + HUGE_PAGE_SIZE;
}

void *arena_allocate(struct arena *arena, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer knows only the bounds of whole chunks. */
    return memset(add_chunk(arena, size), 0, size);
#endif
    size = (size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    if (size > CHUNK_SIZE / 4)
        return memset(add_chunk(arena, size), 0, size);
    if (size >= (size_t)(arena->end - arena->next))
        refill(arena);
    arena->next += size;
    return memset(arena->next - size, 0, size);
}

void *arena_reserve(struct arena *arena, void *items, size_t item_size, uint32_t *capacity, uint32_t count)
{
    if (count <= *capacity)
        return items;
    uint32_t grown = *capacity * 2 > count ? *capacity * 2 : count + 1;
    void *moved = arena_allocate(arena, grown * item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_fail(struct arena *arena, const char *format, ...)
{
    if (arena->owner)
        arena = arena->owner;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(arena->message, sizeof arena->message, format, arguments);
    va_end(arguments);
    longjmp(arena->escape, 1);
}

struct arena *arena_temporary(struct arena *arena)
{
    if (!arena->temporary) {
        arena->temporary = ARENA_NEW(arena, struct arena, 1);
        arena->temporary->owner = arena;
    }
    return arena->temporary;
}

static void free_chunks(struct arena *arena)
{
    for (struct arena_chunk *next; arena->chunks; arena->chunks = next) {
        next = arena->chunks->next;
        free(arena->chunks);
    }
    arena->next = arena->end = NULL;
    arena->refills = 0;
}

void arena_free(struct arena *arena)
{
    if (arena->temporary)
        free_chunks(arena->temporary);
    arena->temporary = NULL;
    free_chunks(arena);
}
