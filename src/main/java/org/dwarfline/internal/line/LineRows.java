package org.dwarfline.internal.line;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;

/**
 * The rows of a line program, in sequences of ascending addresses. The last row of a sequence only marks its end.
 * One instance serves program after program.
 */
public final class LineRows {
    private static final int FIELDS = 4;

    private long[] addresses = new long[1024];
    private int[] fields = new int[addresses.length * FIELDS];
    private int size;
    private final IntList sequenceEnds = new IntList();
    private int sequenceStart;
    private boolean ascending = true;

    private final boolean statementsOnly;
    private final LongUnaryOperator functionEnd;

    /**
     * Keeps either the rows that describe instructions, or every row that a debugger may stop at.
     *
     * @param functionEnd gives the end of the function at an address, or 0, for a row whose own end is not stated
     */
    public LineRows(boolean statementsOnly, LongUnaryOperator functionEnd) {
        this.statementsOnly = statementsOnly;
        this.functionEnd = functionEnd;
    }

    public void clear() {
        size = 0;
        sequenceEnds.truncate(0);
        sequenceStart = 0;
        ascending = true;
    }

    /** Of several rows at one address only the last describes an instruction, so it replaces the others. */
    void add(long address, int file, int line, int column, int discriminator, boolean isStatement) {
        // A sequence's first row stays in any case, to say where it starts.
        if (statementsOnly && !isStatement && size > sequenceStart) {
            return;
        }
        int row = size;
        if (row > sequenceStart) {
            long previous = addresses[row - 1];
            ascending &= !Unsigned.less(address, previous);
            row -= previous == address && !statementsOnly ? 1 : 0;
        }
        if (row == addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * row);
            fields = Arrays.copyOf(fields, 2 * row * FIELDS);
        }
        addresses[row] = address;
        fields[row * FIELDS] = file;
        fields[row * FIELDS + 1] = statementsOnly && !isStatement ? 0 : line;
        fields[row * FIELDS + 2] = column;
        fields[row * FIELDS + 3] = discriminator;
        size = row + 1;
    }

    /** Drops a sequence that is empty, and puts in order one that goes backwards. */
    void endSequence(long address) {
        add(address, 0, 0, 0, 0, true);
        UnorderedRows unordered = ascending ? null : new UnorderedRows(this, sequenceStart, size - 1);
        if (ascending && size - sequenceStart > 1) {
            sequenceEnds.add(size - 1);
            sequenceStart = size;
        }
        size = sequenceStart;
        ascending = true;
        if (unordered != null) {
            unordered.addTo(this, functionEnd);
        }
    }

    public int sequenceCount() {
        return sequenceEnds.size();
    }

    public int firstRow(int sequence) {
        return sequence == 0 ? 0 : sequenceEnds.get(sequence - 1) + 1;
    }

    /** The row that marks the sequence's end. */
    public int endRow(int sequence) {
        return sequenceEnds.get(sequence);
    }

    public long start(int sequence) {
        return addresses[firstRow(sequence)];
    }

    public long end(int sequence) {
        return addresses[endRow(sequence)];
    }

    /** The row of a sequence that covers an address inside it. */
    public int rowAt(int sequence, long address) {
        int first = firstRow(sequence);
        return address == addresses[first]
                ? first
                : SortedAddresses.floor(addresses, first, endRow(sequence) - first, address);
    }

    public long address(int row) {
        return addresses[row];
    }

    public int file(int row) {
        return fields[row * FIELDS];
    }

    public int line(int row) {
        return fields[row * FIELDS + 1];
    }

    public int column(int row) {
        return fields[row * FIELDS + 2];
    }

    public int discriminator(int row) {
        return fields[row * FIELDS + 3];
    }
}
