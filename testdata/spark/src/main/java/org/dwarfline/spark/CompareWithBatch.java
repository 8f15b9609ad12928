package org.dwarfline.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.conv;
import static org.apache.spark.sql.functions.countDistinct;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.unhex;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;

/** Arguments: batch's output, a debug directory, the URL of a debuginfod with the same files, and the hot build id. */
public final class CompareWithBatch {
    private static final int TASKS = 8;

    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder()
                .master("local-cluster[2,1,1024]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
                .config("spark.cores.max", 2)
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config("spark.sql.shuffle.partitions", 2)
                .getOrCreate();
        try {
            compare(spark, args[0], args[1], args[2], args[3]);
        } finally {
            spark.stop();
        }
    }

    private static void compare(SparkSession spark, String batchOutput, String store, String server, String hot) {
        Dataset<Row> samples = spark.read().json(batchOutput).select("sample", "build_id", "address");
        SparkSymbolizer fromFolder = SparkSymbolizer.builder().debugDirectory(store).partitions(TASKS).build();
        UDF0<Long> executor = () -> ProcessHandle.current().pid();
        UDF0<Long> loads = () -> LookUp.SYMBOLIZERS.values().iterator().next().memoryUse().loads();
        Dataset<Row> traced = fromFolder
                .withFrames(samples, "build_id", "address")
                .withColumn("task", spark_partition_id())
                .withColumn("executor", udf(executor, DataTypes.LongType).asNondeterministic().apply())
                .withColumn("loads", udf(loads, DataTypes.LongType).asNondeterministic().apply())
                .cache();
        Dataset<Row> answers = traced.drop("task", "executor", "loads");
        Dataset<Row> expected = spark.read().schema(answers.schema()).json(batchOutput);
        requireSame(answers, expected);

        require(traced.select("executor").distinct().count() == 2, "two executors work");
        require(traced.where(col("build_id").equalTo(hot)).select("task").distinct().count() >= TASKS / 2, "the hot binary is spread");
        long binaries = samples.select("build_id").distinct().count();
        require(traced.select("task", "build_id").distinct().count() < binaries + TASKS, "tasks share few binaries");
        Dataset<Row> opened = traced.where("size(frames) > 0").groupBy("executor").agg(countDistinct("build_id").as("binaries"));
        require(traced.join(opened, "executor").where("loads > binaries").isEmpty(), "each binary is opened once");

        Dataset<Row> numeric = samples.withColumn("id", unhex(col("build_id")))
                .withColumn("pc", conv(col("address").substr(lit(3), lit(16)), 16, 10).cast("long"));
        SparkSymbolizer fromServer = SparkSymbolizer.builder().debuginfod(List.of(server)).build();
        requireSame(fromServer.withFrames(numeric, "id", "pc").drop("id", "pc"), expected);
        Dataset<Row> bad = spark.sql("select * from values ('zz', '1'), (null, '1'), ('00', 'no'), ('00', null) as t(id, pc)");
        require(fromFolder.withFrames(bad, "id", "pc").where("miss = 'bad_record'").count() == 4, "bad rows are marked");
    }

    private static void requireSame(Dataset<Row> actual, Dataset<Row> expected) {
        List<String> rows = actual.orderBy("sample").toJSON().collectAsList();
        require(!rows.isEmpty() && rows.equals(expected.orderBy("sample").toJSON().collectAsList()), "the answers are batch's");
    }

    private static void require(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("it is not so that " + claim);
        }
    }
}
