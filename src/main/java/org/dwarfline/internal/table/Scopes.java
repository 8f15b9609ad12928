package org.dwarfline.internal.table;

import java.util.Set;
import org.dwarfline.dwarf.DwAt;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.ValueKind;
import org.dwarfline.model.Frame;
import org.jspecify.annotations.Nullable;

/** Walks a unit's live functions and inlined calls, its scopes, and numbers them. One instance serves many units. */
final class Scopes {

    static final Query EVERYWHERE = Query.reading(
                    DwAt.ABSTRACT_ORIGIN,
                    DwAt.CALL_FILE,
                    DwAt.CALL_LINE,
                    DwAt.CALL_COLUMN,
                    DwAt.GNU_DISCRIMINATOR,
                    DwAt.LOW_PC)
            .keeping(DwTag.INLINED_SUBROUTINE, DwTag.SUBPROGRAM)
            .requiringCodeOf(DwTag.SUBPROGRAM)
            .withRanges();
    private static final Query OUTSIDE_TYPES = EVERYWHERE.skipping(
            DwTag.STRUCTURE_TYPE,
            DwTag.CALL_SITE,
            DwTag.GNU_CALL_SITE,
            DwTag.CLASS_TYPE,
            DwTag.SUBROUTINE_TYPE,
            DwTag.ARRAY_TYPE,
            DwTag.ENUMERATION_TYPE,
            DwTag.UNION_TYPE);

    private static final int ABSTRACT_ORIGIN = 0;
    // These four are both slots of the query and fields of a scope, whose field 0 is its caller.
    static final int CALL_FILE = 1;
    static final int CALL_LINE = 2;
    static final int CALL_COLUMN = 3;
    static final int CALL_DISCRIMINATOR = 4;
    private static final int LOW_PC = 5;
    private static final int FIELDS = 5;

    /** Every answer is as long as its scope is deep. */
    private static final int MAX_DEPTH = 4096;
    /** Each range of a call is held against each of its function, so a small unit could otherwise take for ever. */
    private static final long MAX_RANGE_PAIRS = 1 << 27;
    /** Of the pieces that ranges are cut into, beyond one each. A sound function's ranges do not overlap, and cut few. */
    private static final int MAX_EXTRA_PIECES = 1 << 20;

    private final LiveCode live;
    private final Query usualPlaces;
    private final RangePainter painter = new RangePainter();
    private final IntList fields = new IntList();
    private final LongList declarations = new LongList();
    private final LongList starts = new LongList();

    /** The entries that enclose the current one, three ints each: depth, scope, its function's place in ranges. */
    private final IntList open = new IntList();
    /** For each function the index past its last word, then the start and end of each live range. */
    private final LongList functionRanges = new LongList();

    private Demand.@Nullable Share only;
    private long rangePairs;
    private long extraPieces;

    Scopes(LiveCode live) {
        this.live = live;
        usualPlaces = OUTSIDE_TYPES.skippingCodeBelow(live.code().lowest());
    }

    void clear() {
        rangePairs = 0;
        extraPieces = 0;
        painter.clear();
        fields.truncate(0);
        declarations.truncate(0);
        starts.truncate(0);
        open.truncate(0);
        functionRanges.truncate(0);
    }

    /** Maps each address, or at least each of only some, to its innermost scope. It leaves out the functions whose entries are {@code discarded}. */
    RangeMap walk(Entries entries, Detail detail, boolean hasMethods, Set<Long> discarded, Demand.@Nullable Share only)
            throws FormatException {
        this.only = only;
        Query query = detail != Detail.ALL_FUNCTIONS ? usualPlaces : hasMethods ? EVERYWHERE : OUTSIDE_TYPES;
        Records entry = entries.handle().flatten(entries.root(), query);
        while (entry.next()) {
            visit(entry, discarded);
            if (open.size() > 3 * MAX_DEPTH) {
                throw new FormatException("inlined calls are nested past the limit of " + MAX_DEPTH);
            }
            if (isOverwhelmed()) {
                throw new FormatException("the functions have too many address ranges");
            }
        }
        return painter.finish();
    }

