package org.dwarfline.internal.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.GoTable;
import org.dwarfline.internal.object.GoTable.Function;
import org.dwarfline.internal.object.GoTable.InlinedCall;
import org.dwarfline.internal.object.GoTable.Steps;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Makes the look-up table of one Go function. */
final class GoTableBuilder {
    private static final int MAX_INLINE_DEPTH = 256;
    /** Stands for the function itself among its inlined calls. */
    private static final int OUTERMOST = -1;

    private final GoTable go;
    private final Function function;
    private final long start;
    private final Steps files;
    private final Steps lines;
    private final Steps callIndexes;

    private final UnitTable.Builder table = new UnitTable.Builder();
    // By the index of an inlined call.
    private final Map<Integer, Integer> firstOwnOffsets = new HashMap<>();
    private final Map<Integer, Integer> scopes = new HashMap<>();
    // By scope.
    private final IntList depths = new IntList();
    private final List<Subprogram> subprograms = new ArrayList<>();

    private final Numbering fileNumbers = new Numbering();
    private final List<Text> paths = new ArrayList<>();

    GoTableBuilder(GoTable go, int number) throws FormatException {
        this.go = go;
        function = go.function(number);
        start = go.start(number);
        files = go.steps(function, function.files());
        lines = go.steps(function, function.lines());
        callIndexes = go.steps(function, function.calls());
    }

    UnitTable build() throws FormatException {
        for (int offset = 0; offset < lines.size(); offset = callIndexes.nextChange(offset)) {
            firstOwnOffsets.putIfAbsent(callAt(offset), offset);
        }
        for (int offset = 0; offset < lines.size(); ) {
            table.addRow(start + offset, placeAt(offset), lineAt(offset), scopeOf(callAt(offset), offset, 0));
            offset = Math.min(
                    lines.nextChange(offset), Math.min(files.nextChange(offset), callIndexes.nextChange(offset)));
        }
        table.addRow(start + lines.size(), table.place(UnitTable.NONE, 0, 0), 0, UnitTable.NONE);
        return table.build(subprograms.toArray(new Subprogram[0]), paths.toArray(new Text[0]));
    }

    private int callAt(int offset) {
        return Math.max(OUTERMOST, callIndexes.valueAt(offset));
    }

    private int lineAt(int offset) {
        return Math.max(0, lines.valueAt(offset));
    }

    private int placeAt(int offset) throws FormatException {
        int file = files.valueAt(offset);
        Text path = go.path(function, file);
        int number = path == null ? UnitTable.NONE : fileNumbers.numberOf(file);
        if (path != null && number == paths.size()) {
            paths.add(path);
        }
        return table.place(number, 0, 0);
    }

    /** A scope starts at the first offset that asks for it. */
    private int scopeOf(int call, int offset, int depth) throws FormatException {
        Integer known = scopes.get(call);
        if (known != null) {
            return known;
        }
        // The table does not say where a function is declared, but its own code is in that file.
        Text file = go.path(function, files.valueAt(firstOwnOffsets.getOrDefault(call, offset)));
        if (call == OUTERMOST) {
            table.addScope(subprograms.size(), start, UnitTable.NONE, table.place(UnitTable.NONE, 0, 0), 0);
            return add(call, go.functionName(function.name()), file, function.startLine(), 0);
        }
        InlinedCall inlined = go.inlinedCall(function, call);
        int site = inlined.site();
        int caller = depth > MAX_INLINE_DEPTH || site < 0 || site >= lines.size()
                ? UnitTable.NONE
                : scopeOf(callAt(site), offset, depth + 1);
        if (caller == UnitTable.NONE || depths.get(caller) == MAX_INLINE_DEPTH) {
            throw new FormatException(
                    "an inlined call in " + GoTable.NAME + " has no caller within " + MAX_INLINE_DEPTH + " levels");
        }
        table.addScope(subprograms.size(), start + offset, caller, placeAt(site), lineAt(site));
        return add(call, go.functionName(inlined.name()), file, inlined.startLine(), depths.get(caller) + 1);
    }

    private int add(int call, Text name, @Nullable Text file, int line, int depth) {
        scopes.put(call, subprograms.size());
        depths.add(depth);
        subprograms.add(new Subprogram(name, name, file, line));
        return subprograms.size() - 1;
    }
}
