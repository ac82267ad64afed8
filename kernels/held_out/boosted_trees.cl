/* Classifies the rows of a table with gradient-boosted trees. A missing feature is a NaN. */
typedef struct {
    float value; /* a split's threshold, or a leaf's score */
    int left;    /* the right child follows it; -1 in a leaf */
    ushort feature;
    uchar missing_goes_left;
} tree_node;

kernel void boosted_trees(global float *probabilities, global const float *table, global const tree_node *nodes,
                          global const int *roots, int tree_count, int feature_count, int row_count, float base_score)
{
    const int row = get_global_id(0);
    if (row >= row_count)
        return;

    global const float *features = table + row * feature_count;
    float score = base_score;
    for (int tree = 0; tree < tree_count; tree++) {
        tree_node node = nodes[roots[tree]];
        while (node.left >= 0) {
            const float value = features[node.feature];
            const bool goes_left = isnan(value) ? node.missing_goes_left : value < node.value;
            node = nodes[goes_left ? node.left : node.left + 1];
        }
        score += node.value;
    }
    probabilities[row] = 1.0f / (1.0f + exp(-score));
}
