/* Levenshtein's distance from each word of a list to one query, of up to 20 letters each. */
kernel void edit_distance(global int *distances, global const uchar *words, global const uchar *query, int word_length,
                          int query_length)
{
    int word = get_global_id(0), row[21];
    for (int j = 0; j <= query_length; j++)
        row[j] = j;
    for (int i = 1; i <= word_length; i++) {
        uchar letter = words[word * word_length + i - 1];
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= query_length; j++) {
            int best = min(min(row[j], row[j - 1]) + 1, diagonal + (letter != query[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    distances[word] = row[query_length];
}
