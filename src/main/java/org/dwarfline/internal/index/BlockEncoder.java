package org.dwarfline.internal.index;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Turns the answers for ascending addresses into one {@link Block}. It numbers what it refers to by itself. */
@SuppressWarnings("ReferenceEquality") // The same object is a shortcut for equality, never the test of it.
final class BlockEncoder {
    /** A block that lacks only the pools' numbers for its paths, functions and notes. */
    @SuppressWarnings("ArrayRecordComponent") // It is only handed over, never compared.
    record Encoded(long start, List<Text> paths, List<Subprogram> subprograms, List<Note> notes, byte[] body) {}

    private static final int ROWS = 256;
    private static final int NONE = -1;

    /** A function at work at one place in its caller. */
    private static final class Scope {
        final Subprogram subprogram;
        final long start;
        final int caller;
        final @Nullable SourceLocation call;
        int number;

        Scope(Frame frame, int caller, @Nullable SourceLocation call) {
            subprogram = frame.subprogram();
            start = frame.startAddress();
            this.caller = caller;
            this.call = call;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Scope that
                    && caller == that.caller
                    && start == that.start
                    && isSame(call, that.call)
                    && (subprogram == that.subprogram || subprogram.equals(that.subprogram));
        }

        @Override
        public int hashCode() {
            return (31 * caller + (call == null ? 0 : 127 * call.line() + call.column())) * 31 + Long.hashCode(start);
        }
    }

    private final long start;
    private final Interner<Text> paths = new Interner<>();
    private final Interner<Subprogram> subprograms = new Interner<>();
    private final Interner<Note> notes = new Interner<>();
    private final Map<Scope, Scope> knownScopes = new HashMap<>();
    private final ByteWriter scopes = new ByteWriter();
    private final ByteWriter rows = new ByteWriter();
    private int rowCount;

    // The latest row. Its scopes are outermost first, and most rows share them.
    private @Nullable Scope[] chain = new Scope[16];
    private long address;
    private @Nullable SourceLocation location;
    private @Nullable Text path;
    private int line;
    private int scope = NONE;
    private @Nullable Note note;

    BlockEncoder(long start) {
        this.start = start;
        address = start;
    }

    boolean isFull() {
        return rowCount >= ROWS;
    }

    private static boolean isSame(@Nullable SourceLocation a, @Nullable SourceLocation b) {
        return (a == null || b == null)
                ? a == b
                : a.line() == b.line()
                        && a.column() == b.column()
                        && a.discriminator() == b.discriminator()
                        && a.path().equals(b.path());
    }

    /** An answer equal to the one before adds nothing. Returns the number of its scope. */
    int add(long newAddress, Resolution answer, boolean isLineRow) {
        boolean isAsNoted = note != null && note.miss() == answer.miss() && note.isLineRow() == isLineRow;
        addRow(
                newAddress,
                scopeOf(answer.frames()),
                answer.location(),
                isAsNoted ? null : new Note(answer.miss(), isLineRow));
        return scope;
    }

    /** Adds an answer that has the note of the last, in a scope that the block already has. */
    void move(long newAddress, int knownScope, SourceLocation at) {
        addRow(newAddress, knownScope, at, null);
    }

    private void addRow(long newAddress, int newScope, @Nullable SourceLocation at, @Nullable Note newNote) {
        boolean hasNewNote = newNote != null;
        if (!hasNewNote && newScope == scope && isSame(at, location)) {
            return;
        }
        Text newPath = at == null ? null : at.path();
        int changes = (newPath != path ? Block.NEW_PATH : 0)
                | (newScope != scope ? Block.NEW_SCOPE : 0)
                | (hasNewNote ? Block.NEW_NOTE : 0)
                | (at != null && at.discriminator() != 0 ? Block.HAS_DISCRIMINATOR : 0);
        long step = newAddress - address;
        boolean isShortStep = step >= 0 && step < Block.LONG_STEP;
        rows.u8(changes | ((isShortStep ? (int) step : Block.LONG_STEP) << Block.STEP_SHIFT));
        if (!isShortStep) {
            rows.uleb(step);
        }
        if (newPath != path) {
            rows.uleb(numberOf(newPath));
        }
        if (newScope != scope) {
            rows.uleb(newScope + 1L);
        }
        if (newNote != null) {
            note = newNote;
            rows.uleb(notes.numberOf(newNote));
        }
        if (at != null) {
            rows.sleb(at.line() - line).uleb(Integer.toUnsignedLong(at.column()));
            line = at.line();
            if (at.discriminator() != 0) {
                rows.uleb(Integer.toUnsignedLong(at.discriminator()));
            }
        }
        rowCount++;
        address = newAddress;
        location = at;
        path = newPath;
        scope = newScope;
    }

    private int numberOf(@Nullable Text file) {
        return file == null ? 0 : paths.numberOf(file) + 1;
    }

    private int scopeOf(List<Frame> frames) {
        int count = frames.size();
        if (count > chain.length) {
            chain = Arrays.copyOf(chain, 2 * count);
        }
        int caller = NONE;
        SourceLocation call = null;
        for (int depth = 0; depth < count; depth++) {
            Frame frame = frames.get(count - 1 - depth);
            Scope wanted = new Scope(frame, caller, call);
            Scope found = chain[depth];
            if (found == null || !wanted.equals(found)) {
                found = intern(wanted);
                chain[depth] = found;
            }
            caller = found.number;
            call = frame.location();
        }
        return caller;
    }

    private Scope intern(Scope wanted) {
        Scope known = knownScopes.putIfAbsent(wanted, wanted);
        if (known != null) {
            return known;
        }
        wanted.number = knownScopes.size() - 1;
        SourceLocation call = wanted.call;
        boolean hasStart = wanted.start != Frame.NO_ADDRESS;
        scopes.uleb(wanted.caller + 1L).uleb(2L * subprograms.numberOf(wanted.subprogram) + (hasStart ? 1 : 0));
        if (hasStart) {
            scopes.sleb(wanted.start - start);
        }
        scopes.uleb(numberOf(call == null ? null : call.path()));
        if (call != null) {
            scopes.uleb(Integer.toUnsignedLong(call.line()))
                    .uleb(Integer.toUnsignedLong(call.column()))
                    .uleb(Integer.toUnsignedLong(call.discriminator()));
        }
        return wanted;
    }

    Encoded finish() {
        byte[] body = new ByteWriter()
                .uleb(knownScopes.size())
                .bytes(scopes.toArray())
                .uleb(rowCount)
                .bytes(rows.toArray())
                .toArray();
        return new Encoded(start, paths.values(), subprograms.values(), notes.values(), body);
    }
}
