package org.dwarfline.internal.json;

import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Takes the fields of a frame, as JSON and Spark name them. What is unknown is null or 0. */
public interface FrameFields {
    void text(String name, @Nullable Text value);

    /** The value is unsigned. */
    void number(String name, int value);

    void flag(String name, boolean value);

    default void fieldsOf(Frame frame) {
        Text name = frame.subprogram().linkageName();
        SourceLocation at = frame.location();
        text("function", name == null ? null : name.demangled());
        text("linkage_name", name);
        text("file", at == null ? null : at.path());
        number("line", at == null ? 0 : at.line());
        number("column", at == null ? 0 : at.column());
        number("discriminator", at == null ? 0 : at.discriminator());
        number("decl_line", frame.declarationLine());
        flag("inlined", frame.inlined());
    }
}
