package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.LineProgram;
import org.dwarfline.internal.line.LineRows;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Builds units' tables, on one thread at a time, reusing its libdw handle and its buffers. Damage to a unit's lines
 * or to its entries costs that part of that unit, and is noted in its table.
 */
final class TableBuilder implements AutoCloseable {
    private static final int MIN_WORKSPACE = 1 << 17;
    private static final long WORKSPACE_PER_SCOPE = 600;
    private static final long WORKSPACE_PER_ROW = 80;

    private final DebugImage image;
    private final LineRows lines;
    private final LineRows statements;
    private final CallerFiles callerFiles = new CallerFiles();
    private final RangeOwnership sequences;
    private final Scopes scopes;
    private final SubprogramReader subprograms;
    private final UnitTable.Builder table = new UnitTable.Builder();
    final EntryOpener opener;
    /** In bytes: the buffers, which grow to fit the largest unit, and what libdw keeps. */
    private long workspaceSize;

    // The unit being built.
    private UnitFiles files;
    /** Null if the table is for all of its addresses. */
    private Demand.@Nullable Share only;

    private @Nullable Miss miss;

    TableBuilder(DebugImage image) {
        this.image = image;
        lines = new LineRows(false, image.live::functionEnd);
        statements = new LineRows(true, image.live::functionEnd);
        opener = new EntryOpener(image);
        sequences = new RangeOwnership(image.live);
        scopes = new Scopes(image.live);
        subprograms = new SubprogramReader(image);
        files = new UnitFiles(null, image);
    }

    /** Runs the unit's line program. A damaged one gives no sequences. */
    Sequences readSequences(Unit unit) {
        Sequences found = readLines(unit);
        image.allowance.charge(found.footprint());
        return found;
    }

    private Sequences readLines(Unit unit) {
        run(unit, lines);
        return new Sequences(lines, files, image.live);
    }

    Statements readStatements(Unit unit, UnitTable built, LongPredicate owned) {
        run(unit, statements);
        return new Statements(statements, files, built, image.live, owned);
    }

    /** None if the unit is damaged. */
    List<Variable> readVariables(Unit unit) {
        try {
            files = new UnitFiles(
                    unit.hasLines() ? LineProgram.filesAt(image.sections, unit.lineProgram, unit.directory) : null,
                    image);
            if (unit.skeleton == null && image.onDisk() != null && !image.isSelfContained(unit.header())) {
                // libdw follows a variable's type into any unit, without asking for it.
                image.withAllUnits(false);
            }
            return withEntries(unit, entries -> VariableReader.read(entries, unit, files, subprograms));
        } catch (FormatException e) {
            noteDamage(e);
            return List.of();
        } catch (IOException e) {
            throw unit.noteFailure(e);
        }
    }

    private void run(Unit unit, LineRows rows) {
        rows.clear();
        files = new UnitFiles(null, image);
        try {
            image.allowance.requireLeft();
            if (unit.hasLines()) {
                LineProgram program = LineProgram.at(image.sections, unit.lineProgram, unit.directory);
                try {
                    program.run(rows);
                } finally {
                    files = new UnitFiles(program.files(), image);
                }
            }
        } catch (FormatException e) {
            rows.clear();
            noteDamage(e);
        }
    }

    /** @throws UncheckedIOException if the unit's bytes cannot be had just now */
    UnitTable build(Unit unit, Detail wanted) {
        return build(unit, wanted, new Demand.Share(new LongList(), false));
    }

    /** If no other addresses are expected, and these are few, the table has only them: that spares most names and rows. */
    UnitTable build(Unit unit, Detail wanted, Demand.Share share) {
        if (wanted != Detail.LINES) {
            unit.requireNoRecentFailure();
        }
        miss = unit.miss;
        sequences.clear();
        readLines(unit).claimEach(sequences);

        boolean isSparse = share.isAll()
                && share.addresses().size() < rowCount() / 2
                && sequences.disputed().isEmpty();
        only = isSparse ? share : null;
        // Only functions can settle a dispute, and locate must agree with resolve.
        Detail detail = unit.hasEntries() && sequences.disputed().isEmpty() ? wanted : Detail.ALL_FUNCTIONS;
        if (unit.hasEntries() && detail != Detail.LINES) {
            try {
                Detail asked = detail;
                // A missing split unit is not searched for twice.
                return withEntries(
                        unit,
                        entries -> buildFrom(
                                unit,
                                entries,
                                unit.skeleton != null && !entries.isSplit() ? Detail.ALL_FUNCTIONS : asked));
            } catch (FormatException e) {
                noteDamage(e);
                detail = Detail.ALL_FUNCTIONS;
            }
        }
        table.clear();
        callerFiles.clear();
        new RowJoiner(lines, files, RangeMap.EMPTY, new int[0], table)
                .join(sequences.settle((start, rivals) -> RangeOwnership.Referee.UNDECIDED), only);
        return finish(unit, new Subprogram[0], detail);
    }

    private <T> T withEntries(Unit unit, FailableFunction<Entries, T, IOException> reading) throws FormatException {
        try {
            return opener.read(unit, this::note, reading);
        } catch (FormatException e) {
            throw e;
        } catch (IOException e) {
            throw unit.noteFailure(e);
        }
    }

