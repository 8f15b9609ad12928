package org.dwarfline.internal.table;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;

/**
 * Decides who owns an address when units, or a unit's line sequences, overlap.
 *
 * <p>Copies of one inline function all claim the copy that the linker kept, which is the first. A claim that starts
 * inside another is the more exact of the two. A real dispute is one at address 0, where discarded code lands, or
 * between different source lines, where functions were folded into one.
 */
final class RangeOwnership {
    /** Settles disputes from what it knows about functions. */
    interface Referee {
        int NOBODY = -1;
        int UNDECIDED = -2;

        /** The index in {@code claimants} of the rightful owner of the code at {@code start}. */
        int choose(long start, IntList claimants);
    }

    private final LiveCode live;
    private final LongList starts = new LongList();
    private final LongList ends = new LongList();
    private final IntList claimants = new IntList();

    private final Numbering distinctStarts = new Numbering();
    private final IntList firstOrigins = new IntList();
    /** The claims at each disputed start. */
    private final Map<Long, IntList> disputes = new HashMap<>();

    private final RangePainter painter = new RangePainter();

    RangeOwnership(LiveCode live) {
        this.live = live;
    }

    void clear() {
        starts.truncate(0);
        ends.truncate(0);
        claimants.truncate(0);
        distinctStarts.clear();
        firstOrigins.truncate(0);
        disputes.clear();
        painter.clear();
    }

    /** Notes a claim, unless its code was discarded. {@code origin} tells apart places in the source. */
    void add(long start, long end, int claimant, int origin) {
        if (!live.isLive(start, end)) {
            return;
        }
        starts.add(start);
        ends.add(end);
        claimants.add(claimant);
        int number = distinctStarts.numberOf(start);
        if (number == firstOrigins.size()) {
            firstOrigins.add(origin);
        }
        if (start == 0 || firstOrigins.get(number) != origin) {
            disputes.putIfAbsent(start, new IntList());
        }
    }

    /** The number of claims. */
    int size() {
        return starts.size();
    }

    long start(int claim) {
        return starts.get(claim);
    }

    long end(int claim) {
        return ends.get(claim);
    }

    /** Where the disputed code starts. */
    Set<Long> disputed() {
        return disputes.isEmpty() ? Set.of() : Set.copyOf(disputes.keySet());
    }

    /** Maps addresses to claimants. Call it once, after the last claim. */
    RangeMap settle(Referee referee) {
        for (int claim = 0; claim < starts.size() && !disputes.isEmpty(); claim++) {
            IntList rivals = disputes.get(starts.get(claim));
            if (rivals != null) {
                rivals.add(claim);
            }
        }
        // What is painted first shows least. A claim at 0 may be too long, so it yields to all others.
        paintWinner(0, referee);
        for (int claim : byStartThenLastFirst()) {
            if (starts.get(claim) != 0) {
                paint(claim);
            }
        }
        for (long start : disputes.keySet()) {
            if (start != 0) {
                paintWinner(start, referee);
            }
        }
        return painter.finish();
    }

    private int decide(long start, IntList rivals, Referee referee) {
        IntList names = new IntList();
        for (int i = 0; i < rivals.size(); i++) {
            names.add(claimants.get(rivals.get(i)));
        }
        int winner = referee.choose(start, names);
        if (winner != Referee.UNDECIDED || start != 0) {
            return winner;
        }
        return rivals.size() == 1 ? 0 : soleMatchOfSymbolAtZero(rivals);
    }

    private int soleMatchOfSymbolAtZero(IntList rivals) {
        int match = Referee.NOBODY;
        for (int i = 0; i < rivals.size(); i++) {
            if (live.isSizeOfSymbolAtZero(ends.get(rivals.get(i)))) {
                if (match >= 0) {
                    return Referee.NOBODY;
                }
                match = i;
            }
        }
        return match;
    }

    /** Maps each address to the claimant that starts first, leaving out those at 0. Call it after {@link #settle}. */
    RangeMap outermost() {
        int[] order = RadixSort.order(starts);
        for (int i = order.length - 1; i >= 0 && starts.get(order[i]) != 0; i--) {
            paint(order[i]);
        }
        return painter.finish();
    }

    private int[] byStartThenLastFirst() {
        int[] claims = new int[starts.size()];
        for (int i = 0; i < claims.length; i++) {
            claims[i] = claims.length - 1 - i;
        }
        return RadixSort.reorder(claims, starts);
    }

    private void paintWinner(long start, Referee referee) {
        IntList rivals = disputes.get(start);
        int winner = rivals == null ? Referee.NOBODY : decide(start, rivals, referee);
        // A unit may have several claims at one start, and its own table knows which is right.
        for (int i = 0; rivals != null && winner >= 0 && i < rivals.size(); i++) {
            if (claimants.get(rivals.get(i)) == claimants.get(rivals.get(winner))) {
                paint(rivals.get(i));
            }
        }
    }

    private void paint(int claim) {
        painter.paint(starts.get(claim), ends.get(claim), claimants.get(claim));
    }
}
