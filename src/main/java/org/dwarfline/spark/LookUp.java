package org.dwarfline.spark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Address;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** The function that executors run. All tasks of an executor that have equal settings share one symbolizer. */
record LookUp(
        List<String> directories,
        @Nullable List<String> servers,
        @Nullable Long memoryBudget,
        int radix) implements UDF2<@Nullable String, @Nullable Object, Row> {

    static final StructType ANSWER = new StructType()
            .add("frames", DataTypes.createArrayType(FrameRow.TYPE))
            .add("miss", DataTypes.StringType);

    static final ConcurrentMap<LookUp, Symbolizer> SYMBOLIZERS = new ConcurrentHashMap<>();

    /** A task's rows are sorted, so each mostly has the module of the one before. */
    private record Current(LookUp task, String buildId, NativeModule module) {}

    private static final ThreadLocal<@Nullable Current> CURRENT = new ThreadLocal<>();

    @Override
    public Row call(@Nullable String buildId, @Nullable Object address) {
        Resolution answer;
        try {
            long value = AddressColumn.toLong(address, radix);
            answer = module(Objects.requireNonNullElse(buildId, ""))
                    .resolve(binary -> Address.of(value), AddressKind.EXACT)
                    .resolution();
        } catch (IllegalArgumentException e) {
            return RowFactory.create(null, "bad_record");
        }
        Miss miss = answer.miss();
        return RowFactory.create(
                answer.frames().stream().map(FrameRow::of).toArray(Row[]::new),
                miss == null ? null : miss.reason().code());
    }

    @SuppressWarnings("ReferenceEquality") // Each task has a copy, and looks afresh for a file that was missing.
    private NativeModule module(String buildId) {
        Current current = CURRENT.get();
        if (current == null || current.task() != this || !current.buildId().equals(buildId)) {
            Symbolizer symbolizer = SYMBOLIZERS.computeIfAbsent(this, LookUp::createSymbolizer);
            current = new Current(this, buildId, NativeModule.of(symbolizer, BinaryId.of(null, buildId)));
            CURRENT.set(current);
        }
        return current.module();
    }

    private Symbolizer createSymbolizer() {
        Symbolizer.Builder builder = Symbolizer.builder();
        for (String directory : directories) {
            if (!Files.isDirectory(Path.of(directory))) {
                throw new IllegalStateException(directory + " is not a directory on this executor");
            }
            builder.debugDirectory(Path.of(directory));
        }
        if (servers != null) {
            builder.debuginfod(servers);
        }
        if (memoryBudget != null) {
            builder.memoryBudget(memoryBudget);
        }
        return builder.build();
    }
}
