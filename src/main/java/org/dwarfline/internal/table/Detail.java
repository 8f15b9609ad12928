package org.dwarfline.internal.table;

/** How much of a unit its table was built from. Each level answers all that the ones before it do, and alike. */
public enum Detail {
    LINES,
    /**
     * Also the functions outside types and outside other functions that have no live code. That is nearly all of them, in a
     * fraction of the entries. Functions do not overlap, so what is found at this level is final.
     */
    USUAL_FUNCTIONS,
    ALL_FUNCTIONS;

    boolean covers(Detail wanted) {
        return compareTo(wanted) >= 0;
    }
}