    private void visit(Records entry, Set<Long> discarded) {
        int top = open.size();
        while (top > 0 && open.get(top - 3) >= entry.shallowest()) {
            top -= 3;
        }
        open.truncate(top);
        int scope = UnitTable.NONE;
        int function = UnitTable.NONE;
        if (entry.tag() == DwTag.SUBPROGRAM) {
            // A nested function is called, not inlined, so it starts a chain of its own.
            function = !discarded.isEmpty() && discarded.contains(entry.id()) ? UnitTable.NONE : keepLiveRanges(entry);
            scope = function == UnitTable.NONE ? scope : addFunction(entry, function);
        } else if (top > 0 && open.get(top - 2) != UnitTable.NONE) {
            function = open.get(top - 1);
            scope = addInlinedCall(entry, open.get(top - 2), function);
        }
        int pushed = open.extend(3);
        open.set(pushed, entry.depth());
        open.set(pushed + 1, scope);
        open.set(pushed + 2, function);
    }

    private int keepLiveRanges(Records entry) {
        int function = functionRanges.size();
        functionRanges.add(0);
        for (int i = 0; i < entry.rangeCount(); i++) {
            long start = entry.rangeStart(i);
            if (live.isLive(start, entry.rangeEnd(i)) && (start != 0 || i == 0)) {
                functionRanges.add(start);
                functionRanges.add(entry.rangeEnd(i));
            }
        }
        if (functionRanges.size() == function + 1) {
            functionRanges.truncate(function);
            return UnitTable.NONE;
        }
        functionRanges.set(function, functionRanges.size());
        return function;
    }

    private int addFunction(Records entry, int function) {
        int scope = add(entry, UnitTable.NONE, entry.id(), functionRanges.get(function + 1));
        paintWithin(function, 0, -1, scope);
        return scope;
    }

    private int addInlinedCall(Records entry, int caller, int function) {
        long declaration = entry.value(ABSTRACT_ORIGIN, ValueKind.REFERENCE, entry.id());
        int scope = add(entry, caller, declaration, entry.value(LOW_PC, ValueKind.ADDRESS, Frame.NO_ADDRESS));
        for (int i = 0; i < entry.rangeCount() && !isOverwhelmed(); i++) {
            paintWithin(function, entry.rangeStart(i), entry.rangeEnd(i), scope);
        }
        return scope;
    }

    private int add(Records entry, int caller, long declaration, long start) {
        int first = fields.extend(FIELDS);
        fields.set(first, caller);
        fields.set(first + CALL_FILE, (int) entry.number(CALL_FILE, UnitTable.NONE));
        for (int field = CALL_LINE; field <= CALL_DISCRIMINATOR; field++) {
            fields.set(first + field, (int) entry.number(field, 0));
        }
        declarations.add(declaration);
        starts.add(start);
        return starts.size() - 1;
    }

    /** A call's ranges in a discarded part of its function are offsets from 0, which may land on other code. */
    private void paintWithin(int function, long start, long end, int scope) {
        int limit = (int) functionRanges.get(function);
        rangePairs += (limit - function) >> 1;
        extraPieces--;
        for (int i = function + 1; i < limit; i += 2) {
            long from = Unsigned.max(start, functionRanges.get(i));
            long to = Unsigned.min(end, functionRanges.get(i + 1));
            if (Unsigned.less(from, to)) {
                if (only == null || only.meets(from, to)) {
                    painter.paint(from, to, scope);
                }
                extraPieces++;
            }
        }
    }

    private boolean isOverwhelmed() {
        return rangePairs > MAX_RANGE_PAIRS || extraPieces > MAX_EXTRA_PIECES;
    }

    int size() {
        return starts.size();
    }

    /** The scope that this one is inlined in, which has a lower number; {@link UnitTable#NONE} for a function. */
    int caller(int scope) {
        return fields.get(scope * FIELDS);
    }

    int call(int scope, int field) {
        return fields.get(scope * FIELDS + field);
    }

    /** The entry to read the scope's name from. */
    long declaration(int scope) {
        return declarations.get(scope);
    }

    long start(int scope) {
        return starts.get(scope);
    }
}
