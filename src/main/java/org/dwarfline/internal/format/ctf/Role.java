package org.dwarfline.internal.format.ctf;

/** What an integer tells the decoder. */
enum Role {
    MAGIC("packet-magic-number", "magic"),
    STREAM_CLASS_ID("data-stream-class-id", "stream_id"),
    STREAM_ID("data-stream-id", "stream_instance_id"),
    TOTAL_LENGTH("packet-total-length", "packet_size"),
    CONTENT_LENGTH("packet-content-length", "content_size"),
    TIMESTAMP("default-clock-timestamp", "timestamp_begin"),
    PACKET_END("packet-end-default-clock-timestamp", "timestamp_end"),
    DISCARDED_EVENTS("discarded-event-record-counter-snapshot", "events_discarded"),
    SEQUENCE_NUMBER("packet-sequence-number", "packet_seq_num"),
    EVENT_CLASS_ID("event-record-class-id", "id");

    /** As CTF 2 states it. */
    final String label;
    /** In CTF 1.8, a field has the role by having this name. */
    final String fieldName;

    /** Its place in arrays by role. */
    @SuppressWarnings("EnumOrdinal") // The order is never stored.
    final int index = ordinal();

    final int bit = 1 << index;

    Role(String label, String fieldName) {
        this.label = label;
        this.fieldName = fieldName;
    }
}
