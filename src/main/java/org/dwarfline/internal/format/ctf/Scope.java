package org.dwarfline.internal.format.ctf;

/** The parts of a packet and of an event, in the order that they are decoded. */
enum Scope {
    PACKET_HEADER("packet-header", "trace.packet.header."),
    PACKET_CONTEXT("packet-context", "stream.packet.context."),
    EVENT_HEADER("event-record-header", "stream.event.header."),
    COMMON_CONTEXT("event-record-common-context", "stream.event.context."),
    SPECIFIC_CONTEXT("event-record-specific-context", "event.context."),
    PAYLOAD("event-record-payload", "event.fields.");

    /** As CTF 2 names it. */
    final String label;
    /** How an absolute path into it starts in CTF 1.8. */
    final String prefix;

    /** How many scopes come before it. */
    @SuppressWarnings("EnumOrdinal") // The order is the format's.
    final int index = ordinal();

    Scope(String label, String prefix) {
        this.label = label;
        this.prefix = prefix;
    }
}
