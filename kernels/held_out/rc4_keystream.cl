/* Makes the first bytes of RC4's output for each candidate key, as a tool that recovers old documents does. */
kernel void rc4_keystream(global uchar *streams, global const uchar *keys, int key_length, int stream_length)
{
    const size_t id = get_global_id(0);
    global const uchar *key = keys + id * key_length;

    uchar state[256];
    for (int i = 0; i < 256; i++)
        state[i] = i;

    uchar j = 0;
    for (int i = 0; i < 256; i++) {
        const uchar held = state[i];
        j += held + key[i % key_length];
        state[i] = state[j];
        state[j] = held;
    }

    j = 0;
    for (int n = 0; n < stream_length; n++) {
        const uchar i = n + 1, held = state[i];
        j += held;
        state[i] = state[j];
        state[j] = held;
        streams[id * stream_length + n] = state[(state[i] + held) & 255];
    }
}
