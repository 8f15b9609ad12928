package org.dwarfline.internal.format.ctf;

/** What an integer tells the decoder. */
enum Role {
    MAGIC("packet-magic-number"),
    STREAM_CLASS_ID("data-stream-class-id"),
    STREAM_ID("data-stream-id"),
    TOTAL_LENGTH("packet-total-length"),
    CONTENT_LENGTH("packet-content-length"),
    TIMESTAMP("default-clock-timestamp"),
    PACKET_END("packet-end-default-clock-timestamp"),
    DISCARDED_EVENTS("discarded-event-record-counter-snapshot"),
    SEQUENCE_NUMBER("packet-sequence-number"),
    EVENT_CLASS_ID("event-record-class-id");

    /** As CTF 2 states it. */
    final String label;

    /** Its place in arrays by role. */
    @SuppressWarnings("EnumOrdinal") // The order is never stored.
    final int index = ordinal();

    final int bit = 1 << index;

    Role(String label) {
        this.label = label;
    }
}
