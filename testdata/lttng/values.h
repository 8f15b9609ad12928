#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER demo
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "./values.h"
#if !defined(DEMO_VALUES_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define DEMO_VALUES_H
#include <lttng/tracepoint.h>
#include <stdint.h>
LTTNG_UST_TRACEPOINT_ENUM(demo, size,
    LTTNG_UST_TP_ENUM_VALUES(
        lttng_ust_field_enum_value("none", 0)
        lttng_ust_field_enum_range("few", 1, 3)
        lttng_ust_field_enum_range("odd \"ones\"", 3, 5)))
LTTNG_UST_TRACEPOINT_EVENT(demo, values,
    LTTNG_UST_TP_ARGS(int, i),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer(uint64_t, huge, UINT64_MAX - i)
        lttng_ust_field_integer(int64_t, low, INT64_MIN + i)
        lttng_ust_field_integer_hex(int16_t, hex, -i)
        lttng_ust_field_integer_network(uint32_t, network, i)
        lttng_ust_field_float(float, single, 1.0f / i)
        lttng_ust_field_float(double, real, -1234567.0 * i * i / 7e3)
        lttng_ust_field_enum(demo, size, int, size, i)
        lttng_ust_field_string(text, "caf\xc3\xa9 \"?'\\\n\x01\x1b")
        lttng_ust_field_array(char, array, "abc", 3)
        lttng_ust_field_array_text(char, padded, "ab\0d", 4)
        lttng_ust_field_sequence(char, sequence, "abc", unsigned, i % 4)
        /* Never empty, since babeltrace2 2.0 then shows an earlier value. */
        lttng_ust_field_sequence_text(char, part, "abc", unsigned, 1 + i % 3)))
#endif
#include <lttng/tracepoint-event.h>
