package org.dwarfline.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.dwarfline.internal.json.FrameFields;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** A frame as a row, with the type of each cell. */
final class FrameRow implements FrameFields {
    static final StructType TYPE = new StructType(
            new FrameRow(new Frame(Subprogram.UNKNOWN, null, false, 0)).fields.toArray(StructField[]::new));

    private final List<StructField> fields = new ArrayList<>();
    private final List<@Nullable Object> cells = new ArrayList<>();

    private FrameRow(Frame frame) {
        fieldsOf(frame);
    }

    static Row of(Frame frame) {
        return RowFactory.create(new FrameRow(frame).cells.toArray());
    }

    @Override
    public void text(String name, @Nullable Text value) {
        add(name, DataTypes.StringType, Objects.toString(value, null));
    }

    @Override
    public void number(String name, int value) {
        add(name, DataTypes.LongType, value == 0 ? null : Integer.toUnsignedLong(value));
    }

    @Override
    public void flag(String name, boolean value) {
        add(name, DataTypes.BooleanType, value);
    }

    private void add(String name, DataType type, @Nullable Object cell) {
        fields.add(DataTypes.createStructField(name, type, true));
        cells.add(cell);
    }
}
