package org.dwarfline.spark;

import static org.apache.spark.sql.functions.col;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.Validate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Adds frames to a table of build ids and addresses.
 *
 * <pre>{@code
 * Dataset<Row> symbolized = SparkSymbolizer.builder().debugDirectory("/mnt/debug").build()
 *         .withFrames(samples, "build_id", "address");
 * }</pre>
 */
public final class SparkSymbolizer {
    /** Settings for a {@link SparkSymbolizer}. Paths and URLs are as the executors see them. */
    public static final class Builder {
        private final List<String> directories = new ArrayList<>();
        private @Nullable List<String> servers;
        private @Nullable Long memoryBudget;
        private int radix;
        private @Nullable Integer partitions;

        private Builder() {}

        /** Adds a folder with a build-id tree of debug files or indexes. */
        public Builder debugDirectory(String directory) {
            directories.add(directory);
            return this;
        }

        /** The debuginfod servers to ask, in place of the executors' DEBUGINFOD_URLS. */
        public Builder debuginfod(List<String> urls) {
            servers = List.copyOf(urls);
            return this;
        }

        /** For the binaries that one executor keeps open. Most of it is off the heap. */
        public Builder memoryBudget(long bytes) {
            Validate.isTrue(bytes >= 0, "the memory budget is negative: %d", bytes);
            memoryBudget = bytes;
            return this;
        }

        /** How to read an address in a string that has no "0x". Without this, one of only decimal digits is a bad record. */
        public Builder radix(int tenOrSixteen) {
            Validate.isTrue(tenOrSixteen == 10 || tenOrSixteen == 16, "the radix is 10 or 16, not %d", tenOrSixteen);
            radix = tenOrSixteen;
            return this;
        }

        /** How many tasks share the work. By default Spark decides, as for any shuffle. */
        public Builder partitions(int count) {
            partitions = count;
            return this;
        }

        public SparkSymbolizer build() {
            return new SparkSymbolizer(new LookUp(List.copyOf(directories), servers, memoryBudget, radix), partitions);
        }
    }

    private static final String ANSWER = "dwarfline_answer";

    private final LookUp lookUp;
    private final @Nullable Integer partitions;

    private SparkSymbolizer(LookUp lookUp, @Nullable Integer partitions) {
        this.lookUp = lookUp;
        this.partitions = partitions;
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * The same rows, in another order, with the columns {@code frames} and {@code miss}.
     *
     * @param buildIdColumn hexadecimal strings, or binary
     * @param addressColumn link-time addresses: whole numbers, or strings; see {@link Builder#radix}
     * @throws IllegalArgumentException if a column has another type, or the table already has one of the two
     */
    @SuppressWarnings("exports") // Spark is in no module.
    public Dataset<Row> withFrames(Dataset<?> samples, String buildIdColumn, String addressColumn) {
        for (String column : samples.columns()) {
            if (List.of("frames", "miss", ANSWER).contains(column.toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException("the table already has a column " + column + "; rename or drop it");
            }
        }
        Column buildId = buildIds(samples, buildIdColumn);
        Column address = addresses(samples, addressColumn);
        // Ranges of this order give a task few binaries, and cut a hot binary into runs of neighbouring code.
        Dataset<?> spread = partitions == null
                ? samples.repartitionByRange(buildId, address)
                : samples.repartitionByRange(partitions, buildId, address);
        // Spark would repeat a deterministic call for each of its two fields, or move it before the shuffle.
        Column answer =
                functions.udf(lookUp, LookUp.ANSWER).asNondeterministic().apply(buildId, address);
        return spread.sortWithinPartitions(buildId, address)
                .withColumn(ANSWER, answer)
                .withColumn("frames", col(ANSWER).getField("frames"))
                .withColumn("miss", col(ANSWER).getField("miss"))
                .drop(ANSWER);
    }

    private static DataType typeOf(Dataset<?> table, String column) {
        return table.select(column).schema().fields()[0].dataType();
    }

    private static Column buildIds(Dataset<?> table, String name) {
        DataType type = typeOf(table, name);
        if (!type.equals(DataTypes.StringType) && !type.equals(DataTypes.BinaryType)) {
            throw new IllegalArgumentException(name + " is " + type.simpleString() + ", not string or binary");
        }
        return functions.lower(type.equals(DataTypes.BinaryType) ? functions.hex(col(name)) : col(name));
    }

    private static Column addresses(Dataset<?> table, String name) {
        DataType type = typeOf(table, name);
        boolean isWhole = type instanceof DecimalType decimal
                ? decimal.scale() == 0
                : type.equals(DataTypes.LongType) || type.equals(DataTypes.IntegerType);
        if (!isWhole && !type.equals(DataTypes.StringType)) {
            throw new IllegalArgumentException(
                    name + " is " + type.simpleString() + ", not a whole number or a string");
        }
        return col(name);
    }
}
