package org.dwarfline.profile;

import java.io.IOException;

/** What only some formats need, so that a program that has no use for them can do without it. */
enum OptionalLibrary {
    PROTOBUF("com.google.protobuf.CodedInputStream", "pprof needs the library com.google.protobuf:protobuf-java"),
    JFR_CONVERTER("one.convert.FlameGraph", "a flame graph needs the library tools.profiler:jfr-converter"),
    JFR("jdk.jfr.consumer.RecordingFile", "a JFR recording needs the module jdk.jfr");

    private final String someClass;
    private final String need;

    OptionalLibrary(String someClass, String need) {
        this.someClass = someClass;
        this.need = need;
    }

    void require() throws IOException {
        try {
            Class.forName(someClass, false, OptionalLibrary.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IOException(need + ", which is not on the class path or among the modules", e);
        }
    }
}
