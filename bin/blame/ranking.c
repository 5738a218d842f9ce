/* Keeping the longest few, in a list that is sorted and cut whenever it has doubled. */
#include "bin/blame/ranking.h"

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->duration != b->duration)
        return a->duration > b->duration ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void ranking_settle(struct ranking *ranking)
{
    if (ranking->list.len > 1)
        qsort(ranking->list.at, ranking->list.len, sizeof *ranking->list.at, compare_ranked);
    while (ranking->list.len > ranking->most)
        free(ranking->list.at[--ranking->list.len].item);
    if (ranking->list.len == ranking->most)
        ranking->bar = ranking->list.at[ranking->list.len - 1];
}

void ranking_add(struct ranking *ranking, struct ranked ranked)
{
    APPEND(ranking->list) = ranked;
    if (ranking->list.len / 2 >= ranking->most)
        ranking_settle(ranking);
}

void ranking_clear(struct ranking *ranking)
{
    while (ranking->list.len > 0)
        free(ranking->list.at[--ranking->list.len].item);
    ranking->bar = (struct ranked){0};
}

void ranking_free(struct ranking *ranking)
{
    ranking_clear(ranking);
    free(ranking->list.at);
}
