package org.dwarfline.internal.table;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.CodeRanges;
import org.jspecify.annotations.Nullable;

/** The addresses that a job has said it will look up, to be shared out among the units. For one thread at a time. */
final class Demand {
    /** A unit's part of the addresses, which are distinct and ascend. */
    record Share(LongList addresses, boolean isAll) {
        /** The first index whose address is not below this one. */
        int ceiling(long address) {
            int low = 0;
            for (int high = addresses.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (Unsigned.less(addresses.get(middle), address)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        boolean meets(long start, long end) {
            int index = ceiling(start);
            return index < addresses.size() && Unsigned.less(addresses.get(index), end);
        }
    }

    /** Of a job that goes on, more addresses than this say nothing new about which units it wants. */
    private static final int MAX_SAMPLE = 1 << 15;

    /** So many wanted units are a sample of the job. If they are most units, the rest will be wanted later. */
    private static final int MIN_SAMPLE_OF_UNITS = 16;

    private final Share whole;
    private final BitSet taken = new BitSet();
    private int wantedUnits;
    private int offeredUnits;

    /** {@code isAll} says that no other addresses are expected. */
    Demand(long[] given, boolean isAll, CodeRanges code) {
        LongList sample = new LongList();
        for (int i = 0, step = isAll ? 1 : Math.ceilDiv(given.length, MAX_SAMPLE); i < given.length; i += step) {
            sample.add(given[i]);
        }
        LongList distinct = new LongList();
        for (int index : RadixSort.order(sample)) {
            long address = sample.get(index);
            if ((distinct.size() == 0 || address != distinct.get(distinct.size() - 1)) && code.contains(address)) {
                distinct.add(address);
            }
        }
        whole = new Share(distinct, isAll);
    }

    /** Whether every address has a unit, and the units that are left are unlikely to be wanted. */
    boolean isMet() {
        return taken.nextClearBit(0) >= whole.addresses.size() && !wantsMostUnits();
    }

    private boolean wantsMostUnits() {
        return wantedUnits >= MIN_SAMPLE_OF_UNITS && 2 * wantedUnits > offeredUnits;
    }

    /** Gives a unit what it claims first, as an inline function belongs to its first claimant. Null if it is not wanted. */
    @Nullable
    Share offer(RangeOwnership claims) {
        LongList own = new LongList();
        for (int claim = 0; claim < claims.size(); claim++) {
            int end = whole.ceiling(claims.end(claim));
            for (int i = taken.nextClearBit(whole.ceiling(claims.start(claim))); i < end; i = taken.nextClearBit(i)) {
                taken.set(i);
                own.add(whole.addresses.get(i));
            }
        }
        offeredUnits += claims.size() > 0 ? 1 : 0;
        wantedUnits += own.size() > 0 ? 1 : 0;
        if (own.size() == 0 && (whole.isAll || claims.size() == 0 || !wantsMostUnits())) {
            return null;
        }
        LongList ascending = new LongList();
        for (int index : RadixSort.order(own)) {
            ascending.add(own.get(index));
        }
        return new Share(ascending, whole.isAll);
    }

    /** Shares out the addresses that no unit has been given, in the order of the units in their file. */
    List<Map.Entry<Unit, Share>> rest(LongFunction<@Nullable Unit> owners) {
        Map<Unit, Share> shares = new LinkedHashMap<>();
        for (int i = taken.nextClearBit(0); i < whole.addresses.size(); i = taken.nextClearBit(i + 1)) {
            Unit unit = owners.apply(whole.addresses.get(i));
            if (unit != null && unit.table == null) {
                shares.computeIfAbsent(unit, _ -> new Share(new LongList(), whole.isAll))
                        .addresses
                        .add(whole.addresses.get(i));
            }
        }
        List<Map.Entry<Unit, Share>> ordered = new ArrayList<>(shares.entrySet());
        ordered.sort((one, other) -> one.getKey().number - other.getKey().number);
        return ordered;
    }
}
