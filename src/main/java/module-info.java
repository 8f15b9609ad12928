/** Turns native addresses into function, file, line and inlined calls. Start at {@link org.dwarfline.Symbolizer}. */
@SuppressWarnings("requires-automatic") // Two optional libraries have no descriptor.
module org.dwarfline {
    requires com.github.luben.zstd_jni;
    requires com.sun.jna;
    requires jdk.management;
    requires org.apache.commons.lang3;
    requires org.tukaani.xz;
    requires tools.jackson.core;
    requires static com.google.protobuf;
    requires static jdk.jfr;
    requires static jfr.converter;
    requires static org.apache.commons.cli;
    requires static transitive org.jspecify;

    exports org.dwarfline;
    exports org.dwarfline.backtrace;
    exports org.dwarfline.coredump;
    exports org.dwarfline.dwarf;
    exports org.dwarfline.model;
    exports org.dwarfline.process;
    exports org.dwarfline.profile;
    exports org.dwarfline.spark;
    exports org.dwarfline.trace;
}
