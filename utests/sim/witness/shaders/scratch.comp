// 144 values live across a loop are more than a thread's registers hold at SIMD8.
#define EACH4(F, n) F(n##0) F(n##1) F(n##2) F(n##3)
#define EACH12(F, n) EACH4(F, n##1) EACH4(F, n##2) EACH4(F, n##3)
#define EACH48(F, n) EACH12(F, n##0) EACH12(F, n##1) EACH12(F, n##2) EACH12(F, n##3)
#define EACH(F) EACH48(F, a) EACH48(F, b) EACH48(F, c)
#define LOAD(v) uint v = at(next++);
#define STIR(v) v = v * 5u + carried; carried ^= v >> 3;

uint result(uint i)
{
    uint next = i, carried = i;
    EACH(LOAD)
    for (uint round = 0u; round < 2u + (at(i) & 1u); round++) {
        EACH(STIR)
    }
    return carried;
}
