/* Records every kind of field that LTTng has, argv[1] times. */
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "values.h"
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 0; i < atoi(argv[argc - 1]); i++)
        lttng_ust_tracepoint(demo, values, i);
}
