/* A round of graph colouring: a vertex that outranks its uncoloured neighbours takes the lowest colour left to it. */
#define UNCOLOURED -1

kernel void colour_graph(global int *new_colours, global uint *remaining, global const int *colours,
                         global const uint *priorities, global const int *first_edges, global const int *neighbours,
                         int count)
{
    int vertex = get_global_id(0);
    if (vertex >= count)
        return;

    int colour = colours[vertex];
    if (colour == UNCOLOURED) {
        ulong taken = 0; /* enough while no vertex has 64 neighbours */
        bool is_first = true;
        for (int edge = first_edges[vertex]; edge < first_edges[vertex + 1]; edge++) {
            int other = neighbours[edge];
            if (colours[other] != UNCOLOURED) {
                taken |= 1ul << colours[other];
            } else if (priorities[other] > priorities[vertex] ||
                       (priorities[other] == priorities[vertex] && other > vertex)) {
                is_first = false;
                break;
            }
        }
        if (is_first) {
            colour = 0;
            while (taken >> colour & 1)
                colour++;
        } else {
            atomic_inc(remaining);
        }
    }
    new_colours[vertex] = colour;
}