    private UnitTable buildFrom(Unit unit, Entries entries, Detail detail) throws IOException {
        image.allowance.requireLeft();
        DiscardedFunctions discarded = DiscardedFunctions.of(entries, lines, files, image.live, subprograms);
        scopes.clear();
        RangeMap innermost = scopes.walk(entries, detail, unit.mayHaveClasses, discarded.ids(), only);
        table.clear();
        callerFiles.clear();
        subprograms.clear();
        int[] numbers = addVisibleScopes(innermost);
        Subprogram[] functions = subprograms.read(entries, files);
        if (subprograms.metUnreadable() && miss == null) {
            note(new Miss(Miss.Reason.DAMAGED_UNIT, "some of the unit's names are damaged"));
        }
        RangeMap owners = sequences.settle((start, rivals) -> {
            int scope = outermost(innermost.get(start));
            if (scope == UnitTable.NONE) {
                return start == 0 && discarded.ownNothingAtZero()
                        ? RangeOwnership.Referee.NOBODY
                        : RangeOwnership.Referee.UNDECIDED;
            }
            return sequenceOf(functions[subprograms.request(scopes.declaration(scope))], rivals);
        });
        new RowJoiner(lines, files, innermost, numbers, table).join(owners, only);
        return finish(unit, functions, detail);
    }

    private UnitTable finish(Unit unit, Subprogram[] functions, Detail detail) {
        @Nullable Text[] paths = callerFiles.withRoom(files);
        UnitTable built =
                table.build(functions, paths, new UnitTable.Notes(detail, only != null, sequences.disputed(), miss));
        callerFiles.fill(paths, built);
        long workspace = Math.max(
                workspaceSize, MIN_WORKSPACE + WORKSPACE_PER_SCOPE * scopes.size() + WORKSPACE_PER_ROW * rowCount());
        UnitTable replaced = unit.table;
        long growth = built.footprint() - (replaced == null ? 0 : replaced.footprint());
        image.allowance.charge(Math.max(0, growth));
        image.footprint.addAndGet(growth + workspace - workspaceSize);
        workspaceSize = workspace;
        return built;
    }

    /** Returns each scope's number in the table. Optimized code has many that no address is in; they get NONE. */
    private int[] addVisibleScopes(RangeMap innermost) {
        int[] numbers = new int[scopes.size()];
        Arrays.fill(numbers, UnitTable.NONE);
        int count = 0;
        for (int segment = 0; segment < innermost.segmentCount(); segment++) {
            int scope = innermost.value(segment);
            for (; scope != UnitTable.NONE && numbers[scope] == UnitTable.NONE; scope = scopes.caller(scope)) {
                numbers[scope] = count++;
                int caller = scopes.caller(scope);
                // A caller that has no number yet gets the next.
                addScope(
                        scope,
                        caller == UnitTable.NONE
                                ? caller
                                : numbers[caller] == UnitTable.NONE ? count : numbers[caller]);
            }
        }
        return numbers;
    }

    private void addScope(int scope, int callerNumber) {
        int file = scopes.call(scope, Scopes.CALL_FILE);
        boolean hasOnlyLine =
                file == UnitTable.NONE && callerNumber != UnitTable.NONE && scopes.call(scope, Scopes.CALL_LINE) != 0;
        table.addScope(
                subprograms.request(scopes.declaration(scope)),
                scopes.start(scope),
                callerNumber,
                table.place(
                        hasOnlyLine ? callerFiles.numberFor(callerNumber, files) : files.use(file),
                        scopes.call(scope, Scopes.CALL_COLUMN),
                        scopes.call(scope, Scopes.CALL_DISCRIMINATOR)),
                scopes.call(scope, Scopes.CALL_LINE));
    }

    private int rowCount() {
        return lines.sequenceCount() == 0 ? 0 : lines.endRow(lines.sequenceCount() - 1);
    }

    private int outermost(int innermost) {
        int scope = innermost;
        while (scope != UnitTable.NONE && scopes.caller(scope) != UnitTable.NONE) {
            scope = scopes.caller(scope);
        }
        return scope;
    }

    /** Among sequences that start together, the function's own opens soonest after its declaration. */
    private int sequenceOf(Subprogram function, IntList rivals) {
        int best = RangeOwnership.Referee.UNDECIDED;
        int bestDistance = Integer.MAX_VALUE;
        for (int i = 0; i < rivals.size(); i++) {
            int row = lines.firstRow(rivals.get(i));
            int distance = lines.line(row) - function.declarationLine();
            if (distance >= 0
                    && distance < bestDistance
                    && Objects.equals(files.path(lines.file(row)), function.declarationFile())) {
                best = i;
                bestDistance = distance;
            }
        }
        return best;
    }

    private void noteDamage(FormatException e) {
        note(new Miss(Miss.Reason.DAMAGED_UNIT, "damaged debug information: " + e.problem()));
    }

    private void note(@Nullable Miss lack) {
        miss = lack;
        image.noteGap(lack);
    }

    @Override
    public void close() {
        opener.close();
        image.footprint.addAndGet(-workspaceSize);
    }
}
