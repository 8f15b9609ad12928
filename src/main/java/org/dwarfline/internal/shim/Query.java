package org.dwarfline.internal.shim;

/** What a bulk call reports: the shim's {@code dwarfline_query}. Immutable. */
public final class Query {
    private static final int LIST = 16;

    final long[] words;
    final int attributeCount;

    private Query(long[] words, int attributeCount) {
        this.words = words;
        this.attributeCount = attributeCount;
    }

    /** Reads these attributes. A record finds each by its place in this list. */
    public static Query reading(int... attributes) {
        return new Query(new long[3 * LIST + 3], attributes.length).with(0, attributes);
    }

    /** Reports entries with these tags. */
    public Query keeping(int... tags) {
        return with(LIST, tags);
    }

    /** Does not visit the children of these tags. */
    public Query skipping(int... tags) {
        return with(2 * LIST, tags);
    }

    /** Reports an entry with this tag only if it states addresses. */
    public Query requiringCodeOf(int tag) {
        return with(3 * LIST + 1, tag);
    }

    /** Visits the children of that tag only if it has code, and its one range does not start below this address. */
    public Query skippingCodeBelow(long address) {
        long[] changed = words.clone();
        changed[3 * LIST + 2] = address;
        return new Query(changed, attributeCount);
    }

    public Query withRanges() {
        return with(3 * LIST, 1);
    }

    private Query with(int offset, int... values) {
        long[] changed = words.clone();
        for (int i = 0; i < values.length; i++) {
            changed[offset + i] = values[i];
        }
        return new Query(changed, attributeCount);
    }
}
