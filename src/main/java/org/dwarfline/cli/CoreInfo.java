package org.dwarfline.cli;

import java.util.List;
import java.util.Objects;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.CoreModule;
import org.dwarfline.coredump.Signal;

/** What {@code info} says of a core dump. */
final class CoreInfo {
    private CoreInfo() {}

    static String describe(String file, CoreDump core) {
        StringBuilder text = new StringBuilder();
        Info.field(text, "file", List.of(file));
        Info.field(text, "format", List.of("ELF core dump"));
        Info.field(text, "architecture", List.of(core.architecture()));
        Info.field(text, "process", List.of(core.pid() + " (" + core.command() + ")"));
        Info.field(text, "signal", List.of(core.signal().map(Signal::toString).orElse("none")));
        Info.field(text, "warning", core.warnings());
        for (CoreModule module : core.modules()) {
            text.append('\n');
            Info.field(text, "module", List.of(module.path()));
            Info.field(text, "addresses", List.of(module.range().toString()));
            Info.field(text, "build id", List.of(Objects.requireNonNullElse(module.buildId(), "none in the core")));
            Info.field(text, "executable", List.of(Objects.requireNonNullElse(module.executable(), "not found")));
            Info.field(text, "lines", List.of(Objects.requireNonNullElse(module.debugInformation(), "not found")));
            Info.field(
                    text, "lacks", module.lacks().stream().map(Info::withFlags).toList());
        }
        return text.toString();
    }
}
