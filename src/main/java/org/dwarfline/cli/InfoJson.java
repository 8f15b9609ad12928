package org.dwarfline.cli;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.Signal;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.model.Account;
import org.jspecify.annotations.Nullable;

/** What {@code info} says, as one JSON object. What is unknown is left out. */
final class InfoJson {
    private final Output out = new Output();
    private final JsonOutput json = new JsonOutput(out);

    private InfoJson(String file, String format, String architecture) {
        json.open('{');
        member("file", file);
        member("format", format);
        member("architecture", architecture);
    }

    static String of(String file, Account account, boolean hasLines) {
        InfoJson info = new InfoJson(file, account.format(), account.architecture());
        info.member("build_id", account.buildId());
        info.json.flag("has_lines", hasLines);
        info.objects("attempts", account.attempts(), attempt -> {
            info.member("part", attempt.part().name().toLowerCase(Locale.ROOT));
            info.member("place", attempt.place());
            info.member("refusal", attempt.refusal());
        });
        info.sentences("advice", account.advice());
        return info.finish();
    }

    static String of(String file, CoreDump core) {
        InfoJson info = new InfoJson(file, "ELF core dump", core.architecture());
        info.json.key("pid").unsigned(core.pid());
        info.member("command", core.command());
        info.member("signal", core.signal().map(Signal::toString).orElse(null));
        info.sentences("warnings", core.warnings());
        info.objects("modules", core.modules(), module -> {
            info.member("module", module.path());
            info.member("start", Unsigned.hex(module.range().start()));
            info.member("end", Unsigned.hex(module.range().end()));
            info.member("build_id", module.buildId());
            info.member("executable", module.executable());
            info.member("debug_information", module.debugInformation());
            info.sentences("lacks", module.lacks());
        });
        return info.finish();
    }

    private void member(String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            json.key(key).string(value);
        }
    }

    private void sentences(String key, List<String> values) {
        json.key(key).open('[');
        values.forEach(value -> json.string(Info.withFlags(value)));
        json.close(']');
    }

    private <T> void objects(String key, List<T> values, Consumer<T> members) {
        json.key(key).open('[');
        for (T value : values) {
            json.open('{');
            members.accept(value);
            json.close('}');
        }
        json.close(']');
    }

    private String finish() {
        json.endLine();
        return out.takeFrom(0);
    }
}
