/* Each work-item encodes twelve bytes. */
constant char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void base64(global uchar *text, global const uchar *data)
{
    for (size_t triple = 4 * get_global_id(0); triple < 4 * get_global_id(0) + 4; triple++) {
        uint bits = data[3 * triple] << 16 | data[3 * triple + 1] << 8 | data[3 * triple + 2];
        for (int i = 0; i < 4; i++)
            text[4 * triple + i] = base64_digits[bits >> (18 - 6 * i) & 63];
    }
}
